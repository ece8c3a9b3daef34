#include "tools/vxgdb/agent/LaunchWatcher.h"

namespace vx::debug {
namespace {

/// So many blocks run side by side, for the user to move between.
constexpr unsigned kResidentBlocks = 8;

/// Runs warps as a plain run does, as far as the debugger admits.
class GatedInterpreter final : public simx::Watcher {
public:
  explicit GatedInterpreter(Control &control) : control(control) {}

  simx::Pacing pacing() const override { return {.residents = kResidentBlocks}; }

  void run(simx::Warp &warp) override {
    for (bool goesOn = warp.canRun(); goesOn && control.admits(warp);) {
      simx::Op &op = *warp.next;
      simx::prepare(warp, op);
      if (simx::mustPause(warp, op))
        return;
      --warp.fuel;
      warp.next = op.handler(warp, op);
      goesOn = !op.isControl || warp.canRun();
    }
  }

private:
  Control &control;
};

} // namespace

LaunchWatcher::LaunchWatcher(Control &control, const isa::Launch &described,
                             const simx::Commons &commons, std::unique_ptr<simx::Watcher> checker)
    : control(control),
      inner(checker ? std::move(checker) : std::make_unique<GatedInterpreter>(control)),
      launch{described.kernelName, &commons.grid} {
  inner->passThrough(control);
  control.add(launch);
}

simx::Pacing LaunchWatcher::pacing() const { return inner->pacing(); }

void LaunchWatcher::warpsStarted(unsigned resident, std::span<simx::Warp *const> warps) {
  if (resident >= launch.blocks.size())
    launch.blocks.resize(resident + 1);
  ResidentLaunch::Block &block = launch.blocks[resident];
  block.isInUse = true;
  block.warps.resize(warps.size());
  const uint64_t first = control.numberBlock();
  for (size_t rank = 0; rank < warps.size(); ++rank) {
    ResidentWarp &warp = block.warps[rank];
    warp.warp = warps[rank];
    warp.number = first + rank;
    warp.hasRetired = warp.isHeld = false;
    warp.hits = warp.shown = 0;
    warp.hasRunSinceStop = true;
  }
}

void LaunchWatcher::blockStarted(unsigned resident, uint64_t number) {
  inner->blockStarted(resident, number);
}

void LaunchWatcher::blockEntered(unsigned resident) {
  entered = &launch.blocks[resident];
  inner->blockEntered(resident);
}

void LaunchWatcher::run(simx::Warp &warp) {
  // Upstream's kernels can spawn warps beyond their block's. gdb does not see those.
  const bool isSpawned = warp.placement.rank >= entered->warps.size();
  ResidentWarp &resident = isSpawned ? spawned : entered->warps[warp.placement.rank];
  resident.warp = &warp;
  try {
    if (control.beginTurn(launch, resident))
      inner->run(warp);
  } catch (const model::WarpFault &fault) {
    control.stopFor({.reason = Reason::Fault,
                     .thread = {resident.number, fault.lane},
                     .address = fault.address.value_or(0),
                     .fault = fault.kind});
    throw;
  }
  control.endTurn();
}

void LaunchWatcher::blockEnded(unsigned resident, isa::FaultKind fault) {
  inner->blockEnded(resident, fault);
  ResidentLaunch::Block &block = launch.blocks[resident];
  if (fault == isa::FaultKind::BarrierDeadlock) {
    const ResidentWarp &waiting =
        block.warps[model::lowestLane(block.warps[0].warp->barriers->live()) % block.warps.size()];
    control.stopFor({.reason = Reason::Fault,
                     .thread = {waiting.number, model::lowestLane(waiting.warp->mask)},
                     .fault = fault});
  }
  block.isInUse = false;
}

} // namespace vx::debug
