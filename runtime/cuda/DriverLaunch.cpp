// The driver API's launches, streams and events.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Launch.h"

using namespace vx::cuda;

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **kernelParams,
                          void **extra) {
  return driverCall([&](Call &call) {
    const CUlaunchConfig &shape = required(config);
    const cudaKernelNodeParams params{function,
                                      {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
                                      {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
                                      shape.sharedMemBytes,
                                      kernelParams,
                                      extra};
    submitLaunch(
        call, shape.hStream, params,
        asksForCooperation(alike<const cudaLaunchAttribute *>(shape.attrs), shape.numAttrs));
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY,
                        unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                        unsigned blockDimZ, unsigned sharedMemBytes, CUstream stream,
                        void **kernelParams, void **extra) {
  const CUlaunchConfig config{gridDimX,  gridDimY,       gridDimZ, blockDimX, blockDimY,
                              blockDimZ, sharedMemBytes, stream,   nullptr,   0};
  return cuLaunchKernelEx(&config, function, kernelParams, extra);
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
  return forwardWithoutContext(cudaStreamGetFlags, stream, flags);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
  return forwardWithoutContext(cudaStreamGetPriority, stream, priority);
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
  return forwardWithoutContext(cudaStreamGetId, stream, id);
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
  return forwardWithoutContext(cudaStreamGetDevice, stream, device);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  const auto query = [&](Call &call) {
    call.stream(stream);
    required(context) = call.context.handle;
  };
  return driverCall(query, Needs::Initialization);
}

// There are no green contexts.
CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green) {
  CUcontext unwanted = nullptr;
  reportIfAsked(green, nullptr);
  return cuStreamGetCtx(stream, context ? context : &unwanted);
}

CUresult cuStreamGetGreenCtx(CUstream stream, CUgreenCtx *green) {
  return green ? cuStreamGetCtx_v2(stream, nullptr, green) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *value) {
  return forward(cudaStreamGetAttribute, stream, attribute, value);
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
  return forward(cudaStreamSetAttribute, stream, attribute, value);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                             unsigned flags) {
  return forward(cudaStreamAddCallback, stream, callback, userData, flags);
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
  return ms ? forward(cudaEventElapsedTime, ms, start, end) : CUDA_ERROR_INVALID_HANDLE;
}
