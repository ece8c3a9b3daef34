#include "simx/engine/Commons.h"

#include <stdexcept>

namespace vx::simx {

void Commons::beginLaunch(const isa::DeviceShape &shape, const isa::Launch &launch) {
  grid = Grid(shape, launch, regions);
  const bool keepsCode =
      code.isValidFor(grid, launch.codeEpoch) && patterns.size() < PatternTable::kCapacity / 2;
  if (!keepsCode) {
    code.clear();
    patterns.clear();
    spillForms = {};
    threadIdShape = {};
  }
  laneIdForm = mustIntern(multiplesOf(1)).form;
  stackForm = mustIntern(multiplesOf(-grid.stackBytes())).form;
  if (threadIdShape != grid.blockDim)
    internThreadIds();
  for (const uint16_t index : openWindows)
    windows[index] = {};
  openWindows.clear();
  counters = {};
  translatedInstructions = 0;
  const isa::Region *region = grid.findRegion(grid.startAddress);
  codeWindow = region != nullptr && !region->writable
                   ? Window{region->address, region->size, region->host}
                   : Window{};
}

void Commons::moveWindow(uint16_t index, uint64_t address) {
  const isa::Region *region = grid.findRegion(address);
  if (region == nullptr || (index % 2 != 0 && !region->writable))
    return;
  if (windows[index].size == 0)
    openWindows.push_back(index);
  windows[index] = {region->address, region->size, region->host};
}

Patterned Commons::mustIntern(const Lanes<uint64_t> &values) {
  if (const std::optional<Patterned> interned = patterns.intern(values))
    return *interned;
  throw std::logic_error("a launch began with no room for patterns");
}

void Commons::internThreadIds() {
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
