// flags: -rdc=true
// The runtime's functions in kernels, with good and bad arguments.
#include <cstdio>

#define SHOW(...)                                                                                  \
  do {                                                                                             \
    const int status = __VA_ARGS__;                                                                \
    printf("%s: %d, last %d\n", #__VA_ARGS__, status, cudaGetLastError());                         \
  } while (0)
#define LAUNCH(...)                                                                                \
  do {                                                                                             \
    __VA_ARGS__;                                                                                   \
    printf("%s: %d\n", #__VA_ARGS__, cudaGetLastError());                                          \
  } while (0)

__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void withTile(int *out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (out)
    *out = tile[blockIdx.x];
}
__global__ void optedIn() {}

__global__ void configurations(cudaStream_t ofHost) {
  LAUNCH(idle<<<1, 1, 0, ofHost>>>());
  LAUNCH(idle<<<0, 1>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<1, 1024>>>());
  LAUNCH(idle<<<1, 1025>>>());
  LAUNCH(idle<<<1, dim3(32, 32, 2)>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(idle<<<dim3(1, 1, 65536), 1>>>());
  LAUNCH(idle<<<0x80000000, 1>>>());
  LAUNCH(bounded<<<1, 64>>>());
  LAUNCH(bounded<<<1, 65>>>());
  LAUNCH(idle<<<1, 1, 48 << 10>>>());
  LAUNCH(idle<<<1, 1, (48 << 10) + 1>>>());
  LAUNCH(idle<<<1, 1, 1 << 20>>>());
  LAUNCH(withTile<<<1, 1, 44 << 10>>>(nullptr));
  LAUNCH(withTile<<<1, 1, (44 << 10) + 1>>>(nullptr));
  LAUNCH(optedIn<<<1, 1, 64 << 10>>>());
  LAUNCH(idle<<<1, 1, 0, cudaStreamPerThread>>>());
  LAUNCH(idle<<<1, 1, 0, cudaStreamLegacy>>>());
}

__global__ void lastErrors() {
  idle<<<threadIdx.x % 2, 1>>>();
  idle<<<1, 1>>>();
  const int peeked = __syncthreads_count(cudaPeekAtLastError() != cudaSuccess);
  const int taken = __syncthreads_count(cudaGetLastError() != cudaSuccess);
  const int left = __syncthreads_count(cudaGetLastError() != cudaSuccess);
  if (threadIdx.x == 0)
    printf("threads with an error: %d, %d, %d\n", peeked, taken, left);
  idle<<<0, 1>>>();
}

__global__ void texts() {
  printf("%s: %s\n", cudaGetErrorName(cudaErrorInvalidValue),
         cudaGetErrorString(cudaErrorInvalidValue));
  printf("%s: %s\n", cudaGetErrorName(cudaSuccess), cudaGetErrorString(cudaSuccess));
  printf("%s: %s\n", cudaGetErrorName(cudaError_t(990)), cudaGetErrorString(cudaError_t(990)));
}

__global__ void streamsAndEvents() {
  cudaStream_t stream;
  cudaEvent_t event;
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SHOW(cudaStreamWaitEvent(stream, event, 0));
  SHOW(cudaEventRecord(event, stream));
  SHOW(cudaEventRecord(event));
  SHOW(cudaEventRecord(event, cudaStreamTailLaunch));
  SHOW(cudaEventRecord(event, cudaStreamFireAndForget));
  SHOW(cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
  SHOW(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  SHOW(cudaStreamWaitEvent(stream, event, 8));
  SHOW(cudaEventRecord(nullptr, stream));
  SHOW(cudaStreamWaitEvent(stream, nullptr, 0));
  SHOW(cudaStreamCreateWithFlags(nullptr, cudaStreamNonBlocking));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamDestroy(cudaStreamTailLaunch));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamDestroy(stream));
}

__global__ void release(void *block) { SHOW(cudaFree(block)); }

__global__ void memory(unsigned char *big) {
  unsigned char *bytes;
  void *other;
  SHOW(cudaMalloc(&other, size_t{1} << 40));
  SHOW(cudaMalloc(&other, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaMalloc((void **)nullptr, 4));
  SHOW(cudaMemsetAsync(nullptr, 0, 4));
  SHOW(cudaMemcpyAsync(big, nullptr, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMalloc(&bytes, 48));
  SHOW(cudaMemsetAsync(bytes, 0, 0));
  SHOW(cudaMemcpyAsync(bytes, bytes + 1, 0, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyAsync(big, big + 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(big, big + 8, 1, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyAsync(big, big + 8, 1, cudaMemcpyDefault));
  SHOW(cudaMemset2DAsync(big, 2, 0, 3, 2));
  SHOW(cudaMemcpy2DAsync(big, 2, big + 64, 8, 3, 2, cudaMemcpyDeviceToDevice));
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(bytes);
}

__global__ void questions(int cores, int blocksOfTile) {
  int value = -1;
  size_t size = 0;
  SHOW(cudaGetDevice(&value));
  printf("  %d\n", value);
  SHOW(cudaGetDeviceCount(&value));
  printf("  %d\n", value);
  SHOW(cudaRuntimeGetVersion(&value));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  printf("  %d\n", value == cores);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0));
  printf("  %d\n", value);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 9));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(250), 0));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  printf("  %d\n", int(size));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  printf("  %d\n", int(size));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitDevRuntimePendingLaunchCount));
  printf("  %d\n", int(size));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitDevRuntimeSyncDepth));
  SHOW(cudaDeviceGetLimit(&size, cudaLimit(77)));
  SHOW(cudaGetDevice(nullptr));

  cudaFuncAttributes attributes;
  SHOW(cudaFuncGetAttributes(&attributes, withTile));
  printf("  %d\n", int(attributes.sharedSizeBytes));
  SHOW(cudaFuncGetAttributes(&attributes, bounded));
  printf("  %d\n", attributes.maxThreadsPerBlock);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, withTile, 96, 20000));
  printf("  %d\n", value == blocksOfTile);
}

