#include "tests/runtime/upstream/driver/Core.h"

#include "isa/instructions/Disassembler.h"
#include "isa/instructions/Tile.h"

#include <utility>

namespace vx::strict {
namespace {

using model::Action;

isa::DeviceShape shapeOf(const Settings &settings) {
  return {.cores = 1,
          .warpsPerCore = settings.warps,
          .barriersPerBlock = 8,
          .sharedBytesPerCore = 1U << settings.sharedLog2};
}

/// Upstream's hardware knows nothing of stacks. The largest make all their window plain memory.
isa::Launch launchOf(const Memory &memory, const isa::DcrFile &dcrs) {
  isa::Launch launch{.dcrs = dcrs, .memory = &memory};
  launch.dcrs[isa::Dcr::StackLog2] = isa::kMaxStackLog2;
  return launch;
}

[[noreturn]] void failAt(const model::Step &step, std::string_view what) {
  fail(formatText("%.*s: '%s' at 0x%lx", static_cast<int>(what.size()), what.data(),
                  isa::disassemble(step.word, step.pc).c_str(), step.pc));
}

} // namespace

Core::Core(const Settings &settings, const Memory &memory, const isa::DcrFile &dcrs)
    : settings(settings), shape(shapeOf(settings)), grid(shape, launchOf(memory, dcrs)),
      blocks(grid.blocksPerCore()) {
  if (settings.xlen != 64 || settings.lanes != isa::kWarpLanes)
    fail("a launch on a device that is not RV64 with 32 lanes");
  if (blocks.empty())
    fail("a block does not fit on a core");
}

bool Core::advance() {
  constexpr int kRounds = 1000;
  for (int round = 0; round < kRounds; ++round, ++rounds) {
    dispatchBlocks();
    releaseBarriers();
    if (liveSlots == 0)
      return true;
    if (liveSlots == waitingSlots)
      fail("all warps wait at barriers, perhaps for one that has retired");
    for (const unsigned slot : model::SetBits(liveSlots & ~waitingSlots))
      if (!halves[slot % 2].barrier)
        step(slot);
  }
  return false;
}

void Core::releaseBarriers() {
  constexpr uint64_t kAccessRounds = 16;
  constexpr uint64_t kPatience = 1'000'000;
  for (auto &[barrier, slot, since] : halves) {
    if (barrier && rounds > since + kPatience)
      failAt(*barrier, "other warps' accesses never let a barrier pass");
    if (!barrier || rounds < lastAccess + kAccessRounds)
      continue;
    arrive(model.warp(0, slot), *barrier);
    barrier.reset();
  }
}

void Core::dispatchBlocks() {
  for (uint32_t place = 0; place < blocks.size() && nextBlock < grid.blockCount; ++place) {
    if (blocks[place].liveWarps != 0)
      continue;
    blocks[place].liveWarps = grid.blockWarps;
    const model::Index3 index = grid.blockIndex(nextBlock++);
    for (uint32_t rank = 0; rank < grid.blockWarps; ++rank) {
      const uint32_t slot = place * grid.blockWarps + rank;
      const model::ReferenceWarp &warp =
          model.dispatch(grid, {0, slot, place, rank, place * grid.sharedBytes}, index);
      liveSlots |= 1U << slot;
      if (rank == 0)
        poison(warp.memory.shared, grid.sharedBytes);
    }
  }
}

void Core::step(unsigned slot) {
  model::ReferenceWarp &warp = model.warp(0, slot);
  const model::Step step = warp.step();
  ++instructions;
  if (step.fault.kind != isa::FaultKind::None)
    failAt(step, isa::describe(step.fault.kind));
  if (step.accessedMemory)
    lastAccess = rounds;
  checkExists(step);
  applyLimits(warp, step);
  if (warp.mask == 0) {
    liveSlots &= ~(1U << slot);
    --blocks[warp.placement.blockSlot].liveWarps;
  }
}

void Core::checkExists(const model::Step &step) const {
  const model::Operation operation = model::operationOf(step.instruction.opcode);
  const bool usesHalves =
      operation.type == model::Type::F16 || operation.source == model::Type::F16;
  if (usesHalves || operation.action == Action::AmoCas ||
      (operation.isAtomic() && !settings.hasAtomics) ||
      (operation.isWarpProduct() && !settings.hasTensorUnit))
    failAt(step, "no such instruction");
  if (operation.action == Action::BarWait)
    failAt(step, "upstream's simulator does not always wait");
  if (!operation.isAtomic())
    return;
  if (settings.cores > 1 && !settings.hasL2)
    failAt(step, "an atomic that other cores would lose");
  for (const unsigned lane : model::SetBits(step.mask))
    if (step.addresses[lane] >= isa::kSharedWindowBase)
      failAt(step, "an atomic in shared memory");
}

void Core::applyLimits(model::ReferenceWarp &warp, const model::Step &step) {
  const model::Operation operation = model::operationOf(step.instruction.opcode);
  const bool isOptionalFormat =
      operation.isWarpProduct() && !operation.isIn(Action::MmaF16, Action::MmaBf16);
  if (operation.action == Action::Bar || operation.action == Action::BarArrive) {
    halves[warp.placement.warpSlot % 2] = {step, warp.placement.warpSlot, rounds};
  } else if (operation.action == Action::LoadReserved) {
    if (reserver)
      reserver->reservedLanes = 0;
    reserver = &warp;
    warp.reservedLanes = std::bit_floor(step.mask);
  } else if (operation.action == Action::VoteBallot) {
    for (const unsigned lane : model::SetBits(step.mask))
      warp.x[step.instruction.rd][lane] &= model::lowBits(settings.aluLanes);
  } else if (isOptionalFormat && !settings.hasAllFormats) {
    for (const unsigned sum : model::SetBits(isa::tile::maskOf(isa::tile::kC)))
      warp.f[sum] = {};
  } else if (step.dependsOnTiming) {
    for (const unsigned lane : model::SetBits(step.mask))
      warp.x[step.instruction.rd][lane] = instructions;
  }
}

// A warp that has retired is not discounted.
void Core::arrive(model::ReferenceWarp &warp, const model::Step &step) {
  const isa::Instruction &instruction = step.instruction;
  const unsigned lane = model::highestLane(step.mask);
  const Action action = model::operationOf(instruction.opcode).action;
  const auto request = model::BarrierRequest::parse(warp, action, warp.x[instruction.rs1][lane],
                                                    warp.x[instruction.rs2][lane]);
  Barrier &barrier = blocks.at(request.slot).barriers.at(request.number);
  if (action == Action::Bar)
    barrier.waitingSlots |= 1U << warp.placement.warpSlot;
  waitingSlots |= barrier.waitingSlots;
  if (++barrier.arrivals == request.operand)
    waitingSlots &= ~std::exchange(barrier, {}).waitingSlots;
}

} // namespace vx::strict
