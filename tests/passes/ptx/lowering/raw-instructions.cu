// .insn gives the word that it spells, with operands in the registers that their constraints name.
// RUN: vxcc -o %t %s && %t | FileCheck %s
// RUN: not vxcc --device-only -DBAD -o %t.vxbin %s 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not vxcc --device-only -DUNREADABLE -o %t.vxbin %s 2>&1 | FileCheck %s --check-prefix=ASM
// clang-format off

#include <cstdio>

__global__ void use(int minusFive, float *word) {
  // vote.ballot, under a condition.
  unsigned long ballot = 0;
  if (threadIdx.x % 2 == 1)
    asm volatile(".insn r 0x0b, 3, 1, %0, %1, x0" : "=l"(ballot) : "r"(int(threadIdx.x < 8)));
  if (threadIdx.x != 1)
    return;
  // CHECK: ballot aa
  printf("ballot %lx\n", ballot);

  // add and addi. An int is extended by its sign.
  long sum;
  int twice = minusFive;
  asm(".insn r 0x33, 0, 0, %0, %1, %1; .insn i 0x13, 0, %0, %0, %2" : "=&l"(sum) : "r"(minusFive), "n"(3));
  asm(".insn r 0x33, 0, 0, %0, %0, %0" : "+r"(twice));
  // CHECK-NEXT: sums -7 -10
  printf("sums %ld %d\n", sum, twice);

  // fmul.s and fsw.
  float square;
  asm(".insn r 0x53, 0, 8, %0, %1, %1" : "=f"(square) : "f"(float(minusFive)));
  asm volatile(".insn s 0x27, 2, %0, 0(%1)" :: "f"(square), "l"(word) : "memory");
  // CHECK-NEXT: stored 25
  printf("stored %g\n", *word);
}

#ifdef BAD
// BAD-DAG: error: invalid .insn: it may not branch or jump{{[[:space:]]+}}in kernel 'jumps()' at {{.*}}.cu:[[#@LINE+1]]
__global__ void jumps() { asm volatile(".insn j 0x6f, x0, 8"); }
// BAD-DAG: error: invalid .insn: 'trap' is not .insn, and needs a statement of its own
__global__ void mixes() { asm volatile(".insn 0x13; trap;"); }
// BAD-DAG: error: invalid .insn: an operand's type does not suit the constraint "r"
__global__ void confuses(float x) { asm volatile(".insn r 0x33, 0, 0, x0, %0, x0" :: "r"(x)); }
#endif

#ifdef UNREADABLE
// ASM: error: {{.*}}[0, 7]
// ASM-NEXT: .insn r 0x0b, 9, {{.*}} at {{.*}}.cu:[[#@LINE+1]]
__global__ void overflows() { asm volatile(".insn r 0x0b, 9, 1, x0, x0, x0"); }
#endif

int main() {
  float *word;
  cudaMalloc(&word, sizeof *word);
  use<<<1, 32>>>(-5, word);
  return cudaDeviceSynchronize();
}
