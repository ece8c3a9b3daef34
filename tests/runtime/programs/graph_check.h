// What the test programs on graphs share.
#pragma once

#include "check.h"

/// Appends a digit, so that the result shows the order.
__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

static cudaStream_t stream;
static int *number;

inline void setUp() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  number = zeros<int>(1);
  CHECK(cudaStreamCreate(&stream));
}

inline cudaGraph_t newGraph() {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  return graph;
}

inline cudaGraphExec_t instantiated(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph, flags));
  return exec;
}

inline cudaGraphNode_t addAppend(cudaGraph_t graph, int digit, cudaGraphNode_t after = nullptr) {
  void *arguments[] = {&number, &digit};
  const cudaKernelNodeParams params = {(void *)append, dim3(1), dim3(1), 0, arguments, nullptr};
  cudaGraphNode_t node;
  CHECK(cudaGraphAddKernelNode(&node, graph, after ? &after : nullptr, after != nullptr, &params));
  return node;
}

inline void run(const char *what, cudaGraphExec_t exec) {
  CHECK(cudaMemsetAsync(number, 0, sizeof(int), stream));
  CHECK(cudaGraphLaunch(exec, stream));
  printf("%s: %d\n", what, fetch(number));
}
