// Counts the marks that the Rust kernel has left in the device's memory.

__managed__ unsigned total;

__global__ void count(const bool *marks, unsigned length) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < length && marks[index])
    atomicAdd(&total, 1);
}

extern "C" unsigned count_marks(const bool *marks, unsigned length) {
  total = 0;
  count<<<(length + 255) / 256, 256>>>(marks, length);
  cudaDeviceSynchronize();
  return total;
}
