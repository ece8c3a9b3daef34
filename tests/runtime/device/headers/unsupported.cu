// An intrinsic that Vortex has nothing for is refused by name.
// RUN: not vxcc -c %s -o %t.o 2>&1 | FileCheck %s

// CHECK: error: {{.*}}read.ptx.sreg.pm0
__global__ void count(unsigned *result) { *result = __nvvm_read_ptx_sreg_pm0(); }
