// A kernel written in CuTe: cp.async into shared memory, ldmatrix and a tiled mma.
#include <cute/tensor.hpp>

#include "../../runtime/device/Support.h"

using namespace cute;

constexpr int kM = 16, kN = 16, kK = 16, kThreads = 32;

__global__ void multiply(const half_t *a, const half_t *b, float *c) {
  using Square = Layout<Shape<_16, _16>, Stride<_16, _1>>;
  __shared__ __align__(16) half_t tile[kM * kK];
  Tensor sharedA = make_tensor(make_smem_ptr(tile), Square{});

  const auto fetch = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
                                     Layout<Shape<_16, _2>>{}, Layout<Shape<_1, _8>>{});
  const auto myFetch = fetch.get_slice(threadIdx.x);
  copy(fetch, myFetch.partition_S(make_tensor(make_gmem_ptr(a), Square{})),
       myFetch.partition_D(sharedA));
  cp_async_fence();
  cp_async_wait<0>();
  __syncthreads();

  const auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{});
  const auto myMma = mma.get_slice(threadIdx.x);
  Tensor myB = myMma.partition_B(make_tensor(make_gmem_ptr(b), Square{}));
  Tensor myC = myMma.partition_C(make_tensor(make_gmem_ptr(c), Square{}));
  Tensor fragmentA = myMma.partition_fragment_A(sharedA);
  Tensor fragmentB = myMma.make_fragment_B(myB);
  Tensor sums = myMma.make_fragment_C(myC);

  const auto load = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  const auto myLoad = load.get_slice(threadIdx.x);
  copy(load, myLoad.partition_S(sharedA), myLoad.retile_D(fragmentA));
  for (int i = 0; i < size(myB); ++i)
    fragmentB(i) = myB(i);
  clear(sums);
  gemm(mma, fragmentA, fragmentB, sums);
  for (int i = 0; i < size(myC); ++i)
    myC(i) = sums(i);
}

int main() {
  std::vector<half_t> a(kM * kK), b(kN * kK);
  for (int i = 0; i < kM * kK; ++i) {
    a[i] = half_t(i * 7 % 11 - 5);
    b[i] = half_t(i * i % 13 - 6);
  }
  const DeviceArray<half_t> deviceA(a), deviceB(b);
  const DeviceArray<float> deviceC(kM * kN);
  multiply<<<1, kThreads>>>(deviceA.data(), deviceB.data(), deviceC.data());

  std::vector<float> expected(kM * kN);
  for (int i = 0; i < kM * kN; ++i)
    for (int k = 0; k < kK; ++k)
      expected[i] += float(a[i / kN * kK + k]) * float(b[i % kN * kK + k]);
  puts(deviceC.fetch() == expected ? "agrees" : "differs");
}
