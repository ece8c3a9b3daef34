// A large range of device addresses from which ordinary buffers are cut.
//
// As on a real GPU, kernels see it in coarse slabs: an access slightly outside a buffer passes, and
// one far from any buffer faults. That also keeps the regions few.
#pragma once

#include "isa/backend/MemoryMap.h"
#include "runtime/vortex/SharedPages.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace vx {

class MemoryPool {
public:
  static constexpr uint64_t kAlignment = 256;

  /// A pool that the host can reach lies at its device addresses. Any other has addresses at which
  /// the host crashes. The pool is smaller than `size` if the host's address space is limited.
  MemoryPool(uint64_t size, bool isHostVisible);

  uint64_t base() const { return addresses ? addresses.address() : backing.address(); }
  uint64_t size() const { return backing.size(); }
  uint8_t *hostAddress(uint64_t address) const { return backing.data() + (address - base()); }

  /// `size` is a multiple of kAlignment.
  std::optional<uint64_t> allocate(uint64_t size);
  void release(uint64_t address, uint64_t size);
  /// Returns the pages of a range that stays allocated.
  void discard(uint64_t address, uint64_t size);
  /// See SharedPages::share.
  int share(uint64_t address, uint64_t size) { return sharedPages.share(address - base(), size); }

  /// The most that it can give out.
  uint64_t capacity() const;

  /// Sorted by address.
  const std::vector<isa::Region> &regions();
  /// Changes with them.
  uint64_t version() const { return changes; }

private:
  void addGap(uint64_t offset, uint64_t size);
  void removeGap(uint64_t offset, uint64_t size);
  void countUsers(uint64_t offset, uint64_t size, int change);

  HostMapping addresses;
  HostMapping backing;
  SharedPages sharedPages{backing};
  std::map<uint64_t, uint64_t> gapSizes;              ///< By offset.
  std::set<std::pair<uint64_t, uint64_t>> gapsBySize; ///< Size, then offset.
  std::map<uint64_t, int> slabUsers;                  ///< Only the slabs that have some.
  /// Only this much can be touched, which keeps tools such as valgrind from scanning it all.
  uint64_t accessibleBytes = 0;
  uint64_t changes = 0;
  std::optional<std::vector<isa::Region>> knownRegions;
};

} // namespace vx
