// The three forms of a report, for a source whose path needs care in each.
//
// RUN: rm -rf %t && mkdir -p %t/'my café' && cd %t && cp %s "my café/a b.cu"
// RUN: vxcc -g "my café/a b.cu" -o app
// RUN: not vxcheck --leaks --json=out.json --sarif out.sarif ./app 2>err | FileCheck --check-prefix=OUT %s
// RUN: FileCheck --match-full-lines %s < err
// RUN: python3 -m json.tool --compact --sort-keys --no-ensure-ascii out.json | FileCheck --check-prefix=JSON %s
// RUN: python3 -m json.tool --compact --sort-keys out.sarif | FileCheck --check-prefix=SARIF %s
//
// Each check can be left out, and the findings of a script's processes are folded together.
// RUN: not vxcheck --no-races sh -c "./app; ./app" 2>&1 | FileCheck --check-prefix=TWICE %s
//
// Without lines, the function and the pc stand in.
// RUN: vxcc %s -o bare
// RUN: not vxcheck --no-uninitialised ./bare 2>&1 | FileCheck --check-prefix=BARE %s
#include <cstdio>

__global__ void overrun(int *x) {
  x[threadIdx.x] = 1;
  // CHECK:      my café/a b.cu:[[#@LINE-1]]: error: write of 4 bytes is just past the end of a global allocation of 40 bytes [out-of-bounds]
  // CHECK-NEXT: in kernel 'overrun(int*)'
  // CHECK-NEXT: block (0,0,0), thread (10,0,0): write of 4 bytes at my café/a b.cu:[[#@LINE-3]]
  // CHECK-NEXT: | x[threadIdx.x] = 1;
  // CHECK-NEXT: allocated at my café/a b.cu:[[#ALLOCATED:]]
  // CHECK-NEXT: | cudaMalloc(&x, 40);
  // CHECK-NEXT: the memory begins at 0x{{.*}}, and the access is at offset 40
}

__global__ void clash(int *x) {
  if (blockIdx.y == 0)
    x[1] = 2;
  else
    atomicAdd(&x[1], 1);
  // CHECK:      my café/a b.cu:[[#@LINE-1]]: error: atomic access races with a write by another block, in a global allocation of 40 bytes [data-race]
  // CHECK-NEXT: in kernel 'clash(int*)'
  // CHECK-NEXT: block (0,1,0), thread (0,0,0): atomic access at my café/a b.cu:[[#@LINE-3]]
  // CHECK:      block (0,0,0), thread (0,0,0): earlier write at my café/a b.cu:[[#@LINE-6]]
}

__global__ void guess(int *x, const int *unset) { *x = *unset + 1; }
// CHECK: my café/a b.cu:[[#@LINE-1]]: error: read of 4 bytes finds uninitialised memory in a global allocation of 4 bytes [uninitialised-read]

int main() {
  int *x, *unset;
  cudaMalloc(&x, 40);
  // CHECK: my café/a b.cu:[[#@LINE-1]]: error: a global allocation of 40 bytes is never freed [leak]
  cudaMalloc(&unset, 4);
  for (int round = 0; round < 3; ++round)
    overrun<<<1, 12>>>(x);
  clash<<<dim3(1, 2), 1>>>(x);
  guess<<<1, 1>>>(x, unset);
  cudaFree(unset);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// OUT: cudaSuccess

// CHECK:      vxcheck: 4 findings in 5 launches
// CHECK-NEXT: out-of-bounds at {{.*}}: 6 times
// CHECK-NEXT: data-race at {{.*}}: 1 time
// CHECK-NEXT: uninitialised-read at {{.*}}: 1 time
// CHECK-NEXT: leak at {{.*}}: 1 allocation, 40 bytes

// JSON:      "exitStatus":0,"findings":[{"allocation":{"address":"0x{{[0-9a-f]+}}","name":null,"offset":40,"size":40,"space":"global"},"block":[0,0,0],"count":6,
// JSON-SAME: "file":"/{{[^"]*}}/my café/a b.cu","function":"overrun(int*)","hint":null,"kernel":"overrun(int*)","kind":"out-of-bounds","launches":[{"action":"launched",{{[^]]*}}],"file":"{{[^"]*}}","function":"main","line":[[#]],"pc":null,"thread":null}],"line":19,
// JSON-SAME: "launches":5,"processes":1,"seed":null,"skippedLaunches":0,"suppressed":0,"version":1,"warnings":[]}

// SARIF:      "executionSuccessful":true
// SARIF-SAME: "physicalLocation":{"artifactLocation":{"uri":"my%20caf%C3%A9/a%20b.cu"},"region":{"startLine":19}}
// SARIF-SAME: "ruleId":"out-of-bounds"
// SARIF-SAME: "version":"2.1.0"

// TWICE:      vxcheck: 2 findings in 10 launches
// TWICE-NEXT: out-of-bounds at {{.*}}: 12 times
// TWICE-NEXT: uninitialised-read

// BARE:      vxcheck: 2 findings in 5 launches
// BARE-NEXT: out-of-bounds at overrun(int*), pc 0x18{{[0-9a-f]+}}: 6 times
// BARE-NEXT: data-race at clash(int*)
// BARE-NEXT: vxcheck: note: build with -g for source lines
