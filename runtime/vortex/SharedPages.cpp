#include "runtime/vortex/SharedPages.h"

#include "runtime/vortex/Failure.h"
#include "support/Ranges.h"

#include <algorithm>

#include <sys/mman.h>
#include <unistd.h>

namespace vx {

template <class Visit>
void SharedPages::flipRuns(uint64_t offset, uint64_t size, bool state, Visit visit) {
  const uint64_t page = hostPageBytes();
  const auto at = [&](uint64_t index) {
    return isShared.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(index, isShared.size()));
  };
  const auto last = at(divideUp(offset + size, page));
  for (auto next = at(offset / page); (next = std::find(next, last, state)) != last;) {
    const auto end = std::find(next, last, !state);
    visit((next - isShared.begin()) * page, (end - next) * page);
    std::fill(next, end, !state);
  }
}

int SharedPages::share(uint64_t offset, uint64_t size) {
  const uint64_t page = hostPageBytes();
  if (file < 0)
    file = memfd_create("vortex-pool", MFD_CLOEXEC);
  require(file >= 0, VX_ERR_OUT_OF_HOST_MEMORY);
  if (const uint64_t pages = divideUp(offset + size, page); pages > isShared.size()) {
    require(ftruncate(file, static_cast<off_t>(pages * page)) == 0, VX_ERR_OUT_OF_HOST_MEMORY);
    isShared.resize(pages);
  }

  flipRuns(offset, size, false, [&](uint64_t begin, uint64_t bytes) {
    const HostMapping view = HostMapping::ofFile(file, begin, bytes);
    require(bool(view), VX_ERR_OUT_OF_HOST_MEMORY);
    // An importer may have written here after the last free.
    madvise(view.data(), bytes, MADV_REMOVE);
    for (uint64_t done = 0; done < bytes; done += page) {
      const uint8_t *from = backing.data() + begin + done;
      // Pages that were never touched still cost nothing.
      if (from[0] != 0 || !std::equal(from + 1, from + page, from))
        std::copy_n(from, page, view.data() + done);
    }
    require(view.mirrorInto(backing, begin), VX_ERR_OUT_OF_HOST_MEMORY);
  });
  return file;
}

void SharedPages::unshare(uint64_t offset, uint64_t size) {
  flipRuns(offset, size, true, [&](uint64_t begin, uint64_t bytes) {
    madvise(backing.data() + begin, bytes, MADV_REMOVE);
    backing.replaceWithZeros(begin, bytes);
  });
}

} // namespace vx
