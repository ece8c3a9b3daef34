#include "isa/model/Mapping.h"

#include <new>
#include <sys/mman.h>

namespace vx::model {

uint8_t *Mapping::reserve(size_t bytes) {
  if (bytes <= size)
    return memory;
  release();
  void *pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED)
    throw std::bad_alloc();
  // Stacks are touched sparsely, and huge pages would make all of them resident.
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  memory = static_cast<uint8_t *>(pages);
  size = bytes;
  return memory;
}

void Mapping::release() {
  if (memory != nullptr)
    munmap(memory, size);
  memory = nullptr;
  size = 0;
}

} // namespace vx::model
