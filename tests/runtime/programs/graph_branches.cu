// Kernels with no path between them in a graph run together, so they can wait for each other.

#include "check.h"

#include <vector>

/// Ends once `expected` kernels have arrived.
__global__ void meet(int *arrived, int expected) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < expected) {
  }
}

/// Fails unless all of a step's dependencies have run.
__global__ void step(int *hasRun, int own, unsigned long long dependencies, int *errors) {
  for (int other = 0; other < 64; ++other)
    if (dependencies >> other & 1 && !hasRun[other])
      atomicAdd(errors, 1);
  hasRun[own] = 1;
}

/// Two streams fork, meet and join, three times over.
static cudaGraph_t captureMeetings(int *arrived) {
  cudaStream_t origin, other;
  cudaEvent_t event;
  CHECK(cudaStreamCreate(&origin));
  CHECK(cudaStreamCreate(&other));
  CHECK(cudaEventCreate(&event));
  CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  for (int round = 0; round < 3; ++round) {
    CHECK(cudaMemsetAsync(arrived, 0, sizeof(int), origin));
    CHECK(cudaEventRecord(event, origin));
    CHECK(cudaStreamWaitEvent(other, event));
    meet<<<1, 1, 0, origin>>>(arrived, 2);
    meet<<<1, 1, 0, other>>>(arrived, 2);
    CHECK(cudaEventRecord(event, other));
    CHECK(cudaStreamWaitEvent(origin, event));
  }
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(origin, &graph));
  return graph;
}

static void launch(cudaGraph_t graph, int times) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  for (int time = 0; time < times; ++time)
    CHECK(cudaGraphLaunch(exec, nullptr));
  CHECK(cudaGraphExecDestroy(exec));
}

/// Each of 64 steps depends on a few earlier ones, picked by the seed.
static void launchTangle(unsigned seed, int *hasRun, int *errors) {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t nodes[64];
  for (int own = 0; own < 64; ++own) {
    unsigned long long mask = 0;
    std::vector<cudaGraphNode_t> dependencies;
    for (int other = own < 8 ? 0 : own - 8; other < own; ++other) {
      seed = seed * 1664525 + 1013904223;
      if (seed >> 30 == 0) {
        mask |= 1ULL << other;
        dependencies.push_back(nodes[other]);
      }
    }
    void *arguments[] = {&hasRun, &own, &mask, &errors};
    const cudaKernelNodeParams params = {reinterpret_cast<void *>(step), 1, 1, 0, arguments};
    CHECK(cudaGraphAddKernelNode(&nodes[own], graph, dependencies.data(), dependencies.size(),
                                 &params));
  }
  CHECK(cudaMemsetAsync(hasRun, 0, 64 * sizeof(int)));
  launch(graph, 1);
  step<<<1, 1>>>(hasRun, 0, ~0ULL, errors);
  CHECK(cudaGraphDestroy(graph));
}

int main() {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  printf("concurrent kernels: %d\n", device.concurrentKernels);

  int *arrived = zeros<int>(1);
  cudaGraph_t meetings = captureMeetings(arrived);
  launch(meetings, 4);
  printf("captured: %d met\n", fetch(arrived));

  cudaGraph_t parent;
  cudaGraphNode_t first, second;
  CHECK(cudaGraphCreate(&parent, 0));
  CHECK(cudaGraphAddChildGraphNode(&first, parent, nullptr, 0, meetings));
  CHECK(cudaGraphAddChildGraphNode(&second, parent, &first, 1, meetings));
  CHECK(cudaMemset(arrived, 0, sizeof(int)));
  launch(parent, 2);
  printf("in child graphs: %d met\n", fetch(arrived));

  int *hasRun = zeros<int>(64), *errors = zeros<int>(1);
  for (unsigned seed = 1; seed <= 10; ++seed)
    launchTangle(seed, hasRun, errors);
  printf("steps out of order: %d\n", fetch(errors));
}
