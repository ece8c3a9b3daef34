// Launches from kernels draw no finding of their own, and a child's bugs are found.

// DEFINE: %{name} = none
// DEFINE: %{clean} = vxcc -rdc=true -std=c++17 %{source}/tests/runtime/programs/%{name}.cu -o %t && \
// DEFINE:   vxcheck %t > %t.out && diff %t.out %{source}/tests/runtime/programs/%{name}.expected
// REDEFINE: %{name} = child_order
// RUN: %{clean}
// REDEFINE: %{name} = child_quicksort
// RUN: %{clean}
// REDEFINE: %{name} = child_runtime
// RUN: %{clean}

// RUN: vxcc -rdc=true -lineinfo %s -o %t
// RUN: vxcheck %t
// RUN: not vxcheck %t overrun 2>&1 | FileCheck %s

struct Padded {
  char tag;
  int *cells;
};

__global__ void fill(Padded job) {
  // CHECK: out-of-bounds
  // CHECK: children.cu:[[@LINE+1]]
  job.cells[threadIdx.x] = job.tag;
}

__global__ void release(int *cells) { cudaFree(cells); }

// The padding is never written, and neither an argument nor a copy counts as a use of it.
__global__ void parent(Padded *job, int threads) {
  job->tag = 1;
  cudaMalloc(&job->cells, 64 * sizeof(int));
  fill<<<1, threads>>>(*job);
  cudaMemcpyAsync(job + 1, job, sizeof *job, cudaMemcpyDeviceToDevice);
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(job->cells);
}

int main(int count, char **) {
  Padded *jobs;
  cudaMalloc(&jobs, 2 * sizeof *jobs);
  parent<<<1, 1>>>(jobs, count > 1 ? 65 : 64);
  return cudaFree(jobs);
}
