// How a run can end, and the exit status of each.
//
// RUN: vxcc -lineinfo %s -o %t
// DEFINE: %{run} = sh -c 'vxcheck "$@" 2>&1; echo status $?' -
//
// RUN: %{run} %t status | FileCheck --check-prefix=STATUS %s
// STATUS:      vxcheck: the program exited with status 7
// STATUS-NEXT: vxcheck: no findings in 1 launch
// STATUS-NEXT: status 7
//
// RUN: %{run} %t crash | FileCheck --check-prefix=CRASH %s
// CRASH: [out-of-bounds]
// CRASH: vxcheck: the program was killed by signal 6
// CRASH: status 1
//
// A last launch is checked though nobody waits for it.
// RUN: %{run} %t leave | FileCheck --check-prefix=LEAVE %s
// LEAVE: [out-of-bounds]
// LEAVE: vxcheck: 1 finding in 101 launches
//
// A report on the standard output stands alone.
// RUN: not vxcheck --json=- echo chatter | python3 -m json.tool
//
// RUN: %{run} --deadlock-after=0.1 %t hang | FileCheck --check-prefix=HANG --implicit-check-not=interrupted %s
// HANG:     error: deadlock: every warp waits, and nothing changes what they wait for [deadlock]
// HANG:     thread (32,0,0): warp 1 loops without reading memory at {{.*}}endings.cu:{{[0-9]+}}
// HANG-NEXT: | while (*flag == 0) {
// HANG:     thread (0,0,0): warp 0 waits at a barrier at {{.*}}endings.cu:{{[0-9]+}}
// HANG:     note: the compiler reads a flag only once
// HANG:     status 1
//
// The host is given longer to end a wait.
// RUN: %{run} --deadlock-after=0.1 %t host | FileCheck --check-prefix=CLEAN %s
// RUN: %{run} %t same | FileCheck --check-prefix=CLEAN %s
// CLEAN:      vxcheck: no findings
// CLEAN-NEXT: status 0
//
// RUN: %{run} --same-value-races %t same | FileCheck --check-prefix=SAME %s
// SAME: write races with a write by another lane
//
// A race between accesses close in time is found with little memory.
// RUN: %{run} --history-memory=1 %t large | FileCheck --check-prefix=LARGE %s
// LARGE: write races with a write by another block
// LARGE: warning: a kernel touches more memory than --history-memory can follow at once
//
// RUN: %{run} true | FileCheck --check-prefix=NOTHING %s
// NOTHING:      vxcheck: error: nothing was checked
// NOTHING-NEXT: note: a program that nvcc has linked must be built again
// NOTHING-NEXT: status 2
//
// RUN: %{run} %t.absent | FileCheck --check-prefix=REFUSED %s
// RUN: %{run} --deadlock-after=-1 %t | FileCheck --check-prefix=REFUSED %s
// RUN: %{run} --history-memory=0 %t | FileCheck --check-prefix=REFUSED %s
// RUN: %{run} --json=%t.absent/out.json %t | FileCheck --check-prefix=REFUSED %s
// RUN: %{run} --json=%t %t | FileCheck --check-prefix=REFUSED %s
// REFUSED:      vxcheck: error:
// REFUSED-NEXT: status 2
#include "../Memory.h"

#include <string>
#include <unistd.h>

__global__ void fill(int *x) { x[threadIdx.x / 2] = 1; }

__global__ void awaitPlainFlag(int *flag) {
  if (threadIdx.x >= 32)
    while (*flag == 0) {
    }
  __syncthreads();
}

__global__ void awaitHost(volatile int *flag) {
  while (*flag == 0) {
  }
}

__global__ void label(int *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[blockIdx.x == gridDim.x - 1 ? i - 1 : i] = i;
}

int main(int, char **argv) {
  const std::string mode = argv[1];
  if (mode == "hang") {
    awaitPlainFlag<<<1, 64>>>(zeros(1));
  } else if (mode == "host") {
    int *flag;
    cudaMallocHost(&flag, sizeof(int));
    *flag = 0;
    awaitHost<<<1, 1>>>(flag);
    usleep(200000);
    *static_cast<volatile int *>(flag) = 1;
  } else if (mode == "leave") {
    int *x = zeros(16);
    for (int i = 0; i < 100; ++i)
      fill<<<1, 32>>>(x);
    fill<<<1, 33>>>(x);
    return 0;
  } else if (mode == "large") {
    label<<<2048, 256>>>(zeros(2048 * 256));
  } else {
    fill<<<1, 32>>>(zeros(mode == "crash" ? 15 : 16));
  }
  cudaDeviceSynchronize();
  if (mode == "crash")
    std::abort();
  return mode == "status" ? 7 : 0;
}
