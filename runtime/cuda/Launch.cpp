#include "runtime/cuda/Launch.h"

#include "support/Messages.h"

#include <bit>
#include <cstring>

using namespace vx::cuda;

namespace {

constexpr cudaLaunchAttributeID kUnsupportedAttributes[] = {
    cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributeLaunchCompletionEvent,
    cudaLaunchAttributeDeviceUpdatableKernelNode};

/// The keys of the `extra` list, which cuda.h calls CU_LAUNCH_PARAM_.
enum ExtraKey : uintptr_t { kEnd = 0, kBufferPointer = 1, kBufferSize = 2 };

/// Saturates, so that a size too large for a launch stays so.
unsigned narrow(size_t bytes) { return std::min<size_t>(bytes, UINT_MAX); }

bool isWithin(dim3 size, const int (&limits)[3]) {
  return size.x > 0 && size.y > 0 && size.z > 0 && std::cmp_less_equal(size.x, limits[0]) &&
         std::cmp_less_equal(size.y, limits[1]) && std::cmp_less_equal(size.z, limits[2]);
}

uint64_t volume(dim3 size) { return uint64_t{size.x} * size.y * size.z; }

/// A program that keeps to a GPU's limits need not look for errors, so this says what is wrong.
void explainSmallCore(const Context &context, const Function &function, uint64_t threads) {
  constexpr uint64_t kMaxThreadsOfGpu = 1024;
  const cudaDeviceProp &device = context.properties;
  if (std::cmp_greater(threads, device.maxThreadsPerBlock) && threads <= kMaxThreadsOfGpu &&
      isUpstream(context.device))
    vx::reportError("cannot launch kernel '%s': a block has %zu threads, and a core only %d; build "
                    "upstream with -DVX_CFG_NUM_WARPS=%zu",
                    vx::demangle(function.info.name).c_str(), threads, device.maxThreadsPerBlock,
                    std::bit_ceil(threads) / device.warpSize);
}

void checkLimits(const Context &context, const KernelLaunch &launch) {
  const cudaDeviceProp &device = context.properties;
  const Function &function = *launch.function;
  explainSmallCore(context, function, volume(launch.block));
  require(isWithin(launch.grid, device.maxGridSize) &&
              isWithin(launch.block, device.maxThreadsDim) &&
              std::cmp_less_equal(volume(launch.block), device.maxThreadsPerBlock),
          cudaErrorInvalidConfiguration);
  require(volume(launch.block) <= function.info.max_block_threads);
  require(std::cmp_less_equal(launch.sharedBytes, function.maxDynamicSharedBytes));
  if (launch.isCooperative) {
    const uint64_t perCore = residentBlocks(function, volume(launch.block), launch.sharedBytes);
    require(volume(launch.grid) <= perCore * device.multiProcessorCount,
            cudaErrorCooperativeLaunchTooLarge);
  }
}

std::vector<uint8_t> packArguments(const Function &function, void **pointers) {
  std::vector<uint8_t> block(function.info.args_size);
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const auto [offset, size] = function.parameters[index];
    require(pointers && pointers[index]);
    std::memcpy(block.data() + offset, pointers[index], size);
  }
  return block;
}

std::vector<uint8_t> copyPackedArguments(const Function &function, void **extra) {
  const uint8_t *bytes = nullptr;
  size_t size = 0;
  for (; addressOf(extra[0]) != kEnd; extra += 2) {
    require(addressOf(extra[0]) == kBufferPointer || addressOf(extra[0]) == kBufferSize);
    if (addressOf(extra[0]) == kBufferPointer)
      bytes = static_cast<const uint8_t *>(extra[1]);
    else
      size = required(static_cast<const size_t *>(extra[1]));
  }
  require(bytes || size == 0);
  for (const auto &[offset, parameterSize] : function.parameters)
    require(offset + parameterSize <= size);
  std::vector<uint8_t> block(bytes, bytes + size);
  block.resize(std::max<size_t>(size, function.info.args_size));
  return block;
}

void launch(Call &call, const void *func, const CallConfiguration &configuration, void **args,
            bool isCooperative) {
  const auto &[grid, block, sharedBytes, stream] = configuration;
  const cudaKernelNodeParams params{const_cast<void *>(func), grid, block,
                                    narrow(sharedBytes),      args, nullptr};
  submitLaunch(call, stream, params, isCooperative);
}

} // namespace

int vx::cuda::residentBlocks(const Function &function, uint64_t blockThreads, size_t sharedBytes) {
  if (blockThreads > function.info.max_block_threads ||
      std::cmp_greater(sharedBytes, function.maxDynamicSharedBytes))
    return 0;
  uint32_t blocks = 0;
  check(vx_kernel_get_occupancy(function.kernel.get(), blockThreads, sharedBytes, &blocks));
  return static_cast<int>(blocks);
}

bool vx::cuda::asksForCooperation(const cudaLaunchAttribute *attributes, unsigned count) {
  require(attributes || count == 0);
  bool isCooperative = false;
  for (const auto &[id, padding, value] : std::span(attributes, count)) {
    requireUpTo(id, cudaLaunchAttributeNvlinkUtilCentricScheduling);
    if (id == cudaLaunchAttributeCooperative)
      isCooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeClusterDimension)
      require(volume({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z}) <= 1,
              cudaErrorInvalidClusterSize);
    require(std::ranges::count(kUnsupportedAttributes, id) == 0, cudaErrorNotSupported);
  }
  return isCooperative;
}

KernelLaunch vx::cuda::makeLaunch(Context &context, const cudaKernelNodeParams &params,
                                  bool isCooperative) {
  requireCurrentDevice(context);
  KernelLaunch launch{context.programs.function(params.func),
                      params.func,
                      params.gridDim,
                      params.blockDim,
                      params.sharedMemBytes,
                      isCooperative};
  checkLimits(context, launch);
  require(!params.kernelParams || !params.extra);
  launch.arguments = params.extra ? copyPackedArguments(*launch.function, params.extra)
                                  : packArguments(*launch.function, params.kernelParams);
  return launch;
}

void vx::cuda::makeCooperative(Context &context, KernelLaunch &launch, bool isCooperative) {
  KernelLaunch changed = launch;
  changed.isCooperative = isCooperative;
  checkLimits(context, changed);
  launch.isCooperative = isCooperative;
}

void vx::cuda::submitLaunch(Call &call, cudaStream_t stream, const cudaKernelNodeParams &params,
                            bool isCooperative) {
  refreshTextureReferences(call);
  Stream &target = call.stream(stream);
  try {
    call.submit(target, makeLaunch(call.context, params, isCooperative));
  } catch (const Error &error) {
    if (target.capture)
      target.capture->fail(error.code);
    throw;
  }
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream) {
  return api(
      [&](Call &call) { launch(call, func, {gridDim, blockDim, sharedMem, stream}, args, false); });
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
  return api(
      [&](Call &call) { launch(call, func, {gridDim, blockDim, sharedMem, stream}, args, true); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
  return api([&](Call &call) {
    const auto &[grid, block, sharedBytes, stream, attributes, attributeCount] = required(config);
    launch(call, func, {grid, block, sharedBytes, stream}, args,
           asksForCooperation(attributes, attributeCount));
  });
}
