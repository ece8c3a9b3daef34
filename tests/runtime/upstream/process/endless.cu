// A kernel that waits for the host draws a warning, and does not keep the process from ending.
// RUN: vxcc --vortex=upstream %s -o %t
// RUN: %{upstream} %t 2>&1 | FileCheck %s
// CHECK: warning: kernel 'await(int volatile*)' is still running; if it waits for what the host
// CHECK: error: the upstream device is lost: {{.*}} nothing can stop it

#include <unistd.h>

__global__ void await(volatile int *flag) {
  while (*flag == 0) {
  }
}

int main() {
  int *flag;
  cudaMallocManaged(&flag, sizeof *flag);
  *flag = 0;
  await<<<1, 32>>>(flag);
  sleep(3);
  *flag = 1;
}
