#include "tools/vxcheck/checker/Planes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <vector>

#include <sys/mman.h>

namespace vx::check {
namespace {

constexpr size_t kChunkBytes = size_t{512} << 10;
constexpr size_t kChunkStamps = kChunkBytes / sizeof(Stamp);
/// Between launches.
constexpr size_t kKeptChunks = 256;

class Pool {
public:
  Stamp *take(size_t count) {
    ++taken;
    if (std::vector<Stamp *> &spares = sparesOf(count); !spares.empty()) {
      Stamp *plane = spares.back();
      spares.pop_back();
      return plane;
    }
    cut = (cut + count - 1) / count * count;
    if (cut / kChunkStamps == chunks.size())
      addChunk();
    Stamp *plane = chunks[cut / kChunkStamps] + cut % kChunkStamps;
    cut += count;
    return plane;
  }

  void giveBack(std::span<Stamp> plane) {
    sparesOf(plane.size()).push_back(plane.data());
    if (--taken != 0)
      return;
    cut = 0;
    for (std::vector<Stamp *> &spares : sparesBySize)
      spares.clear();
    for (; chunks.size() > kKeptChunks; chunks.pop_back())
      munmap(chunks.back(), kChunkBytes);
  }

private:
  std::vector<Stamp *> &sparesOf(size_t count) { return sparesBySize[std::countr_zero(count)]; }

  void addChunk() {
    // Faulting the pages in one by one would take longer than checking what they record.
    void *chunk = mmap(nullptr, kChunkBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (chunk == MAP_FAILED)
      throw std::bad_alloc();
    chunks.push_back(static_cast<Stamp *>(chunk));
  }

  std::vector<Stamp *> chunks;
  /// The stamps of the chunks that have been handed out, if only once.
  size_t cut = 0;
  size_t taken = 0;
  std::array<std::vector<Stamp *>, std::bit_width(kChunkStamps)> sparesBySize;
};

/// Never destroyed, since a launch may be running as the process exits.
Pool &pool() {
  static Pool *const instance = new Pool;
  return *instance;
}

} // namespace

std::span<Stamp> takePlane(size_t count) {
  const std::span plane(pool().take(count), count);
  std::ranges::fill(plane, Stamp());
  return plane;
}

void returnPlane(std::span<Stamp> plane) {
  if (!plane.empty())
    pool().giveBack(plane);
}

} // namespace vx::check
