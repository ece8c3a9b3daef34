// Two nodes of a graph need an edge, and have none.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: stream-race
}

int main() {
  int *x = zeros(64);
  cudaStream_t first = newStream(), second = newStream();
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  cudaMemsetAsync(x, 0, 256, first);
  fill<<<1, 64, 0, second>>>(x);
  cudaEventRecord(event, second);
  cudaStreamWaitEvent(first, event);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, first); // BUG: stream-race
  cudaDeviceSynchronize();
}
