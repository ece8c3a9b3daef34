// A fill spans two mappings, a third shows the first one's memory again, and then all are unmapped.
#include <cuda.h>

constexpr size_t kUnit = 2 << 20;
constexpr size_t kWords = kUnit / sizeof(int);

__global__ void readFilled(int *x) {
  if (x[kWords - 1] + x[kWords] + x[3 * kWords - 1] != 3)
    __trap();
}

__global__ void readUnwritten(int *x) {
  if (x[2 * kWords] == 5) // BUG: uninitialised-read
    x[0] = 1;
}

__global__ void writeUnmapped(int *x) {
  x[0] = 1; // BUG: use-after-free
}

int main() {
  cudaFree(nullptr);
  CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED};
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr base;
  cuMemAddressReserve(&base, 3 * kUnit, 0, 0, 0);
  CUmemGenericAllocationHandle handles[2];
  for (CUmemGenericAllocationHandle &handle : handles)
    cuMemCreate(&handle, kUnit, &kind, 0);
  for (int index = 0; index < 3; ++index)
    cuMemMap(base + index * kUnit, kUnit, 0, handles[index % 2], 0);
  cuMemSetAccess(base, 3 * kUnit, &access, 1);

  cuMemsetD32(base + kUnit - sizeof(int), 1, 2);
  readFilled<<<1, 1>>>(reinterpret_cast<int *>(base));
  readUnwritten<<<1, 1>>>(reinterpret_cast<int *>(base));
  cuMemUnmap(base, 3 * kUnit);
  writeUnmapped<<<1, 1>>>(reinterpret_cast<int *>(base));
  cudaDeviceSynchronize();
}
