#include "simx/device/Lineup.h"

namespace vx::simx {
namespace {

constexpr unsigned kLongestPrologue = 256;
constexpr unsigned kStackPointer = 2;

bool readsRow(const Op &op) {
  const isa::Csr csr{op.instruction.csr};
  return op.operation.isCsr() && (csr == isa::Csr::ThreadIdY || csr == isa::Csr::ThreadIdZ);
}

bool isSeenByOtherWarps(const Op &op) {
  if (op.operation.writesMemory())
    return op.instruction.rs1 != kStackPointer;
  return op.operation.action == Action::Tmc || op.operation.isIn(Action::Wspawn, Action::BarWait);
}

} // namespace

bool mayRepeatRows(const Grid &grid) {
  return grid.privateHarts && grid.blockWarps > 1 && grid.blockThreads > grid.blockDim[0];
}

bool lineUp(Warp &warp, Runner &runner) {
  for (unsigned steps = 0; steps < kLongestPrologue && warp.canRun(); ++steps) {
    Op &op = *warp.next;
    if (op.handler == nullptr)
      warp.context->code.decode(warp, op);
    if (readsRow(op))
      return false;
    if (isSeenByOtherWarps(op))
      break;
    runner.runOne(warp);
  }
  return true;
}

} // namespace vx::simx
