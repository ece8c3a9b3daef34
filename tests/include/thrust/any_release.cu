// flags: --extended-lambda
// CUB, Thrust and libcu++ together. Ours must be those of the CUDA release that the headers claim.
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/std/functional>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>

#ifdef OWN_MAJOR
static_assert(CUB_MAJOR_VERSION == OWN_MAJOR);
#else
static_assert(CUDART_VERSION == 12090 && CUB_MAJOR_VERSION == 2 && CUB_MINOR_VERSION == 8);
#endif

__global__ void addRanks(int *total) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(static_cast<int>(threadIdx.x));
  if (threadIdx.x == 0)
    cuda::atomic_ref<int, cuda::thread_scope_device>(*total).fetch_add(sum);
}

int main() {
  thrust::device_vector<int> numbers(1000);
  thrust::sequence(numbers.begin(), numbers.end());
  addRanks<<<2, 64>>>(numbers.data().get());
  const auto twice = [] __host__ __device__(int x) { return 2 * x; };
  std::printf("%d\n", thrust::transform_reduce(numbers.begin(), numbers.end(), twice, 0,
                                               cuda::std::plus<int>()));
}
