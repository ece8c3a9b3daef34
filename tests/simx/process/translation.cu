// RUN: rm -rf %t.dir && mkdir -p %t.dir/dump && vxcc %s -o %t
// DEFINE: %{run} = env VXCC_CACHE_DIR=%t.dir/cache VORTEX_SIMX_LOG=%t.dir/log
// DEFINE: %{forced} = %{run} VORTEX_SIMX_TRANSLATE_AFTER=1

// A small launch is only interpreted. A translation is made once, whatever the load address, and
// again if the cache is damaged.
// RUN: %{run} %t 10 | FileCheck %s
// RUN: %{forced} %t 10 | FileCheck %s
// RUN: %{forced} %t 10 shifted | FileCheck %s
// RUN: bash -c 'truncate -s 100 "$0".dir/cache/translations/*' %t
// RUN: %{forced} %t 10 | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG --input-file=%t.dir/log
// LOG: ran {{.*}}count{{.*}}: 0 of
// LOG-NEXT: translated {{.*}}count{{.*}}: {{[0-9]+}} instructions
// LOG-NEXT: ran {{.*}}: [[ALL:[0-9]+]] of [[ALL]] warp instructions translated
// LOG-NEXT: loaded {{.*}}count
// LOG-NEXT: ran {{.*}}: [[ALL]] of [[ALL]]
// LOG-NEXT: {{^}}translated

// RUN: %{forced} VORTEX_SIMX_DUMP=%t.dir/dump %t 10 | FileCheck %s
// RUN: cat %t.dir/dump/*.txt | FileCheck %s --check-prefix=DUMP
// DUMP: node 0, level 0
// DUMP: scalar + 4*lane
// DUMP: define i32

// RUN: %{forced} VORTEX_SIMX_PERF_MAP=1 \
// RUN:   bash -c '"$0" 10 & wait; mv /tmp/perf-$!.map "$0".dir/map' %t
// RUN: FileCheck %s --check-prefix=MAP --input-file=%t.dir/map
// MAP: {{^[0-9a-f]+ [0-9a-f]+ .*}}count

// A program never has LLVM, is left no strange child, and may end while the translator works.
// RUN: %{forced} VXCC_CACHE_DIR= %t 10 | FileCheck %s --check-prefixes=CHECK,CHILDREN
// RUN: %{run} VORTEX_SIMX_TRANSLATE_AFTER=100 %t 20000 2>&1 | FileCheck %s
// CHECK: {{^}}right: 1, LLVM: 0
// CHILDREN: children: 0

// The tests that force translation notice if there is none.
// RUN: %{source}/tests/require-translation %t 10
// RUN: not %{source}/tests/require-translation env VORTEX_SIMX_TRANSLATE_AFTER=0 %t 10

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <sys/wait.h>

__global__ void count(volatile int *totals, int rounds) {
  for (int round = 0; round < rounds; ++round)
    totals[threadIdx.x] = totals[threadIdx.x] + 1;
}

int main(int argc, char **argv) {
  const int rounds = std::atoi(argv[1]);
  int *totals = nullptr;
  if (argc > 2)
    cudaMalloc(&totals, 1 << 20);
  cudaMallocManaged(&totals, 32 * sizeof(int));
  cudaMemset(totals, 0, 32 * sizeof(int));
  count<<<1, 32>>>(totals, rounds);
  cudaDeviceSynchronize();

  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  const bool hasLlvm = maps.str().find("libLLVM") != std::string::npos;
  std::printf("right: %d, LLVM: %d, children: %d\n", totals[31] == rounds, hasLlvm,
              waitpid(-1, nullptr, WNOHANG) != -1);
}
