// Constant memory is a part of global memory, so nothing can tell the two apart.
// RUN: not vxcc -c %s -o %t.o 2>&1 | FileCheck %s

// CHECK: error: {{.*}}isspacep.const
__global__ void classify(const void *pointer, unsigned *result) { *result = __isConstant(pointer); }