__global__ void say(int value) { printf("the child got %d\n", value); }

__global__ void lesserCalls(int blocksOfTile) {
  cudaFuncCache cache;
  cudaSharedMemConfig banks;
  int blocks;
  SHOW(cudaDeviceGetCacheConfig(&cache));
  SHOW(cudaDeviceGetSharedMemConfig(&banks));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, (void *)withTile, 96, 20000,
                                                              1));
  printf("  %d %d %d %d\n", cache, banks, blocks == blocksOfTile, !cudaGetCurrentGraphExec());
  SHOW(cudaDeviceGetCacheConfig(nullptr));
  SHOW(cudaLaunchDeviceV2(cudaGetParameterBufferV2((void *)say, 0, 1, 0), nullptr));
  void *buffer = cudaGetParameterBufferV2((void *)say, 1, 1, 0);
  *static_cast<int *>(buffer) = 7;
  SHOW(cudaLaunchDeviceV2(buffer, cudaStreamTailLaunch));
}

// Tails cannot start while their parent runs, so all stay pending.
__device__ int ran;
__global__ void count() { ++ran; }
__global__ void report() { printf("  %d ran\n", atomicExch(&ran, 0)); }
__global__ void flood(int wanted) {
  int accepted = 0;
  cudaError_t error = cudaSuccess;
  for (int index = 0; index < wanted; ++index) {
    count<<<1, 1, 0, cudaStreamTailLaunch>>>();
    error = cudaGetLastError();
    accepted += error == cudaSuccess;
  }
  printf("%d of %d accepted: %s\n", accepted, wanted, cudaGetErrorName(error));
}

// A grid stays pending until its children have ended.
__global__ void descend(int depth) {
  descend<<<1, 1>>>(depth + 1);
  if (const cudaError_t error = cudaGetLastError())
    printf("at depth %d: %s\n", depth, cudaGetErrorName(error));
}

void finish() {
  if (const cudaError_t error = cudaDeviceSynchronize())
    printf("the host sees %s\n", cudaGetErrorName(error));
}

int main() {
  size_t limit = 0;
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  printf("limit %zu\n", limit);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  unsigned char *big;
  cudaMalloc(&big, 128);
  cudaMemset(big, 0, 128);
  int cores, blocksOfTile;
  cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksOfTile, withTile, 96, 20000);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  configurations<<<1, 1>>>(stream);
  lastErrors<<<2, 40>>>();
  lastErrors<<<1, 40>>>();
  texts<<<1, 1>>>();
  streamsAndEvents<<<1, 1>>>();
  finish();
  memory<<<1, 1>>>(big);
  finish();
  questions<<<1, 1>>>(cores, blocksOfTile);
  finish();
  cudaFree(big);

  descend<<<1, 1>>>(0);
  flood<<<1, 1>>>(2100);
  report<<<1, 1>>>();
  finish();
  SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 128));
  flood<<<1, 1>>>(200);
  report<<<1, 1>>>();
  finish();

  cudaDeviceSetCacheConfig(cudaFuncCachePreferShared);
  lesserCalls<<<1, 1>>>(blocksOfTile);
  finish();
}
