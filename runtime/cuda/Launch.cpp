// Launching kernels, and asking about them.

#include "runtime/cuda/Launch.h"

#include "support/Messages.h"

#include <bit>
#include <cstring>

using namespace vx::cuda;

namespace {

/// Every Vortex thread has this many integer registers, whatever it runs.
constexpr int kRegisters = 32;

/// The keys of the `extra` list, which cuda.h calls CU_LAUNCH_PARAM_.
enum ExtraKey : uintptr_t { kEnd = 0, kBufferPointer = 1, kBufferSize = 2 };

/// Saturates, so that a size too large for a launch stays so.
unsigned narrow(size_t bytes) { return std::min<size_t>(bytes, UINT_MAX); }

bool isWithin(dim3 size, const int (&limits)[3]) {
  return size.x > 0 && size.y > 0 && size.z > 0 && std::cmp_less_equal(size.x, limits[0]) &&
         std::cmp_less_equal(size.y, limits[1]) && std::cmp_less_equal(size.z, limits[2]);
}

uint64_t volume(dim3 size) { return uint64_t{size.x} * size.y * size.z; }

int residentBlocks(const Function &function, uint64_t blockThreads, size_t sharedBytes) {
  if (blockThreads > function.info.max_block_threads ||
      std::cmp_greater(sharedBytes, function.maxDynamicSharedBytes))
    return 0;
  uint32_t blocks = 0;
  check(vx_kernel_get_occupancy(function.kernel.get(), blockThreads, sharedBytes, &blocks));
  return static_cast<int>(blocks);
}

// A program that keeps to a GPU's limits need not look for errors, so these two say what is wrong.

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

void explainSmallSharedMemory(const Context &context, const Function &function, size_t bytes) {
  const cudaDeviceProp &device = context.properties;
  const size_t needed = bytes + device.reservedSharedMemPerBlock;
  if (needed > device.sharedMemPerMultiprocessor && isUpstream(context.device))
    vx::reportError("kernel '%s' asks for %zu bytes of shared memory, and a block can have %zu; "
                    "build upstream with -DVX_CFG_LMEM_LOG_SIZE=%d",
                    vx::demangle(function.info.name).c_str(), bytes, device.sharedMemPerBlockOptin,
                    static_cast<int>(std::bit_width(needed - 1)));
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

/// Of a launch's attributes, only this one can change what the kernel does.
bool asksForCooperation(std::span<const cudaLaunchAttribute> attributes) {
  bool isCooperative = false;
  for (const auto &[id, padding, value] : attributes) {
    if (id == cudaLaunchAttributeCooperative)
      isCooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeClusterDimension)
      require(volume({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z}) <= 1,
              cudaErrorInvalidClusterSize);
    require(id != cudaLaunchAttributeProgrammaticEvent, cudaErrorNotSupported);
  }
  return isCooperative;
}

Function &functionOf(Call &call, const void *func) { return *call.context.programs.function(func); }

} // namespace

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
    require(attributes || attributeCount == 0);
    launch(call, func, {grid, block, sharedBytes, stream}, args,
           asksForCooperation({attributes, attributeCount}));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func) {
  return api([&](Call &call) {
    const Function &function = functionOf(call, func);
    const cudaDeviceProp &device = call.context.properties;
    uint32_t architecture = 0;
    uint32_t constantBytes = 0;
    check(vx_kernel_get_architecture(function.kernel.get(), &architecture));
    check(vx_kernel_get_constant_size(function.kernel.get(), &constantBytes));
    required(attributes) = {};
    attributes->sharedSizeBytes = function.info.declared_lmem_size;
    attributes->localSizeBytes = function.info.stack_size;
    attributes->maxThreadsPerBlock =
        std::min<int>(function.info.max_block_threads, device.maxThreadsPerBlock);
    attributes->numRegs = kRegisters;
    attributes->binaryVersion = device.major * 10 + device.minor;
    // CUB picks the host's half of an algorithm by this, and the kernel's by __CUDA_ARCH__.
    attributes->ptxVersion = architecture != 0 ? architecture : attributes->binaryVersion;
    attributes->constSizeBytes = constantBytes;
    attributes->maxDynamicSharedSizeBytes = function.maxDynamicSharedBytes;
    attributes->preferredShmemCarveout = function.preferredCarveout;
  });
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value) {
  return api([&](Call &call) {
    Function &function = functionOf(call, func);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const size_t total = size_t{function.info.declared_lmem_size} + value;
      require(value >= 0);
      explainSmallSharedMemory(call.context, function, total);
      require(total <= call.context.properties.sharedMemPerBlockOptin);
      check(vx_kernel_set_child_lmem_limit(function.kernel.get(), value));
      function.maxDynamicSharedBytes = value;
      return;
    }
    require(attr == cudaFuncAttributePreferredSharedMemoryCarveout);
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    function.preferredCarveout = value;
  });
}

// Shared memory takes nothing from the cache, so these preferences have only to be valid.

cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache cacheConfig) {
  return api([&](Call &call) {
    functionOf(call, func);
    requireUpTo(cacheConfig, cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, cudaSharedMemConfig config) {
  return api([&](Call &call) {
    functionOf(call, func);
    requireUpTo(config, cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaFuncGetName(const char **name, const void *func) {
  return api([&](Call &call) { required(name) = functionOf(call, func).info.name; });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *func) {
  return api([&](Call &call) { required(function) = &functionOf(call, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
  return api([&](Call &call) {
    require(blockSize > 0);
    requireOnly(flags, cudaOccupancyDisableCachingOverride);
    required(numBlocks) = residentBlocks(functionOf(call, func), blockSize, dynamicSMemSize);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize, const void *func,
                                                      int numBlocks, int blockSize) {
  return api([&](Call &call) {
    const Function &function = functionOf(call, func);
    require(numBlocks > 0 && blockSize > 0 && residentBlocks(function, blockSize, 0) >= numBlocks);
    // Bisects, since only libvortex knows how shared memory is rounded.
    size_t fits = 0;
    size_t tooMuch = function.maxDynamicSharedBytes + 1;
    while (tooMuch - fits > 1) {
      const size_t middle = (fits + tooMuch) / 2;
      (residentBlocks(function, blockSize, middle) >= numBlocks ? fits : tooMuch) = middle;
    }
    required(dynamicSmemSize) = fits;
  });
}
