// Launching from a kernel, which only adds a record to the grid's isa::LaunchList.

#include "runtime/device/Launch.h"
#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

constexpr uint32_t kMaxGrid[] = {INT_MAX, 65535, 65535};
constexpr uint32_t kMaxBlock[] = {1024, 1024, 64};

/// A size of 0 wraps, and so fails too.
VX_INLINE bool isWithin(dim3 size, const uint32_t (&limits)[3]) {
  return size.x - 1 < limits[0] && size.y - 1 < limits[1] && size.z - 1 < limits[2];
}

void *refuse(cudaError_t error) {
  fail(error);
  return nullptr;
}

/// Whether the limit on pending launches lets this one in.
bool admit(isa::LaunchList &list, bool isTail, bool sharesPlace) {
  if (sharesPlace)
    return __atomic_fetch_add(&list.sharers, 1, __ATOMIC_RELAXED) < isa::kMostLaunches;
  if (__atomic_fetch_add(&list.attempts, 1, __ATOMIC_RELAXED) >= list.allowed)
    return false;
  if (!isTail && list.device.pendingLimit >= isa::kDefaultPendingLaunches)
    writeThreadState(list, {readThreadState(list).error, /*hasPlace=*/1});
  return true;
}

isa::LaunchRecord &recordOf(void *parameterBuffer) {
  return static_cast<isa::LaunchRecord *>(parameterBuffer)[-1];
}

} // namespace

const isa::KernelFacts *vx::device::findKernel(const void *func) {
  const isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return nullptr;
  const auto address = reinterpret_cast<uint64_t>(func);
  const auto *first = reinterpret_cast<const isa::KernelFacts *>(list->kernels);
  for (uint64_t count = list->kernelCount; count > 1; count -= count / 2)
    if (first[count / 2].address <= address)
      first += count / 2;
  return first->address == address ? first : nullptr;
}

extern "C" {

// The loader looks for this function by its name, so it must stay one.
[[gnu::noinline]] isa::LaunchList *__vx_launch_list() {
  return reinterpret_cast<isa::LaunchList *>(thisLaunch().launchList);
}

// As in CUDA, every buffer is aligned to 64 bytes.
[[gnu::noinline]] void *__vx_cudaGetParameterBuffer(size_t, size_t size) {
  isa::LaunchList *list = __vx_launch_list();
  if (!list)
    return nullptr;
  // A launch that is sure to be refused takes no room.
  if (__atomic_load_n(&list->attempts, __ATOMIC_RELAXED) >= list->allowed &&
      !readThreadState(*list).hasPlace)
    return refuse(cudaErrorLaunchPendingCountExceeded);
  if (size > list->capacity)
    return refuse(cudaErrorLaunchOutOfResources);

  const uint64_t bytes = sizeof(isa::LaunchRecord) + alignUp(size, alignof(isa::LaunchRecord));
  const uint64_t offset = __atomic_fetch_add(&list->used, bytes, __ATOMIC_RELAXED);
  if (offset + bytes > list->capacity)
    return refuse(cudaErrorLaunchOutOfResources);
  auto *record = reinterpret_cast<isa::LaunchRecord *>(reinterpret_cast<char *>(list + 1) + offset);
  record->argumentBytes = size;
  return record + 1;
}

[[gnu::noinline]] cudaError_t __vx_cudaLaunchDevice(void *func, void *parameterBuffer, dim3 gridDim,
                                                    dim3 blockDim, unsigned sharedMem,
                                                    cudaStream_t stream) {
  const isa::KernelFacts *kernel = findKernel(func);
  if (!kernel)
    return fail(cudaErrorInvalidDeviceFunction);
  if (!isWithin(gridDim, kMaxGrid) || !isWithin(blockDim, kMaxBlock) ||
      blockDim.x * blockDim.y * blockDim.z > kernel->maxBlockThreads ||
      sharedMem > kernel->maxDynamicSharedBytes)
    return fail(cudaErrorInvalidConfiguration);
  if (!isStream(stream) || (!parameterBuffer && kernel->argumentBytes != 0))
    return fail(cudaErrorInvalidValue);

  if (!parameterBuffer)
    parameterBuffer = __vx_cudaGetParameterBuffer(1, 0);
  if (!parameterBuffer)
    return __vx_cudaPeekAtLastError();
  isa::LaunchList &list = *__vx_launch_list();
  const bool isTail = stream == cudaStreamTailLaunch;
  const bool sharesPlace = !isTail && readThreadState(list).hasPlace;
  if (!admit(list, isTail, sharesPlace))
    return fail(cudaErrorLaunchPendingCountExceeded);

  isa::LaunchRecord &record = recordOf(parameterBuffer);
  record = {.previous = __atomic_exchange_n(&list.last, reinterpret_cast<uint64_t>(&record),
                                            __ATOMIC_RELAXED),
            .kernel = kernel->address,
            .grid = {gridDim.x, gridDim.y, gridDim.z},
            .block = {blockDim.x, blockDim.y, blockDim.z},
            .sharedBytes = sharedMem,
            .isTail = isTail,
            .argumentBytes = record.argumentBytes,
            .sharesPlace = sharesPlace};
  return cudaSuccess;
}

// The record keeps the configuration until the launch, which checks it.
void *__vx_cudaGetParameterBufferV2(void *func, dim3 gridDim, dim3 blockDim, unsigned sharedMem) {
  const isa::KernelFacts *kernel = findKernel(func);
  const uint32_t argumentBytes = kernel ? kernel->argumentBytes : 0;
  void *buffer = __vx_cudaGetParameterBuffer(1, argumentBytes);
  if (buffer)
    recordOf(buffer) = {.previous = 0,
                        .kernel = reinterpret_cast<uint64_t>(func),
                        .grid = {gridDim.x, gridDim.y, gridDim.z},
                        .block = {blockDim.x, blockDim.y, blockDim.z},
                        .sharedBytes = sharedMem,
                        .isTail = false,
                        .argumentBytes = argumentBytes,
                        .sharesPlace = false};
  return buffer;
}

cudaError_t __vx_cudaLaunchDeviceV2(void *parameterBuffer, cudaStream_t stream) {
  if (!parameterBuffer)
    return fail(cudaErrorInvalidValue);
  const isa::LaunchRecord &record = recordOf(parameterBuffer);
  return __vx_cudaLaunchDevice(reinterpret_cast<void *>(record.kernel), parameterBuffer,
                               dim3(record.grid[0], record.grid[1], record.grid[2]),
                               dim3(record.block[0], record.block[1], record.block[2]),
                               record.sharedBytes, stream);
}
}
