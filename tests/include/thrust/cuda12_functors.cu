// The functor templates of CUDA 12's Thrust, which CCCL 3 has dropped.

#include <thrust/functional.h>

struct IsOdd : thrust::unary_function<int, bool> {
  __device__ result_type operator()(argument_type value) const { return value % 2; }
};

struct Scale : thrust::binary_function<int, float, float> {
  __device__ result_type operator()(first_argument_type a, second_argument_type b) const {
    return a * b;
  }
};

__global__ void apply() {
  printf("%d %g %d %d\n", IsOdd()(3), Scale()(3, 0.5f), thrust::identity<int>()(7),
         thrust::identity<>()(8));
}

int main() {
  apply<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
