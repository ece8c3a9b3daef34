// Ordered vectors of 8 and 16 bytes are never seen half written, while blocks race to write and
// read.
#include "../../../runtime/device/Support.h"

constexpr int kBlocks = 8;
constexpr unsigned kRounds = 2000;

/// Each block writes its own cell and reads its neighbour's. Both halves are always equal.
__global__ void race(ulonglong2 *wide, uint2 *narrow, unsigned *torn) {
  const unsigned other = blockIdx.x ^ 1;
  for (unsigned round = 1; round <= kRounds; ++round) {
    unsigned long long a, b;
    unsigned c, d;
    if (threadIdx.x == 0)
      asm volatile(
          "st.relaxed.gpu.v2.u64 [%0], {%1, %1}; st.relaxed.gpu.v2.u32 [%2], {%3, %3};" ::"l"(
              wide + blockIdx.x),
          "l"(1ULL * round), "l"(narrow + blockIdx.x), "r"(round)
          : "memory");
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%4]; ld.relaxed.gpu.v2.u32 {%2, %3}, [%5];"
                 : "=l"(a), "=l"(b), "=r"(c), "=r"(d)
                 : "l"(wide + other), "l"(narrow + other)
                 : "memory");
    if (a != b || c != d)
      atomicAdd(torn, 1);
  }
}

int main() {
  const DeviceArray<ulonglong2> wide(kBlocks);
  const DeviceArray<uint2> narrow(kBlocks);
  const DeviceArray<unsigned> torn(1);
  race<<<kBlocks, 32>>>(wide.data(), narrow.data(), torn.data());
  printf("torn reads %u, last values %llu %u\n", torn.fetch()[0], wide.fetch()[3].y,
         narrow.fetch()[3].y);
}
