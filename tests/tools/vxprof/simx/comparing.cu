// Two runs are compared, and a run is held to a baseline or a budget.
//
// RUN: rm -rf %t && mkdir %t && cd %t && vxcc %s -o app
// RUN: vxprof --json before.json ./app 4
// RUN: vxprof --baseline before.json --max-growth 0 ./app 4 | FileCheck %s --check-prefix=SAME
// SAME: No figure differs from the baseline's.
//
// RUN: vxprof --baseline before.json --json after.json ./app 8 more | FileCheck %s
// RUN: vxprof --diff before.json after.json | FileCheck %s
// CHECK:     == Changes since the baseline ==
// CHECK-DAG: grows launches 4 8 +100.00%
// CHECK-DAG: grows warp instructions {{[0-9]+ [0-9]+}} +100.00%
// CHECK-DAG: grows global transactions 8 16 +100.00%
// CHECK-DAG: arrives warp instructions - {{[0-9]+}} new
// CHECK-DAG: all kernels launches 5 10 +100.00%
// CHECK-NOT: stays
//
// RUN: not vxprof --baseline before.json --max-growth 24.9 ./app 5 2>&1 | FileCheck %s --check-prefix=GROWN
// RUN: vxprof --baseline before.json --max-growth 25 ./app 5
// RUN: vxprof --diff --max-growth 0 after.json before.json | grep 'arrives .* gone'
// GROWN:     vxprof: error: the warp instructions of grows have grown from {{.*}} (+25.00%), which is more than --max-growth allows
// GROWN-NOT: error
//
// Work that moves to a new kernel shows in the sum.
// RUN: not vxprof --baseline before.json --max-growth 1 ./app 4 more 2>&1 | grep 'error: the warp instructions of all kernels'
//
// A budget is met exactly, and is of the counted kernels.
// RUN: python3 -c 'import json; print(json.load(open("before.json"))["kernels"][0]["instructions"])' > count
// RUN: sh -c 'vxprof --kernel grows --max-instructions $(cat count) ./app 4'
// RUN: not sh -c 'vxprof --max-instructions $(cat count) ./app 4' 2>&1 | FileCheck %s --check-prefix=BUDGET
// BUDGET: vxprof: error: the kernels took {{[0-9]+}} warp instructions, and the budget is {{[0-9]+}}
//
// A limit that would check nothing fails.
// RUN: not vxprof --max-cycles 1000000 ./app 4 2>&1 | grep 'note: set VORTEX_DRIVER=rtlsim'
// RUN: not vxprof --kernel absent --max-instructions 5 ./app 4 2>&1 | grep 'no kernel was counted'
// RUN: not vxprof --baseline before.json --max-growth 5 true 2>&1 | grep 'the run has no counted kernel'
//
// Mistakes are refused before the program runs.
// RUN: not vxprof --max-growth 5 touch ran 2>&1 | grep 'needs --baseline or --diff'
// RUN: not vxprof --baseline absent touch ran 2>&1 | grep "'absent'"
// RUN: not vxprof --baseline count touch ran 2>&1 | grep "'count' is not what vxprof --json writes"
// RUN: not vxprof --diff before.json 2>&1 | grep 'takes two files'
// RUN: test ! -e ran
#include <cstdlib>

__global__ void grows(int *data) { data[threadIdx.x] = 1; }
__global__ void stays(int *data) { data[threadIdx.x] = 2; }
__global__ void arrives(int *data) { data[threadIdx.x] = 3; }

int main(int argc, char **argv) {
  int *data = nullptr;
  cudaMalloc(&data, 32 * sizeof(int));
  for (int round = 0; round < std::atoi(argv[1]); ++round)
    grows<<<1, 32>>>(data);
  stays<<<1, 32>>>(data);
  if (argc > 2)
    arrives<<<1, 32>>>(data);
  return cudaDeviceSynchronize();
}
