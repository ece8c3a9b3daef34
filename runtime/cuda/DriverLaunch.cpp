// The driver API's modules, kernels, streams and events.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Launch.h"

#include <vxcc/api_occupancy.h>

#include <unistd.h>

using namespace vx::cuda;

namespace {

/// Nothing is compiled, so there is nothing to log.
void clearLogs(std::span<const CUjit_option> options, void **values) {
  for (const auto &[buffer, size] :
       {std::pair(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES),
        std::pair(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)}) {
    const size_t bufferIndex = std::ranges::find(options, buffer) - options.begin();
    const size_t sizeIndex = std::ranges::find(options, size) - options.begin();
    if (std::max(bufferIndex, sizeIndex) < options.size() &&
        std::exchange(values[sizeIndex], nullptr))
      reportIfAsked(static_cast<char *>(values[bufferIndex]), '\0');
  }
}

int attributeOf(const cudaFuncAttributes &function, int attribute) {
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

} // namespace

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  return driverCall([&](Call &call) {
    require(module && path);
    require(access(path, F_OK) == 0, cudaErrorFileNotFound);
    *module = &call.context.programs.loadFile(path);
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions,
                            CUjit_option *options, void **optionValues) {
  return driverCall([&](Call &call) {
    require(module && image && (numOptions == 0 || (options && optionValues)));
    clearLogs({options, numOptions}, optionValues);
    *module = &call.context.programs.loadImage(image);
  });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleUnload(CUmodule module) {
  return driverCall([&](Call &call) { call.context.programs.unload(module); });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return driverCall([&](Call &call) {
    require(function && name);
    *function = call.context.programs.findFunction(module, name).get();
    require(*function != nullptr, cudaErrorSymbolNotFound);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  return driverCall([&](Call &call) {
    require(name != nullptr);
    const Variable variable = call.context.programs.findVariable(module, name);
    require(variable.address != nullptr, cudaErrorSymbolNotFound);
    reportIfAsked(address, addressOf(variable.address));
    reportIfAsked(bytes, variable.size);
  });
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return driverApi([&] {
    cudaFuncAttributes attributes{};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, function);
    required(value) = attributeOf(attributes, numberOf(attribute));
    return error;
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return forward(cudaFuncSetAttribute, function, convertEnum<cudaFuncAttribute>(attribute), value);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return forward(cudaFuncSetCacheConfig, function, convertEnum<cudaFuncCache>(config));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction function,
                                                     int blockSize, size_t dynamicSMemSize) {
  return driverApi([&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, function, blockSize,
                                                         dynamicSMemSize);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesOf, size_t dynamicSMemSize,
                                          int blockSizeLimit) {
  const auto sharedBytes = [&](int threads) {
    return sharedBytesOf ? sharedBytesOf(threads) : dynamicSMemSize;
  };
  return driverApi([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(minGridSize, blockSize, function,
                                                          sharedBytes, blockSizeLimit);
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY,
                        unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                        unsigned blockDimZ, unsigned sharedMemBytes, CUstream stream,
                        void **kernelParams, void **extra) {
  const cudaKernelNodeParams params{function,
                                    {gridDimX, gridDimY, gridDimZ},
                                    {blockDimX, blockDimY, blockDimZ},
                                    sharedMemBytes,
                                    kernelParams,
                                    extra};
  return driverCall([&](Call &call) { submitLaunch(call, stream, params, false); });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY,
                                   unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                                   unsigned blockDimZ, unsigned sharedMemBytes, CUstream stream,
                                   void **kernelParams) {
  return forward(cudaLaunchCooperativeKernel, function, dim3(gridDimX, gridDimY, gridDimZ),
                 dim3(blockDimX, blockDimY, blockDimZ), kernelParams, sharedMemBytes, stream);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return forward(cudaStreamCreateWithFlags, stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  return forward(cudaStreamCreateWithPriority, stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) { return forward(cudaStreamDestroy, stream); }

CUresult cuStreamSynchronize(CUstream stream) { return forward(cudaStreamSynchronize, stream); }

CUresult cuStreamQuery(CUstream stream) { return forward(cudaStreamQuery, stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return forward(cudaStreamWaitEvent, stream, event, flags);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData) {
  return forward(cudaLaunchHostFunc, stream, function, userData);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
  return driverApi([&] { return cudaStreamGetFlags(stream, flags); }, Needs::Initialization);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
  return driverApi([&] { return cudaStreamGetPriority(stream, priority); }, Needs::Initialization);
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
  return driverApi([&] { return cudaStreamGetId(stream, id); }, Needs::Initialization);
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
  return driverApi([&] { return cudaStreamGetDevice(stream, device); }, Needs::Initialization);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  const auto query = [&](Call &call) {
    call.stream(stream);
    required(context) = call.context.handle;
  };
  return driverCall(query, Needs::Initialization);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return forward(cudaEventCreateWithFlags, event, flags);
}

CUresult cuEventDestroy(CUevent event) { return forward(cudaEventDestroy, event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return forward(cudaEventRecord, event, stream);
}

CUresult cuEventSynchronize(CUevent event) { return forward(cudaEventSynchronize, event); }

CUresult cuEventQuery(CUevent event) { return forward(cudaEventQuery, event); }

CUresult cuEventElapsedTime(float *ms, CUevent start, CUevent end) {
  return forward(cudaEventElapsedTime, ms, start, end);
}
