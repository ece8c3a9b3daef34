// flags: -lcuda
// What a pool keeps, reuses and gives back, through both APIs.
#include "check_driver.h"

#include <atomic>
#include <thread>

constexpr size_t kMiB = 1 << 20;
std::atomic<bool> isOpen;

void gate(void *) {
  while (!isOpen)
    std::this_thread::yield();
}

void show(const char *when, cudaMemPool_t pool) {
  printf("%s:", when);
  for (const cudaMemPoolAttr attribute :
       {cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh,
        cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh}) {
    cuuint64_t bytes = 0;
    CHECK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
    printf(" %zu", size_t(bytes / kMiB));
  }
  printf("\n");
}

cudaError_t set(cudaMemPool_t pool, cudaMemPoolAttr attribute, cuuint64_t bytes) {
  return cudaMemPoolSetAttribute(pool, attribute, &bytes);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaStream_t stream, other;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  CUmemPoolProps properties = {};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  CUmemoryPool pool;
  CHECK(cuMemPoolCreate(&pool, &properties));
  const auto allocate = [&](size_t size, cudaStream_t in) {
    CUdeviceptr address;
    CHECK(cuMemAllocFromPoolAsync(&address, size, pool, in));
    return address;
  };

  CUdeviceptr first = allocate(64 * kMiB, stream);
  show("allocated", pool);
  CHECK(cuMemFreeAsync(first, stream));
  show("freed", pool);
  CHECK(cudaStreamSynchronize(stream));
  show("synchronised", pool);

  CHECK(set(pool, cudaMemPoolAttrReleaseThreshold, ~0ULL));
  first = allocate(64 * kMiB, stream);
  CHECK(cuMemFreeAsync(first, stream));
  CHECK(cudaDeviceSynchronize());
  show("kept", pool);
  printf("reused by another stream: %d\n", allocate(64 * kMiB, other) == first);

  CHECK(cudaLaunchHostFunc(other, gate, nullptr));
  CHECK(cuMemFreeAsync(first, other));
  printf("reused in order: %d\n", allocate(64 * kMiB, other) == first);
  CHECK(cuMemFreeAsync(first, other));
  const CUdeviceptr second = allocate(64 * kMiB, stream);
  printf("reused out of order: %d\n", second == first);
  show("two", pool);
  isOpen = true;
  CHECK(cudaDeviceSynchronize());
  CHECK(cuMemPoolTrimTo(pool, 128 * kMiB));
  show("trimmed to all", pool);
  CHECK(cuMemPoolTrimTo(pool, 0));
  show("trimmed", pool);
  SHOW(set(pool, cudaMemPoolAttrReservedMemHigh, 0));
  SHOW(set(pool, cudaMemPoolAttrUsedMemHigh, 0));
  show("marks reset", pool);
  SHOW(set(pool, cudaMemPoolAttrUsedMemHigh, 1));
  SHOW(set(pool, cudaMemPoolAttrReservedMemCurrent, 0));
  SHOW(set(pool, cudaMemPoolAttrUsedMemCurrent, 0));

  CUmemoryPool owner = nullptr;
  SHOW(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, second));
  printf("its pool: %d\n", owner == pool);
  CUmemAccess_flags access;
  SHOW(cuMemPoolGetAccess(&access, pool, &properties.location));
  printf("%d\n", access);
  CHECK(cuMemFreeAsync(second, stream));
  cuuint64_t threshold = 0;
  CHECK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
  CHECK(cudaDeviceSynchronize());
  show("no threshold", pool);

  CUmemoryPool standard, current;
  CHECK(cuDeviceGetDefaultMemPool(&standard, 0));
  CHECK(cuDeviceSetMemPool(0, pool));
  CHECK(cuDeviceGetMemPool(&current, 0));
  printf("current: %d\n", current == pool);
  SHOW(cuMemPoolDestroy(standard));
  SHOW(cuMemPoolDestroy(pool));
  CHECK(cuDeviceGetMemPool(&current, 0));
  printf("default again: %d\n", current == standard);

  int type = -1, ordinal = -1;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void *answers[] = {&type, &ordinal};
  SHOW(cuPointerGetAttributes(2, asked, answers, CUdeviceptr(zeros<int>(1))));
  printf("%d %d\n", type, ordinal);
  SHOW(cuPointerGetAttributes(2, asked, answers, CUdeviceptr(&type)));
  printf("%d %d\n", type, ordinal);
}
