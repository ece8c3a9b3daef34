// A program's own operator new never meets the runtime's memory, nor the other way round.
//
// RUN: vxcc -Xlinker --export-dynamic %s -lvortex -o %t
// RUN: %t | FileCheck %s
// RUN: env VORTEX_SIMX_TRANSLATE_AFTER=1 %t | FileCheck %s
// RUN: vxcheck %t | FileCheck %s
// RUN: vxprof %t | FileCheck %s
// CHECK: kernel says 7
// CHECK: host says 100, and 0 blocks were the runtime's

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// What it returns is not what malloc did, so free would abort on it.
constexpr size_t kMargin = 16;
std::atomic<int> allocations;

void *operator new(size_t size) {
  ++allocations;
  return static_cast<char *>(calloc(1, size + kMargin)) + kMargin;
}
void operator delete(void *block) noexcept {
  if (block)
    free(static_cast<char *>(block) - kMargin);
}
void operator delete(void *block, size_t) noexcept { operator delete(block); }

// The runtime's libraries have instances of these too.
template class std::basic_string<char>;
template class std::vector<unsigned>;

__global__ void say(int number) { printf("kernel says %d\n", number); }

int main() {
  const int before = allocations;
  say<<<1, 1>>>(7);
  cudaDeviceSynchronize();
  const int theirs = allocations - before;
  printf("host says %zu, and %d blocks were the runtime's\n", std::string(100, 'x').size(), theirs);
}
