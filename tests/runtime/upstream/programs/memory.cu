// Host and kernels take turns at every kind of memory, in pieces that are no whole lines.
#include <cstdio>
#include <cstring>

constexpr int kBytes = 300;

__device__ unsigned char variable[kBytes];
__managed__ unsigned char managedVariable[kBytes];

__global__ void addOne(unsigned char *bytes) { ++bytes[threadIdx.x]; }

/// `host` is null for memory that only copies reach.
void check(const char *name, unsigned char *device, unsigned char *host) {
  unsigned char model[kBytes] = {};
  cudaMemset(device, 0, kBytes);
  for (int round = 1; round <= 4; ++round) {
    const int first = 37 * round;
    const int count = 31 * round;
    addOne<<<1, count>>>(device + first / 2);
    for (int index = 0; index < count; ++index)
      ++model[first / 2 + index];

    cudaDeviceSynchronize();
    memset(model + first, 10 * round, 5);
    if (host)
      memcpy(host + first, model + first, 5);
    else
      cudaMemcpy(device + first, model + first, 5, cudaMemcpyHostToDevice);
    cudaMemcpy(device + 290 + round, device + first + 5, 1, cudaMemcpyDefault);
    model[290 + round] = model[first + 5];
  }
  unsigned char found[kBytes];
  cudaMemcpy(found, host ? host : device, kBytes, cudaMemcpyDefault);
  printf("%s: %s, %s\n", name, cudaGetErrorName(cudaGetLastError()),
         memcmp(found, model, kBytes) == 0 ? "right" : "wrong");
}

__global__ void sum(const unsigned *words, unsigned *total) {
  atomicOr(total, words[threadIdx.x * 1000]);
}

int main() {
  unsigned char *pointer;
  cudaMalloc(&pointer, kBytes);
  check("device", pointer, nullptr);
  cudaGetSymbolAddress((void **)&pointer, variable);
  check("variable", pointer, nullptr);
  check("managed variable", managedVariable, managedVariable);
  cudaMallocManaged(&pointer, kBytes);
  check("managed", pointer, pointer);
  cudaMallocHost(&pointer, kBytes);
  check("pinned", pointer, pointer);

  static unsigned char own[kBytes + 6];
  memset(own, 99, sizeof own);
  cudaHostRegister(own + 3, kBytes, cudaHostRegisterMapped);
  cudaHostGetDevicePointer((void **)&pointer, own + 3, 0);
  check("registered", pointer, own + 3);
  printf("around it: %d %d, %s\n", own[2], own[kBytes + 3],
         cudaGetErrorName(cudaHostUnregister(own + 3)));

  unsigned *fresh;
  unsigned *total;
  cudaMalloc(&fresh, 1 << 20);
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  sum<<<1, 256>>>(fresh, total);
  cudaDeviceSynchronize();
  printf("new memory: %u\n", *total);
}
