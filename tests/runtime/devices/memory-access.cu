// Another device reaches a pool's memory, or a mapping, only once it has been given access.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_DEVICES=2 %t 2>%t.errors | FileCheck %s

#include "../programs/check_driver.h"

__global__ void add(int *cell, int term) { *cell += term; }

void tryFromOther(const char *when, int *cell, int term) {
  CHECK(cudaSetDevice(0));
  add<<<1, 1>>>(cell, term);
  printf("%s: %s", when, cudaGetErrorName(cudaDeviceSynchronize()));
  CHECK(cudaDeviceReset());
  CHECK(cudaSetDevice(1));
  printf(", %d\n", fetch(cell));
}

int main() {
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  properties.location = {cudaMemLocationTypeDevice, 1};
  cudaMemPool_t pool;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  CHECK(cudaSetDevice(1));
  int *cell;
  CHECK(cudaMallocFromPoolAsync(&cell, sizeof *cell, pool, nullptr));
  CHECK(cudaMemset(cell, 0, sizeof *cell));
  tryFromOther("pool", cell, 1);
  // CHECK: pool: cudaErrorIllegalAddress, 0
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  CHECK(cudaMemPoolSetAccess(pool, &access, 1));
  tryFromOther("given", cell, 2);
  // CHECK-NEXT: given: cudaSuccess, 2
  access.flags = cudaMemAccessFlagsProtNone;
  CHECK(cudaMemPoolSetAccess(pool, &access, 1));
  tryFromOther("taken", cell, 4);
  // CHECK-NEXT: taken: cudaErrorIllegalAddress, 2

  constexpr size_t kUnit = 2 << 20;
  CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED};
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
  CUmemAccessDesc right = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr base;
  CUmemGenericAllocationHandle handle;
  CHECK(cuMemAddressReserve(&base, kUnit, 0, 0, 0));
  CHECK(cuMemCreate(&handle, kUnit, &kind, 0));
  CHECK(cuMemMap(base, kUnit, 0, handle, 0));
  CHECK(cuMemSetAccess(base, kUnit, &right, 1));
  tryFromOther("mapping", reinterpret_cast<int *>(base), 8);
  // CHECK-NEXT: mapping: cudaErrorIllegalAddress, 0
  right.location.id = 0;
  CHECK(cuMemSetAccess(base, kUnit, &right, 1));
  tryFromOther("given", reinterpret_cast<int *>(base), 16);
  // CHECK-NEXT: given: cudaSuccess, 16
}
