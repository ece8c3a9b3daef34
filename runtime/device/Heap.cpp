// malloc and free.
//
// The heap starts with a cursor and a bitmap, one bit for each 16-byte granule of the rest; all
// zeros is an empty heap. A block is a run of granules, and the one before the user's bytes records
// the run. Free runs need no merging, and nothing is ever locked: a lane that waited for another
// lane of its warp would wait for ever.
//
// Adding to the cursor gives each of many threads a place of its own to try first. Freeing moves
// the cursor back, which keeps the blocks together and the end of the heap free for large ones.

#include "runtime/device/Launch.h"
#include "runtime/device/Library.h"

using namespace vx::device;

namespace {

constexpr uint64_t kGranuleBytes = 16;
constexpr uint64_t kWordBits = 64;
constexpr uint64_t kAllBits = ~uint64_t{0};

struct alignas(kGranuleBytes) Run {
  uint64_t begin;
  uint64_t end;

  /// The bits of this run in a word of the bitmap that it touches.
  uint64_t bitsIn(uint64_t word) const {
    const uint64_t base = word * kWordBits;
    return kAllBits << (max(begin, base) - base) &
           kAllBits >> (base + kWordBits - min(end, base + kWordBits));
  }
  uint64_t firstWord() const { return begin / kWordBits; }
  bool reaches(uint64_t word) const { return word * kWordBits < end; }
};

class Heap {
public:
  Heap() {
    const vx::isa::LaunchDescriptor launch = thisLaunch(__vx_heap_has_descriptors);
    constexpr uint64_t kBytesPerWord = sizeof(uint64_t) + kWordBits * kGranuleBytes;
    const uint64_t bytes = max(launch.heapBytes, 2 * kGranuleBytes) - 2 * kGranuleBytes;
    const uint64_t words = bytes / kBytesPerWord;
    cursor = reinterpret_cast<uint64_t *>(launch.heap);
    bitmap = cursor + kGranuleBytes / sizeof(uint64_t);
    firstGranule = launch.heap + kGranuleBytes + alignUp(words * sizeof(uint64_t), kGranuleBytes);
    granules = words * kWordBits;
  }

  uint64_t capacityBytes() const { return granules * kGranuleBytes; }
  uint64_t addressOf(const Run &run) const { return firstGranule + run.begin * kGranuleBytes; }
  bool contains(const void *pointer) const {
    return reinterpret_cast<uint64_t>(pointer) - firstGranule < capacityBytes();
  }

  /// Takes `length` granules in a row. On failure the run is empty.
  Run allocate(uint64_t length) const {
    constexpr int kTriesAtCursor = 4;
    for (int attempt = 0; attempt < kTriesAtCursor; ++attempt) {
      const uint64_t begin = __atomic_fetch_add(cursor, length, __ATOMIC_RELAXED);
      if (begin + length > granules)
        break;
      if (claim({begin, begin + length}))
        return {begin, begin + length};
      __atomic_fetch_max(cursor, findFree(begin, length), __ATOMIC_RELAXED);
    }

    for (uint64_t begin = findFree(0, length); begin < granules; begin = findFree(begin, length)) {
      if (claim({begin, begin + length})) {
        __atomic_store_n(cursor, begin + length, __ATOMIC_RELAXED);
        return {begin, begin + length};
      }
    }
    return {};
  }

  /// Returns false if the run was not in use.
  bool release(const Run &run) const {
    if (run.begin >= run.end || run.end > granules || !clear(run))
      return false;
    __atomic_fetch_min(cursor, run.begin, __ATOMIC_RELAXED);
    return true;
  }

private:
  /// The first granule in [from, limit) whose bit differs from those of `skipped`, or else `limit`.
  uint64_t skip(uint64_t skipped, uint64_t from, uint64_t limit) const {
    while (from < limit) {
      const uint64_t others =
          (__atomic_load_n(&bitmap[from / kWordBits], __ATOMIC_RELAXED) ^ skipped) >>
          from % kWordBits;
      if (others != 0)
        return min(from + __builtin_ctzg(others), limit);
      from = alignUp(from + 1, kWordBits);
    }
    return limit;
  }

  /// Where the first free run of this length starts, or else the end of the heap.
  [[gnu::noinline]] uint64_t findFree(uint64_t from, uint64_t length) const {
    for (;;) {
      const uint64_t begin = skip(kAllBits, from, granules);
      if (begin + length > granules)
        return granules;
      from = skip(0, begin, begin + length);
      if (from == begin + length)
        return begin;
    }
  }

  static bool setIfClear(uint64_t *word, uint64_t bits) {
    uint64_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while ((seen & bits) == 0)
      if (__atomic_compare_exchange_n(word, &seen, seen | bits, false, __ATOMIC_ACQUIRE,
                                      __ATOMIC_RELAXED))
        return true;
    return false;
  }

  /// Words are taken in rising order, so of any threads that collide the highest goes on.
  [[gnu::noinline]] bool claim(Run run) const {
    for (uint64_t word = run.firstWord(); run.reaches(word); ++word) {
      if (!setIfClear(&bitmap[word], run.bitsIn(word))) {
        clear({run.begin, word * kWordBits});
        return false;
      }
    }
    return true;
  }

  /// Returns whether all the bits were set.
  bool clear(Run run) const {
    uint64_t missing = 0;
    for (uint64_t word = run.firstWord(); run.reaches(word); ++word) {
      const uint64_t bits = run.bitsIn(word);
      missing |= bits & ~__atomic_fetch_and(&bitmap[word], ~bits, __ATOMIC_RELEASE);
    }
    return missing == 0;
  }

  uint64_t *cursor;
  uint64_t *bitmap;
  uint64_t firstGranule;
  uint64_t granules;
};

} // namespace

extern "C" {

[[gnu::noinline]] void *__nv_aligned_device_malloc(size_t bytes, size_t alignment) {
  const Heap heap;
  if (bytes > heap.capacityBytes() || alignment > heap.capacityBytes() ||
      __builtin_popcountg(alignment) != 1)
    return nullptr;
  alignment = max<size_t>(alignment, kGranuleBytes);
  const Run run =
      heap.allocate(alignUp(max<size_t>(bytes, 1) + alignment, kGranuleBytes) / kGranuleBytes);
  if (run.begin == run.end)
    return nullptr;
  auto *block = reinterpret_cast<Run *>(alignUp(heap.addressOf(run) + sizeof(Run), alignment));
  block[-1] = run;
  return block;
}

void *malloc(size_t bytes) { return __nv_aligned_device_malloc(bytes, kGranuleBytes); }

/// Traps on a pointer that malloc did not return, or that is free already.
[[gnu::noinline]] void free(void *pointer) {
  if (!pointer)
    return;
  const Heap heap;
  if (!heap.contains(pointer))
    __builtin_trap();
  Run &header = static_cast<Run *>(pointer)[-1];
  const Run run = header;
  header = {};
  if (!heap.release(run))
    __builtin_trap();
}
}
