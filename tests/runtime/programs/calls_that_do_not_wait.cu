// These calls return while the host holds up a stream. One that waited would never return.

#include "check.h"

#include <future>
#include <vector>

__global__ void sample(cudaTextureObject_t texture, int *result) {
  *result = tex1Dfetch<int>(texture, 0);
}

__global__ void store(int *cell, int value) { *cell = value; }

__global__ void copy(const int *from, int *to) { *to = *from; }

class Gate {
public:
  explicit Gate(cudaStream_t stream) : stream(stream) {
    const auto wait = [](void *gate) { static_cast<Gate *>(gate)->opened.wait(); };
    CHECK(cudaLaunchHostFunc(stream, wait, this));
  }

  ~Gate() {
    SHOW(cudaStreamQuery(stream));
    opening.set_value();
    CHECK(cudaDeviceSynchronize());
  }

private:
  cudaStream_t stream;
  std::promise<void> opening;
  std::future<void> opened = opening.get_future();
};

static cudaTextureObject_t textureOf(int *cell) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {cell, cudaCreateChannelDesc<int>(), sizeof(int)};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

static void setLimits(cudaStream_t stream) {
  size_t stackBytes = 0;
  CHECK(cudaDeviceGetLimit(&stackBytes, cudaLimitStackSize));
  const Gate gate(stream);
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, stackBytes));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
}

static void destroyWhatIsInUse(cudaStream_t stream, int *source, int *result) {
  const cudaTextureObject_t texture = textureOf(source);
  cudaStream_t follower;
  cudaEvent_t event;
  CHECK(cudaStreamCreate(&follower));
  CHECK(cudaEventCreate(&event));
  {
    const Gate gate(stream);
    CHECK(cudaEventRecord(event, stream));
    CHECK(cudaStreamWaitEvent(follower, event));
    sample<<<1, 1, 0, follower>>>(texture, result);
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(follower));
    SHOW(cudaDestroyTextureObject(texture));
  }
  printf("sampled %d\n", fetch(result));
}

static void copyFromPageableMemory(cudaStream_t stream) {
  std::vector<int> host((2 << 20) / sizeof(int), 5);
  int *device = zeros<int>(host.size());
  CHECK(cudaDeviceSynchronize());
  {
    const Gate gate(stream);
    SHOW(cudaMemcpyAsync(device, host.data(), 2 << 20, cudaMemcpyDefault, stream));
    host.back() = 6;
  }
  printf("copied %d\n", fetch(device + host.size() - 1));
}

static void usePool(cudaStream_t stream, int *result) {
  size_t freeBytes = 0, totalBytes = 0;
  CHECK(cudaMemGetInfo(&freeBytes, &totalBytes));
  const size_t overHalf = freeBytes / 3 * 2;
  int *small, *first, *second;
  CHECK(cudaMallocAsync(&small, sizeof(int), stream));
  CHECK(cudaMallocAsync(&first, overHalf, stream));
  CHECK(cudaDeviceSynchronize());
  {
    const Gate gate(stream);
    SHOW(cudaFree(small));
    SHOW(cudaMallocAsync(&second, 2 * totalBytes, stream));
    cudaGetLastError();
    store<<<1, 1, 0, stream>>>(first, 7);
    copy<<<1, 1, 0, stream>>>(first, result);
    CHECK(cudaFreeAsync(first, stream));
    SHOW(cudaMallocAsync(&second, overHalf, stream));
    store<<<1, 1, 0, stream>>>(second, 8);
  }
  printf("stored %d, then %d\n", fetch(result), fetch(second));
}

int main() {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  int *source = zeros<int>(1), *result = zeros<int>(1);
  // On a GPU, loading a kernel waits.
  sample<<<1, 1>>>(textureOf(source), result);
  copy<<<1, 1>>>(source, result);
  store<<<1, 1>>>(source, 42);
  CHECK(cudaDeviceSynchronize());

  setLimits(stream);
  destroyWhatIsInUse(stream, source, result);
  copyFromPageableMemory(stream);
  usePool(stream, result);
}
