#include "runtime/vortex/HostMapping.h"

#include "support/Ranges.h"

#include <tuple>
#include <utility>

#include <sys/mman.h>
#include <unistd.h>

namespace vx {

uint64_t hostPageBytes() { return getpagesize(); }

HostMapping::HostMapping(uint64_t size, Kind kind, uint64_t alignment) {
  size = roundUp(size, hostPageBytes());
  const uint64_t padding = alignment > hostPageBytes() ? alignment : 0;
  const int protection = kind == Kind::Inaccessible ? PROT_NONE : PROT_READ | PROT_WRITE;
  const int sharing = kind == Kind::Mirrorable ? MAP_SHARED : MAP_PRIVATE;
  void *mapped =
      mmap(nullptr, size + padding, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED)
    return;

  const auto first = reinterpret_cast<uint64_t>(mapped);
  const uint64_t skipped = roundUp(first, alignment) - first;
  start = static_cast<uint8_t *>(mapped) + skipped;
  bytes = size;
  if (skipped > 0)
    munmap(mapped, skipped);
  if (padding > skipped)
    munmap(start + size, padding - skipped);
  // A core dump would otherwise walk through gigabytes of untouched pages.
  madvise(start, bytes, MADV_DONTDUMP);
}

HostMapping HostMapping::reserveAt(uint64_t address, uint64_t size) {
  HostMapping mapping;
  void *mapped = mmap(reinterpret_cast<void *>(address), size, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapped == MAP_FAILED)
    return {};
  mapping.start = static_cast<uint8_t *>(mapped);
  mapping.bytes = roundUp(size, hostPageBytes());
  // An old kernel takes the address for a hint.
  return mapping.address() == address ? std::move(mapping) : HostMapping();
}

HostMapping HostMapping::ofFile(int file, uint64_t offset, uint64_t size) {
  HostMapping mapping;
  void *mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  if (mapped != MAP_FAILED) {
    mapping.start = static_cast<uint8_t *>(mapped);
    mapping.bytes = roundUp(size, hostPageBytes());
  }
  return mapping;
}

HostMapping &HostMapping::operator=(HostMapping &&other) noexcept {
  std::swap(start, other.start);
  std::swap(bytes, other.bytes);
  return *this;
}

HostMapping::~HostMapping() {
  if (start)
    munmap(start, bytes);
}

bool HostMapping::makeAccessible(uint64_t offset, uint64_t size) const {
  return mprotect(start + offset, size, PROT_READ | PROT_WRITE) == 0;
}

void HostMapping::discard(uint64_t offset, uint64_t size) const {
  madvise(start + offset, size, MADV_DONTNEED);
}

void HostMapping::preferHugePages(uint64_t offset, uint64_t size) const {
  madvise(start + offset, size, MADV_HUGEPAGE);
}

bool HostMapping::mirrorInto(const HostMapping &target, uint64_t offset) const {
  // An old size of 0 asks for a second view of a shared mapping.
  return mremap(start, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target.start + offset) !=
         MAP_FAILED;
}

void HostMapping::replaceWithZeros(uint64_t offset, uint64_t size) const {
  // If the host refuses, the old pages stay, which only wastes them.
  std::ignore = mmap(start + offset, size, PROT_READ | PROT_WRITE,
                     MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  madvise(start + offset, size, MADV_DONTDUMP);
}

} // namespace vx
