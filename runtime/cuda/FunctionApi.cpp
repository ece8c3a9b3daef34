// Asking about kernels and setting their attributes, in both APIs.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Launch.h"
#include "support/Messages.h"

#include <vxcc/api_occupancy.h>

#include <bit>

using namespace vx::cuda;

namespace {

/// Every Vortex thread has this many integer registers, whatever it runs.
constexpr int kRegisters = 32;

Function &functionOf(Call &call, const void *func) { return *call.context.programs.function(func); }

cudaFuncAttributes attributesOf(Context &context, const void *func) {
  const Function &function = *context.programs.function(func);
  const cudaDeviceProp &device = context.properties;
  uint32_t architecture = 0;
  uint32_t constantBytes = 0;
  check(vx_kernel_get_architecture(function.kernel.get(), &architecture));
  check(vx_kernel_get_constant_size(function.kernel.get(), &constantBytes));
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = function.info.declared_lmem_size;
  attributes.localSizeBytes = function.info.stack_size;
  attributes.maxThreadsPerBlock =
      std::min<int>(function.info.max_block_threads, device.maxThreadsPerBlock);
  attributes.numRegs = kRegisters;
  attributes.binaryVersion = device.major * 10 + device.minor;
  // CUB picks the host's half of an algorithm by this, and the kernel's by __CUDA_ARCH__.
  attributes.ptxVersion = architecture != 0 ? architecture : attributes.binaryVersion;
  attributes.constSizeBytes = constantBytes;
  attributes.maxDynamicSharedSizeBytes = function.maxDynamicSharedBytes;
  attributes.preferredShmemCarveout = function.preferredCarveout;
  return attributes;
}

int attributeOf(Context &context, const void *func, int attribute) {
  const cudaFuncAttributes function = attributesOf(context, func);
  // These describe clusters.
  if (attribute >= CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET && attribute < CU_FUNC_ATTRIBUTE_MAX)
    return 0;
  const std::pair<int, size_t> attributes[] = {
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function.maxThreadsPerBlock},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function.sharedSizeBytes},
      {CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, function.constSizeBytes},
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function.localSizeBytes},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, function.numRegs},
      {CU_FUNC_ATTRIBUTE_PTX_VERSION, function.ptxVersion},
      {CU_FUNC_ATTRIBUTE_BINARY_VERSION, function.binaryVersion},
      {CU_FUNC_ATTRIBUTE_CACHE_MODE_CA, function.cacheModeCA},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function.maxDynamicSharedSizeBytes},
      {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, function.preferredShmemCarveout}};
  return static_cast<int>(lookUp(attributes, attribute));
}

/// A program that keeps to a GPU's limits need not look for errors, so this says what is wrong.
void explainSmallSharedMemory(const Context &context, const Function &function, size_t bytes) {
  const cudaDeviceProp &device = context.properties;
  const size_t needed = bytes + device.reservedSharedMemPerBlock;
  if (needed > device.sharedMemPerMultiprocessor && isUpstream(context.device))
    vx::reportError("kernel '%s' asks for %zu bytes of shared memory, and a block can have %zu; "
                    "build upstream with -DVX_CFG_LMEM_LOG_SIZE=%d",
                    vx::demangle(function.info.name).c_str(), bytes, device.sharedMemPerBlockOptin,
                    static_cast<int>(std::bit_width(needed - 1)));
}

