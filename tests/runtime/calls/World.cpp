#include "World.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

cudaGraph_t World::cloneWith(cudaGraphNode_t) {
  cudaGraph_t clone = nullptr;
  cudaGraphClone(&clone, graph());
  return clone;
}

cudaGraph_t World::graphHolding(cudaUserObject_t object) {
  cudaGraphRetainUserObject(graph(), object, 1, 0);
  return graph();
}

cudaStream_t World::capturingStream() {
  cudaStreamCaptureStatus status{};
  cudaStreamIsCapturing(streamToCapture(), &status);
  if (status == cudaStreamCaptureStatusNone)
    cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal);
  return stream();
}

int World::endCapture() {
  cudaGraph_t captured = nullptr;
  return mayCapture ? cudaStreamEndCapture(stream(), &captured) : cudaSuccess;
}

CUcontext World::currentContext() {
  CUcontext current = nullptr;
  cuCtxGetCurrent(&current);
  staleForms[uint64_t(current)] = [](World &w) { return w.staleFormOf(uint64_t(w.context()))(w); };
  return current;
}

CUdevice World::retainedDevice() {
  CUcontext primary = nullptr;
  cuDevicePrimaryCtxRetain(&primary, 0);
  return 0;
}

void *World::pageable() { return std::aligned_alloc(kBytes, kBytes); }

void *World::registered() {
  void *memory = pageable();
  cudaHostRegister(memory, kBytes, 0);
  return memory;
}

void *World::image() {
  std::ifstream file(kModule, std::ios::binary);
  return one(std::string(std::istreambuf_iterator<char>(file), {}))->data();
}

int World::poolDescriptor() {
  int descriptor = -1;
  cudaMemPoolExportToShareableHandle(&descriptor, pool(), cudaMemHandleTypePosixFileDescriptor, 0);
  return descriptor;
}

int World::physicalDescriptor() {
  int descriptor = -1;
  cuMemExportToShareableHandle(&descriptor, physical(), CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                               0);
  return descriptor;
}

cudaResourceDesc *World::resource() {
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array();
  return one(resource);
}

cudaKernelNodeParams *World::launch() {
  return one(cudaKernelNodeParams{const_cast<void *>(workStub()), 1, 1, 0, arguments});
}

cudaMemcpy3DParms *World::box() {
  return one(cudaMemcpy3DParms{.srcPtr = pitched(otherDevice()),
                               .dstPtr = pitched(device()),
                               .extent = {4, 1, 1},
                               .kind = kAnyWay});
}

cudaMemcpy3DPeerParms *World::peerBox() {
  return one(cudaMemcpy3DPeerParms{
      .srcPtr = pitched(otherDevice()), .dstPtr = pitched(device()), .extent = {4, 1, 1}});
}

cudaMemcpy3DBatchOp *World::batchBox() {
  cudaMemcpy3DBatchOp box{.extent = {4, 1, 1}, .srcAccessOrder = cudaMemcpySrcAccessOrderStream};
  box.src.type = box.dst.type = cudaMemcpyOperandTypePointer;
  box.src.op.ptr.ptr = otherDevice();
  box.dst.op.ptr.ptr = device();
  return one(box);
}

cudaGraphNodeParams *World::hostNodeParams() {
  cudaGraphNodeParams params{cudaGraphNodeTypeHost};
  params.host = {doNothing, host};
  return one(params);
}

CUDA_BATCH_MEM_OP_NODE_PARAMS *World::batch() {
  CUstreamBatchMemOpParams write{CU_STREAM_MEM_OP_WRITE_VALUE_32};
  write.writeValue.address = CUdeviceptr(device());
  return one(CUDA_BATCH_MEM_OP_NODE_PARAMS{currentContext(), 1, one(write), 0});
}
