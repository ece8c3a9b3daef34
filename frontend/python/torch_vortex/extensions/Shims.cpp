// The CUDA half of PyTorch's stable C interface, which is linked into the extensions that call it.

#define USE_CUDA
#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/csrc/inductor/aoti_torch/c/shim.h>
#include <torch/csrc/stable/c/shim.h>

#include <cstring>
#include <iostream>

namespace {

using namespace c10::cuda;

/// The interface has only a status, so the reason goes to standard error.
template <class Action> AOTITorchError report(Action action) noexcept {
  try {
    action();
    return AOTI_TORCH_SUCCESS;
  } catch (const c10::Error &error) {
    std::cerr << error.what_without_backtrace() << '\n';
    return AOTI_TORCH_FAILURE;
  }
}

c10::DeviceIndex narrow(int32_t index) { return static_cast<c10::DeviceIndex>(index); }

CUDAStream streamOf(void *handle, int32_t index) {
  return getStreamFromExternal(static_cast<cudaStream_t>(handle), narrow(index));
}

} // namespace

AOTITorchError aoti_torch_create_cuda_guard(int32_t index, CUDAGuardHandle *guard) {
  return report([&] { *guard = reinterpret_cast<CUDAGuardHandle>(new CUDAGuard(narrow(index))); });
}

AOTITorchError aoti_torch_cuda_guard_set_index(CUDAGuardHandle guard, int32_t index) {
  return report([&] { reinterpret_cast<CUDAGuard *>(guard)->set_index(narrow(index)); });
}

AOTITorchError aoti_torch_delete_cuda_guard(CUDAGuardHandle guard) {
  return report([&] { delete reinterpret_cast<CUDAGuard *>(guard); });
}

AOTITorchError aoti_torch_create_cuda_stream_guard(void *stream, int32_t index,
                                                   CUDAStreamGuardHandle *guard) {
  return report([&] {
    *guard = reinterpret_cast<CUDAStreamGuardHandle>(new CUDAStreamGuard(streamOf(stream, index)));
  });
}

AOTITorchError aoti_torch_delete_cuda_stream_guard(CUDAStreamGuardHandle guard) {
  return report([&] { delete reinterpret_cast<CUDAStreamGuard *>(guard); });
}

AOTITorchError aoti_torch_get_current_cuda_stream(int32_t index, void **stream) {
  return report([&] { *stream = getCurrentCUDAStream(narrow(index)).stream(); });
}

AOTITorchError torch_set_current_cuda_stream(void *stream, int32_t index) {
  return report([&] { setCurrentCUDAStream(streamOf(stream, index)); });
}

AOTITorchError torch_get_cuda_stream_from_pool(bool, int32_t index, void **stream) {
  return report([&] { *stream = getStreamFromPool(0, narrow(index)).stream(); });
}

AOTITorchError torch_cuda_stream_synchronize(void *stream, int32_t index) {
  return report([&] { streamOf(stream, index).synchronize(); });
}

AOTITorchError torch_get_current_cuda_blas_handle(void **handle) {
  return report([&] { *handle = at::cuda::getCurrentCUDABlasHandle(); });
}

AOTITorchError torch_c10_cuda_check_msg(int32_t code, const char *file, const char *function,
                                        uint32_t line, bool, char **message) {
  *message = nullptr;
  try {
    c10_cuda_check_implementation(code, file, function, line);
  } catch (const c10::Error &error) {
    *message = strdup(error.what_without_backtrace());
  }
  return AOTI_TORCH_SUCCESS;
}

void torch_c10_cuda_free_error_msg(char *message) { std::free(message); }
