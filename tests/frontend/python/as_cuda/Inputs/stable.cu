// An extension that uses only PyTorch's stable C interface.

#define USE_CUDA
#include <torch/csrc/inductor/aoti_torch/c/shim.h>

__global__ void number(int *cells) { cells[threadIdx.x] = threadIdx.x; }

extern "C" void *numberCells(int *cells, int count) {
  void *stream = nullptr;
  aoti_torch_get_current_cuda_stream(0, &stream);
  number<<<1, count, 0, static_cast<cudaStream_t>(stream)>>>(cells);
  return stream;
}
