// Every step that is listed runs, in that order, and leaves valid code. Looking changes nothing.
// RUN: vxcc --list-steps > %t.listed
// RUN: vxcc --device-only %s -o %t.watched --verify-each --print-after=all --print-function=tally \
// RUN:   2> %t.log
// RUN: sed -n 's/^; ... IR Dump After \(.*\) on tally ...$/\1/p' %t.log | diff - %t.listed
// RUN: vxcc --device-only %s -o %t.plain
// RUN: cmp %t.plain %t.watched

// The contributors' page has a row for each.
// RUN: grep -x guard-branches %t.listed
// RUN: xargs -a %t.listed -I @ grep -q -e '^| `@` |' %{source}/docs/contributing/compiler.md

// RUN: vxcc -c %s -o %t.o --print-before lay-out-shared 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="IR Dump"
// CHECK: *** IR Dump Before lay-out-shared on [module] ***
// CHECK: @{{.*}}total = internal {{.*}}addrspace(3) global

// RUN: not vxcc -c %s --print-after=optimise 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: vxcc: error: unknown step 'optimise'
// UNKNOWN-NEXT: note: vxcc --list-steps prints their names

extern "C" __global__ void tally(const float *values, int count, int *out) {
  __shared__ int total;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    if (values[i] > 0)
      atomicAdd(&total, static_cast<int>(floorf(values[i])));
  __syncthreads();
  *out = total;
}
