// An "n" operand may become a constant only when its function is inlined.
// RUN: vxcc --device-only --emit=ir -o - %s | FileCheck %s

__device__ __forceinline__ unsigned lookUp(unsigned a, unsigned b, unsigned c, int table) {
  unsigned result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
  return result;
}

// CHECK-COUNT-2: = xor i32
// CHECK-NOT:     = {{and|or|xor|call}} i32
__global__ void parity(unsigned *words) { words[0] = lookUp(words[0], words[1], words[2], 0x96); }
