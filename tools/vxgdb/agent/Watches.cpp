#include "tools/vxgdb/agent/Watches.h"

#include <algorithm>

namespace vx::debug {
namespace {

bool concerns(const Watchpoint &watchpoint, model::Operation operation, uint64_t block) {
  if (watchpoint.block != 0 && watchpoint.block != block)
    return false;
  if (watchpoint.access == Access::Write)
    return operation.writesMemory();
  return watchpoint.access == Access::Any || operation.action != model::Action::Store;
}

} // namespace

void Watches::beforeInstruction(const ResidentWarp &resident,
                                std::span<const Watchpoint> watchpoints) {
  touches.clear();
  if (watchpoints.empty())
    return;
  simx::Warp &warp = *resident.warp;
  simx::Op &op = *warp.next;
  simx::prepare(warp, op);
  if (!op.operation.accessesMemory())
    return;

  const Lanes<uint64_t> bases = warp.activeValues(op.a);
  const unsigned bytes = bytesOf(op.operation.type);
  for (const Watchpoint &watchpoint : watchpoints) {
    if (!concerns(watchpoint, op.operation, Thread{resident.number}.block()))
      continue;
    for (const unsigned lane : model::SetBits(warp.mask)) {
      const uint64_t address = bases[lane] + op.immediate;
      if (address + bytes <= watchpoint.address || address >= watchpoint.address + watchpoint.size)
        continue;
      // This faults only if the instruction would.
      const model::Location location = warp.memory.locate(warp, lane, address, op.operation);
      const Stop stop{Reason::Watchpoint,
                      {resident.number, lane},
                      std::max(address, watchpoint.address),
                      watchpoint.access};
      touches.push_back({stop, location, location.load()});
    }
  }
}

std::optional<Stop> Watches::afterInstruction() {
  for (const Touch &touch : std::exchange(touches, {}))
    if (touch.stop.access != Access::Write || touch.location.load() != touch.before)
      return touch.stop;
  return std::nullopt;
}

} // namespace vx::debug
