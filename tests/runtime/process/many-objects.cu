// 100,000 of each kind of object work. bench/runtime shows that their cost is linear.
// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s --implicit-check-not={{.}} --match-full-lines

// CHECK-COUNT-11: {{.+}}: done
// CHECK-NEXT: all memory is free again

#include "Inputs/Workloads.cuh"

static size_t freeBytes() {
  size_t bytes = 0;
  CHECK(cudaMemGetInfo(&bytes, nullptr));
  return bytes;
}

int main() {
  useStreams(1);
  const size_t freeAtStart = freeBytes();
  for (const Workload &workload : kWorkloads) {
    workload.run(100'000);
    printf("%s: done\n", workload.name);
  }
  EXPECT(freeBytes() == freeAtStart);
  puts("all memory is free again");
}
