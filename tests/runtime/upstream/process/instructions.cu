// Nothing that upstream lacks is left in an image for it, not even by inline assembly.
// RUN: vxcc --vortex=upstream --device-only %S/../programs/atomics.cu -o %t.vxbin
// RUN: vxdump -d %t.vxbin | FileCheck %s --check-prefix=CODE \
// RUN:   --implicit-check-not='{{amocas|ebreak|flh|fsh|\.h\.|\.h }}'
// CODE: needs atomics, loads that see other cores' stores{{$}}
// CODE: sc.w

// RUN: not vxcc --vortex=upstream --device-only %s -o %t.vxbin 2>&1 | FileCheck %s
// CHECK: error: 'swap(int*)' uses the instruction amocas.w, but {{.*}} has no compare-and-swap

// RUN: not vxcc --vortex=downstream -c %s 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: '--vortex' takes native|upstream|upstream+tensor, not 'downstream'

__global__ void swap(int *word) {
  asm volatile(".insn r 0x2f, 2, 0x14, x0, %0, x0" ::"l"(word) : "memory");
}
