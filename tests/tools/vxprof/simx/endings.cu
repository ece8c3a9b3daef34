// However the program ends, what it did until then is reported, and its status is vxprof's.
// RUN: vxcc -lineinfo %s -o %t

// RUN: sh -c 'vxprof "$0" exit; echo status $?' %t | FileCheck %s --check-prefixes=CHECK,EXIT
// RUN: sh -c 'vxprof "$0" kill; echo status $?' %t | FileCheck %s --check-prefixes=CHECK,KILL
// RUN: sh -c 'vxprof "$0" fault; echo status $?' %t | FileCheck %s --check-prefixes=CHECK,FAULT
// RUN: sh -c 'vxprof "$0" spin; echo status $?' %t | FileCheck %s --check-prefixes=CHECK,SPIN

// CHECK: {{^}}first 1
// EXIT:  note: the program exited with status 7
// EXIT:  status 7
// KILL:  note: the program was killed by signal 9
// KILL:  status 137
// FAULT: note: 1 launch of stray ended in a fault; the counts stop there
// FAULT: status 0
// SPIN:  note: the program was killed by signal 15
// SPIN:  note: 1 launch of spin did not finish; the counts are of a part
// SPIN:  status 143

#include <csignal>
#include <string>
#include <unistd.h>

__global__ void first() {}
__global__ void stray(int *nowhere) { *nowhere = 1; }

__global__ void spin(volatile int *rounds) {
  for (;;)
    *rounds = 1;
}

int main(int, char **argv) {
  const std::string ending = argv[1];
  first<<<1, 32>>>();
  cudaDeviceSynchronize();
  if (ending == "exit")
    _exit(7);
  if (ending == "kill")
    raise(SIGKILL);
  if (ending == "fault")
    stray<<<1, 32>>>(nullptr);
  if (ending == "spin") {
    int *hasBegun = nullptr;
    cudaMallocManaged(&hasBegun, sizeof(int));
    *hasBegun = 0;
    spin<<<1, 32>>>(hasBegun);
    while (*static_cast<volatile int *>(hasBegun) == 0)
      usleep(1000);
    // As `timeout` would: the signal goes to vxprof, from a third process.
    const pid_t vxprof = getppid();
    if (fork() == 0)
      _exit(kill(vxprof, SIGTERM));
  }
  cudaDeviceSynchronize();
}
