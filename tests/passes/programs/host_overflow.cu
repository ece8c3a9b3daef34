// flags: -O3
// A host reference whose signed arithmetic overflows, as in programs that have only met GCC.
#include "buffers.cuh"

__global__ void square(unsigned *values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] = unsigned(i) * unsigned(i);
}

int main() {
  constexpr int kCount = 70000;
  unsigned *device = zeros<unsigned>(kCount);
  square<<<kCount / 100, 100>>>(device, kCount);
  const std::vector<unsigned> values = download(device, kCount);
  int i = 0;
  while (i < kCount && int(values[i]) == i * i)
    ++i;
  std::printf("%d agree\n", i);
}
