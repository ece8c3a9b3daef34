#include "tools/vxcheck/checker/AsyncCopies.h"

namespace vx::check {

void AsyncCopies::reset() {
  pending.clear();
  committed = {};
}

void AsyncCopies::begin(const Access &access, LaneMask lanes, Area &shared) {
  Store &store = pending.emplace_back(Store{lanes, access.bytes, {}, committed});
  for (const unsigned lane : SetBits(lanes)) {
    store.offsets[lane] = access.addresses[lane] - shared.address;
    shared.definedness->undefineAt(store.offsets[lane], allBytes(access.bytes));
  }
}

void AsyncCopies::commit(LaneMask lanes) {
  for (const unsigned lane : SetBits(lanes))
    ++committed[lane];
}

void AsyncCopies::wait(LaneMask lanes, uint64_t kept, Area &shared) {
  for (Store &store : pending) {
    for (const unsigned lane : SetBits(store.lanes & lanes)) {
      if (committed[lane] - store.groups[lane] <= kept)
        continue;
      shared.definedness->defineAt(store.offsets[lane], allBytes(store.bytes));
      store.lanes &= ~(1U << lane);
    }
  }
  std::erase_if(pending, [](const Store &store) { return store.lanes == 0; });
}

} // namespace vx::check
