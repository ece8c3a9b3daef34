#include "simx/engine/Context.h"

#include <stdexcept>

namespace vx::simx {
namespace {

Lanes<uint64_t> multiplesOf(uint64_t stride) {
  Lanes<uint64_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] = stride * lane;
  return values;
}

} // namespace

bool Context::beginLaunch(const Grid &grid, uint64_t codeEpoch) {
  const bool keepsCode =
      code.isValidFor(grid, codeEpoch) && patterns.size() < PatternTable::kCapacity / 2;
  if (!keepsCode) {
    code.clear();
    patterns.clear();
    spillForms = {};
    threadIdShape = {};
  }
  laneIdForm = mustIntern(multiplesOf(1)).form;
  stackForm = mustIntern(multiplesOf(-grid.stackBytes())).form;
  if (threadIdShape != grid.blockDim)
    internThreadIds(grid);
  counters = {};
  return keepsCode;
}

Patterned Context::mustIntern(const Lanes<uint64_t> &values) {
  if (const std::optional<Patterned> interned = patterns.intern(values))
    return *interned;
  throw std::logic_error("a launch began with no room for patterns");
}

void Context::internThreadIds(const Grid &grid) {
  threadIdShape = grid.blockDim;
  threadIds.resize(grid.blockWarps);
  for (unsigned rank = 0; rank < grid.blockWarps; ++rank) {
    std::array<Lanes<uint64_t>, 3> axes;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Index3 index = grid.threadIndex(rank, lane);
      for (unsigned axis = 0; axis < axes.size(); ++axis)
        axes[axis][lane] = index[axis];
    }
    threadIds[rank] = {mustIntern(axes[0]), mustIntern(axes[1]), mustIntern(axes[2])};
  }
}

} // namespace vx::simx
