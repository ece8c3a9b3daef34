// The source of version-1-printf.vxbin, which vxcc 0.2 wrote, and of version-2.vxbin, both in
// tests/isa/image and made with --device-only -O2.

#include <cstdio>

/// Sums `count` numbers in dynamic shared memory.
extern "C" __global__ void sum(int count) {
  extern __shared__ int numbers[];
  for (int index = threadIdx.x; index < count; index += blockDim.x)
    numbers[index] = count + index;
  __syncthreads();
  if (threadIdx.x != 0)
    return;

  int total = 0;
  for (int index = 0; index < count; ++index)
    total += numbers[index];
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  printf("%s of %d numbers in %u bytes: %d\n", "sum", count, bytes, total);
}
