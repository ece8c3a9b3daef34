// flags: -lcuda
// Reserving addresses, mapping memory there, and what may be done with either.
#include "check_driver.h"

#include <sys/wait.h>
#include <unistd.h>

constexpr size_t kUnit = 2 << 20;
const CUmemLocation kDevice = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
CUmemAllocationProp plain;

__global__ void put(int *word, int value) { *word = value; }
__global__ void copyWord(int *to, const int *from) { *to = *from; }

int *at(CUdeviceptr address) { return reinterpret_cast<int *>(address); }

CUresult allow(CUdeviceptr address, size_t size, int flags = 3, int device = 0) {
  const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, device}, CUmemAccess_flags(flags)};
  return cuMemSetAccess(address, size, &access, 1);
}

CUmemGenericAllocationHandle create(size_t size) {
  CUmemGenericAllocationHandle handle;
  CHECK(cuMemCreate(&handle, size, &plain, 0));
  return handle;
}

void mapFresh(CUdeviceptr address, size_t size) {
  const CUmemGenericAllocationHandle handle = create(size);
  CHECK(cuMemMap(address, size, 0, handle, 0));
  CHECK(cuMemRelease(handle));
}

void badArguments() {
  size_t unit = 0;
  SHOW(cuMemGetAllocationGranularity(&unit, &plain, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  printf("%zu\n", unit);
  SHOW(cuMemGetAllocationGranularity(nullptr, &plain, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  SHOW(cuMemGetAllocationGranularity(&unit, nullptr, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CUdeviceptr base;
  SHOW(cuMemAddressReserve(nullptr, kUnit, 0, 0, 0));
  SHOW(cuMemAddressReserve(&base, 0, 0, 0, 0));
  SHOW(cuMemAddressReserve(&base, 100, 0, 0, 0));
  SHOW(cuMemAddressReserve(&base, 4096, 0, 0, 0));
  SHOW(cuMemAddressReserve(&base, kUnit, 3, 0, 0));
  SHOW(cuMemAddressReserve(&base, kUnit, 0, 100, 0));
  SHOW(cuMemAddressReserve(&base, kUnit, 0, 0, 1));
  SHOW(cuMemAddressReserve(&base, size_t(1) << 60, 0, 0, 0));
  SHOW(cuMemAddressReserve(&base, 4 * kUnit, 1 << 30, 0, 0));
  printf("aligned: %d\n", base % (1 << 30) == 0);
  CUmemGenericAllocationHandle handle;
  SHOW(cuMemCreate(nullptr, kUnit, &plain, 0));
  SHOW(cuMemCreate(&handle, 0, &plain, 0));
  SHOW(cuMemCreate(&handle, 4096, &plain, 0));
  SHOW(cuMemCreate(&handle, kUnit, nullptr, 0));
  SHOW(cuMemCreate(&handle, kUnit, &plain, 1));
  SHOW(cuMemCreate(&handle, size_t(1) << 40, &plain, 0));
  CUmemAllocationProp elsewhere = plain, untyped = plain;
  elsewhere.location.id = 9;
  untyped.type = CU_MEM_ALLOCATION_TYPE_INVALID;
  SHOW(cuMemCreate(&handle, kUnit, &elsewhere, 0));
  SHOW(cuMemCreate(&handle, kUnit, &untyped, 0));
  SHOW(cuMemRelease(0));
  handle = create(2 * kUnit);
  SHOW(cuMemMap(base, 2 * kUnit, 0, 0, 0));
  SHOW(cuMemMap(base, 2 * kUnit, 0, handle, 1));
  SHOW(cuMemMap(base, 0, 0, handle, 0));
  SHOW(cuMemMap(base, kUnit, kUnit, handle, 0));
  SHOW(cuMemMap(base, kUnit, 0, handle, 0));
  SHOW(cuMemMap(base, 3 * kUnit, 0, handle, 0));
  SHOW(cuMemMap(base + 4096, 2 * kUnit, 0, handle, 0));
  SHOW(allow(base, kUnit));
  SHOW(cuMemUnmap(base, 2 * kUnit));
  SHOW(cuMemMap(base, 2 * kUnit, 0, handle, 0));
  SHOW(cuMemMap(base + kUnit, 2 * kUnit, 0, handle, 0));
  SHOW(allow(base, kUnit));
  SHOW(allow(base + kUnit, kUnit));
  SHOW(allow(base, 3 * kUnit));
  SHOW(allow(base, 2 * kUnit, 2));
  SHOW(allow(base, 2 * kUnit, 3, 9));
  SHOW(cuMemSetAccess(base, 2 * kUnit, nullptr, 1));
  SHOW(cuMemSetAccess(base, 2 * kUnit, nullptr, 0));
  SHOW(cuMemFree(base));
  SHOW(cuMemUnmap(base, kUnit));
  SHOW(cuMemUnmap(base, 0));
  SHOW(cuMemAddressFree(base, 4 * kUnit));
  SHOW(cuMemUnmap(base, 4 * kUnit));
  SHOW(cuMemUnmap(base, 2 * kUnit));
  SHOW(cuMemAddressFree(base, kUnit));
  SHOW(cuMemAddressFree(base + kUnit, 3 * kUnit));
  SHOW(cuMemAddressFree(base, 4 * kUnit));
  SHOW(cuMemAddressFree(base, 4 * kUnit));
  SHOW(cuMemRelease(handle));
}

void adjacentMappings() {
  CUdeviceptr base;
  CHECK(cuMemAddressReserve(&base, 4 * kUnit, 0, 0, 0));
  mapFresh(base, kUnit);
  mapFresh(base + kUnit, kUnit);
  int words[4] = {1, 2, 3, 4};
  unsigned long long flags = 9;
  SHOW(cuMemGetAccess(&flags, &kDevice, base));
  printf("%llu\n", flags);
  SHOW(cuMemGetAccess(&flags, &kDevice, base + 3 * kUnit));
  SHOW(cuMemcpyHtoD(base, words, sizeof words));
  SHOW(cuMemcpyDtoH(words, base, sizeof words));
  SHOW(allow(base, 2 * kUnit));
  SHOW(cuMemsetD32(base, 7, kUnit / 2));
  SHOW(cuMemcpyHtoD(base + kUnit - 8, words, sizeof words));
  put<<<1, 1>>>(at(base + kUnit + 4), 40);
  int around[6];
  SHOW(cuMemcpyDtoH(around, base + kUnit - 12, sizeof around));
  for (const int word : around)
    printf("%d\n", word);
  SHOW(cuMemcpyHtoD(base + 2 * kUnit - 8, words, sizeof words));
  SHOW(cuMemsetD8(base + 3 * kUnit, 0, 4));

  CUdeviceptr start = 0;
  size_t size = 0;
  SHOW(cuMemGetAddressRange(&start, &size, base + kUnit + 4));
  printf("%llu %zu\n", (start - base) / kUnit, size / kUnit);
  SHOW(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, base + kUnit));
  SHOW(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, base + kUnit));
  printf("%llu %zu\n", (start - base) / kUnit, size / kUnit);
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, at(base)));
  printf("mapped: type %d\n", attributes.type);
  CHECK(cudaPointerGetAttributes(&attributes, at(base + 3 * kUnit)));
  printf("reserved: type %d\n", attributes.type);

  SHOW(allow(base, kUnit, CU_MEM_ACCESS_FLAGS_PROT_READ));
  SHOW(cuMemGetAccess(&flags, &kDevice, base + 8));
  printf("%llu\n", flags);
  copyWord<<<1, 1>>>(at(base + kUnit), at(base));
  printf("%d %d\n", fetch(at(base)), fetch(at(base + kUnit)));
  SHOW(cuMemUnmap(base, 2 * kUnit));
  SHOW(cuMemAddressFree(base, 4 * kUnit));
}

void mappedTwice() {
  CUdeviceptr base;
  CHECK(cuMemAddressReserve(&base, 2 * kUnit, 0, 0, 0));
  const CUmemGenericAllocationHandle handle = create(kUnit);
  CHECK(cuMemMap(base, kUnit, 0, handle, 0));
  CHECK(cuMemMap(base + kUnit, kUnit, 0, handle, 0));
  CHECK(allow(base, 2 * kUnit));
  put<<<1, 1>>>(at(base + 16), 5);
  copyWord<<<1, 1>>>(at(base + 20), at(base + kUnit + 16));
  printf("%d\n", fetch(at(base + kUnit + 20)));

  CHECK(cuMemRelease(handle));
  CUmemGenericAllocationHandle again;
  SHOW(cuMemRetainAllocationHandle(&again, at(base + kUnit + 4)));
  printf("same: %d\n", again == handle);
  CUmemAllocationProp properties = {};
  SHOW(cuMemGetAllocationPropertiesFromHandle(&properties, again));
  printf("%d %d %d\n", properties.type, properties.location.type, properties.location.id);
  CHECK(cuMemUnmap(base, 2 * kUnit));
  SHOW(cuMemRetainAllocationHandle(&again, at(base)));
  CHECK(cuMemMap(base + kUnit, kUnit, 0, handle, 0));
  CHECK(allow(base + kUnit, kUnit));
  printf("kept: %d\n", fetch(at(base + kUnit + 16)));
  CHECK(cuMemRelease(handle));
  CHECK(cuMemUnmap(base + kUnit, kUnit));
  CHECK(cuMemAddressFree(base, 2 * kUnit));
}

/// A vector grows by reserving the addresses that follow its own.
void adjacentReservations() {
  CUdeviceptr first, second, next;
  CHECK(cuMemAddressReserve(&first, 64 * kUnit, 0, 0, 0));
  CHECK(cuMemAddressFree(first, 64 * kUnit));
  CHECK(cuMemAddressReserve(&first, 16 * kUnit, 0, first, 0));
  CHECK(cuMemAddressReserve(&second, 16 * kUnit, 0, first + 16 * kUnit, 0));
  printf("follows: %d\n", second == first + 16 * kUnit);
  CHECK(cuMemAddressReserve(&next, kUnit, 0, first, 0));
  printf("taken: %d\n", next != first);
  mapFresh(second - kUnit, kUnit);
  mapFresh(second, kUnit);
  SHOW(allow(second - kUnit, 2 * kUnit));
  SHOW(cuMemsetD32(second - 8, 3, 4));
  SHOW(cuMemUnmap(second - kUnit, 2 * kUnit));
}

void sharedThroughFile() {
  CUmemAllocationProp shareable = plain;
  constexpr auto kType = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  shareable.requestedHandleTypes = kType;
  CUmemGenericAllocationHandle handles[2];
  CHECK(cuMemCreate(handles, kUnit, &shareable, 0));
  int file = -1;
  SHOW(cuMemExportToShareableHandle(&file, create(kUnit), kType, 0));
  SHOW(cuMemExportToShareableHandle(&file, handles[0], kType, 0));
  SHOW(cuMemImportFromShareableHandle(handles + 1, (void *)intptr_t(file), kType));
  close(file);
  CUdeviceptr base;
  CHECK(cuMemAddressReserve(&base, 2 * kUnit, 0, 0, 0));
  for (int index = 0; index < 2; ++index)
    CHECK(cuMemMap(base + index * kUnit, kUnit, 0, handles[index], 0));
  CHECK(allow(base, 2 * kUnit));
  put<<<1, 1>>>(at(base), 31);
  printf("shared: %d\n", fetch(at(base + kUnit)));
}

void showFault(const char *what, CUdeviceptr address) {
  copyWord<<<1, 1>>>(zeros<int>(1), at(address));
  printf("%s: %s\n", what, cudaGetErrorName(cudaDeviceSynchronize()));
}

/// A fault ends the use of a GPU, so each has a process of its own.
void faultInChild(const char *what, bool isUnmapped) {
  if (fork() != 0)
    return void(wait(nullptr));
  CHECK(cudaFree(nullptr));
  CUdeviceptr base;
  CHECK(cuMemAddressReserve(&base, kUnit, 0, 0, 0));
  mapFresh(base, kUnit);
  if (isUnmapped) {
    CHECK(allow(base, kUnit));
    showFault("mapped", base);
    CHECK(cuMemUnmap(base, kUnit));
  }
  showFault(what, base);
  exit(0);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  plain.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  plain.location = kDevice;
  faultInChild("no access", false);
  faultInChild("unmapped", true);
  CHECK(cudaFree(nullptr));
  badArguments();
  adjacentMappings();
  mappedTwice();
  adjacentReservations();
  sharedThroughFile();

  CUdeviceptr base;
  CHECK(cuMemAddressReserve(&base, kUnit, 0, 0, 0));
  mapFresh(base, kUnit);
  CHECK(allow(base, kUnit));
  put<<<1, 1>>>(at(base), 77);
  CHECK(cudaDeviceReset());
  CHECK(cudaFree(nullptr));
  int word = 0;
  SHOW(cuMemcpyDtoH(&word, base, sizeof word));
  printf("after a reset: %d\n", word);
  SHOW(allow(base, kUnit, CU_MEM_ACCESS_FLAGS_PROT_READ));
  SHOW(cuMemcpyHtoD(base, &word, sizeof word));
  SHOW(cuMemsetD32(base, 1, 1));
  put<<<1, 1>>>(at(base), 1);
  SHOW(cudaDeviceSynchronize());
}