void setAttribute(Context &context, const void *func, int attribute, int value) {
  Function &function = *context.programs.function(func);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    const size_t total = size_t{function.info.declared_lmem_size} + value;
    require(value >= 0);
    explainSmallSharedMemory(context, function, total);
    require(total <= context.properties.sharedMemPerBlockOptin);
    check(vx_kernel_set_child_lmem_limit(function.kernel.get(), value));
    function.maxDynamicSharedBytes = value;
    return;
  }
  require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout);
  require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
  function.preferredCarveout = value;
}

} // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func) {
  return api([&](Call &call) { required(attributes) = attributesOf(call.context, func); });
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value) {
  return api([&](Call &call) { setAttribute(call.context, func, numberOf(attr), value); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value,
                                            int device) {
  return api([&](Call &call) {
    require(kernel != nullptr, cudaErrorInvalidResourceHandle);
    setAttribute(call.contextOn(device), kernel, numberOf(attr), value);
  });
}

cudaError_t cudaFuncGetParamInfo(const void *func, size_t index, size_t *offset, size_t *size) {
  return api([&](Call &call) {
    const std::vector<Function::Parameter> &parameters = functionOf(call, func).parameters;
    require(index < parameters.size());
    required(offset) = parameters[index].offset;
    reportIfAsked(size, parameters[index].size);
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

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return driverCall([&](Call &call) {
    required(value) = attributeOf(call.context, function, numberOf(attribute));
  });
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  const auto query = [&](Call &call) {
    required(value) = attributeOf(call.contextOn(device), kernel, numberOf(attribute));
  };
  return driverCall(query, Needs::Initialization);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return forward(cudaFuncSetAttribute, function, attribute, value);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  return forwardWithoutContext(cudaKernelSetAttributeForDevice, kernel, attribute, value, device);
}

// Only cuLaunchGrid, which is refused, would use the shape. PyCUDA sets it before every launch.
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return driverCall([&](Call &call) {
    call.context.programs.function(function);
    require(x > 0 && y > 0 && z > 0);
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return forward(cudaFuncSetCacheConfig, function, config);
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
  const auto set = [&](Call &call) {
    call.contextOn(device).programs.function(kernel);
    requireUpTo(config, CU_FUNC_CACHE_PREFER_EQUAL);
  };
  return driverCall(set, Needs::Initialization);
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  return forward(cudaFuncSetSharedMemConfig, function, config);
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
  return function ? forward(cudaFuncGetName, name, function) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuKernelGetName(const char **name, CUkernel kernel) {
  return kernel ? forwardWithoutContext(cudaFuncGetName, name, kernel) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
  return function ? forward(cudaFuncGetParamInfo, function, index, offset, size)
                  : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size) {
  return kernel ? forwardWithoutContext(cudaFuncGetParamInfo, kernel, index, offset, size)
                : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  return forward(cudaGetFuncBySymbol, function, kernel);
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
  return driverCall(
      [&](Call &call) { required(module) = functionOf(call, &required(function)).module; });
}

// A module loads whole.
CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function) {
  return driverCall([&](Call &call) {
    functionOf(call, function);
    required(state) = CU_FUNCTION_LOADING_STATE_LOADED;
  });
}

CUresult cuFuncLoad(CUfunction function) {
  return driverCall([&](Call &call) { functionOf(call, function); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, CUfunction function,
                                                              int blockSize, size_t dynamicSMemSize,
                                                              unsigned flags) {
  return driverApi([&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, function, blockSize,
                                                                  dynamicSMemSize, flags);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction function,
                                                     int blockSize, size_t dynamicSMemSize) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, function, blockSize, dynamicSMemSize, CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize sharedBytesOf,
                                                   size_t dynamicSMemSize, int blockSizeLimit,
                                                   unsigned flags) {
  const auto sharedBytes = [&](int threads) {
    return sharedBytesOf ? sharedBytesOf(threads) : dynamicSMemSize;
  };
  return driverApi([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        minGridSize, blockSize, function, sharedBytes, blockSizeLimit, flags);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesOf, size_t dynamicSMemSize,
                                          int blockSizeLimit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, sharedBytesOf,
                                                   dynamicSMemSize, blockSizeLimit,
                                                   CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize, CUfunction function,
                                                 int numBlocks, int blockSize) {
  return driverApi([&] {
    return cudaOccupancyAvailableDynamicSMemPerBlock(dynamicSmemSize, function, numBlocks,
                                                     blockSize);
  });
}
