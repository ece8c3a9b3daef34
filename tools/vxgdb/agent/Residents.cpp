#include "tools/vxgdb/agent/Residents.h"

#include <algorithm>

namespace vx::debug {
namespace {

Buffer describeWindow(const simx::Window &window) {
  return {window.begin, window.size, reinterpret_cast<uint64_t>(window.host)};
}

WarpState describeWarp(ResidentWarp &resident) {
  const simx::Warp &warp = *resident.warp;
  if (!resident.registers)
    resident.registers = std::make_unique<RegisterTable>();
  RegisterTable &table = *resident.registers;
  if (std::exchange(resident.hasRunSinceStop, false))
    for (unsigned number = 1; number < kRegisters; ++number)
      for (unsigned lane = 0; lane < kLanes && number != kPcRegister; ++lane)
        table[number][lane] = warp.peek(regOf(number), lane);
  // Another warp may have opened its barrier.
  for (unsigned lane = 0; lane < kLanes; ++lane)
    table[kPcRegister][lane] = resident.pcOf(lane);

  return {.number = resident.number,
          .activity = resident.activity(),
          .lanes = warp.grid->lanesOf(warp.placement.rank),
          .active = warp.mask,
          .registers = reinterpret_cast<uint64_t>(&table),
          .stack = describeWindow(warp.stackWindow)};
}

} // namespace

Activity ResidentWarp::activity() const {
  const unsigned rank = warp->placement.rank;
  if (!model::contains(warp->barriers->live(), rank) || hasRetired)
    return Activity::Finished;
  return model::contains(warp->barriers->runnable(), rank) ? Activity::Running
                                                           : Activity::AtBarrier;
}

uint64_t ResidentWarp::pcOf(unsigned lane) const {
  if (!model::contains(warp->mask, lane))
    return leftAt[lane];
  return activity() == Activity::AtBarrier ? warp->stoppedAt : warp->next->pc;
}

void ResidentWarp::write(const RegisterWrite &change) const {
  const simx::Reg reg = regOf(change.number);
  Lanes<uint64_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = lane == change.thread.lane ? change.value : warp->peek(reg, lane);
  // It is then right whichever lanes are parked.
  warp->regs.form[reg] = simx::kWide;
  warp->regs.wide[reg] = warp->regs.parked[reg] = values;
}

LaunchState ResidentLaunch::describe() {
  LaunchState state{kernel, grid->gridDim, grid->blockDim, {}};
  for (Block &block : blocks) {
    if (!block.isInUse)
      continue;
    const simx::Warp &first = *block.warps.front().warp;
    state.blocks.push_back({first.blockIndex, describeWindow(first.sharedWindow), {}});
    for (ResidentWarp &warp : block.warps)
      state.blocks.back().warps.push_back(describeWarp(warp));
  }
  std::ranges::sort(state.blocks, {},
                    [](const BlockState &block) { return block.warps[0].number; });
  return state;
}

} // namespace vx::debug
