// What extensions commonly take from PyTorch's CUDA side.

#include <ATen/Dispatch.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAEvent.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

template <class T>
__global__ void addUp(const at::PackedTensorAccessor32<T, 1, at::RestrictPtrTraits> x, T *total) {
  if (threadIdx.x < x.size(0))
    gpuAtomicAdd(total, x[threadIdx.x]);
}

torch::Tensor total(torch::Tensor x, int64_t threads) {
  TORCH_CHECK(x.is_cuda(), "x must be a CUDA tensor");
  const at::cuda::OptionalCUDAGuard guard(device_of(x));
  torch::Tensor result = torch::zeros({}, x.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "total", [&] {
    addUp<<<1, threads, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.packed_accessor32<scalar_t, 1, at::RestrictPtrTraits>(), result.data_ptr<scalar_t>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return result;
}

int64_t currentStream() {
  at::cuda::CUDAEvent event;
  event.record();
  event.synchronize();
  return reinterpret_cast<int64_t>(at::cuda::getCurrentCUDAStream().stream());
}

double sumOfSizes(torch::Tensor x) {
  float sum = 0;
  TORCH_CUDABLAS_CHECK(
      cublasSasum(at::cuda::getCurrentCUDABlasHandle(), x.numel(), x.data_ptr<float>(), 1, &sum));
  return sum;
}

TORCH_LIBRARY(extension, library) { library.def("total(Tensor x) -> Tensor"); }

TORCH_LIBRARY_IMPL(extension, CUDA, library) {
  library.impl("total", [](const torch::Tensor &x) {
    return total(x, at::cuda::getCurrentDeviceProperties()->warpSize);
  });
}
