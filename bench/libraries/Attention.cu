// Attention in CuTe, with the tiles of a flash kernel: 512 unrolled mma for each block of keys.
// One head of 512 x 128 halves, against a plain loop on floats.

#include "Compare.cuh"

#include <cute/tensor.hpp>

#include <numeric>
#include <vector>

using namespace cute;

constexpr int kTokens = 512, kTile = 128, kThreads = 128;
using Square = Shape<Int<kTile>, Int<kTile>>;
using SharedLayout = decltype(tile_to_shape(
    composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, _64>, Stride<_64, _1>>{}), Square{}));
using Transposed = decltype(composition(SharedLayout{}, make_layout(Square{}, GenRowMajor{})));
using Mma = TiledMMA<MMA_Atom<SM80_16x8x16_F32F16F16F32_TN>, Layout<Shape<_4, _1, _1>>,
                     Tile<_64, _16, _16>>;
constexpr size_t kSharedBytes = 3 * kTile * kTile * sizeof(half_t);

template <class T> __device__ auto tileOf(T *matrix, int index) {
  return make_tensor(make_gmem_ptr(matrix + index * kTile * kTile), Square{}, GenRowMajor{});
}

__device__ void fetch(const half_t *matrix, int index, half_t *shared) {
  const auto all =
      make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
                      Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  const auto own = all.get_slice(threadIdx.x);
  copy(all, own.partition_S(tileOf(matrix, index)),
       own.partition_D(make_tensor(make_smem_ptr(shared), SharedLayout{})));
}

/// Adds a times `b`, which is in shared memory.
template <class Load, class A, class B, class Sums> __device__ void multiply(A a, B b, Sums &sums) {
  Tensor fragment = Mma().get_slice(threadIdx.x).partition_fragment_B(tileOf<half_t>(nullptr, 0));
  const auto all = make_tiled_copy_B(Copy_Atom<Load, half_t>{}, Mma());
  const auto own = all.get_slice(threadIdx.x);
#pragma unroll
  for (int k = 0; k < size<2>(fragment); ++k) {
    copy(all, own.partition_S(b)(_, _, k), own.retile_D(fragment)(_, _, k));
    gemm(Mma(), a(_, _, k), fragment(_, _, k), sums);
  }
}

/// A thread's sums by row and column.
template <class Sums> __device__ auto byRows(Sums &sums) {
  const auto parts = logical_divide(sums.layout(), Shape<_2>{});
  return make_tensor(sums.data(), make_layout(make_layout(get<0, 1>(parts), get<1>(parts)),
                                              make_layout(get<0, 0>(parts), get<2>(parts))));
}

template <class Combine> __device__ float overQuad(float value, Combine combine) {
  value = combine(value, __shfl_xor_sync(~0U, value, 1));
  return combine(value, __shfl_xor_sync(~0U, value, 2));
}

__global__ void __launch_bounds__(kThreads)
    attend(const half_t *queries, const half_t *keys, const half_t *values, float *results) {
  extern __shared__ __align__(16) half_t shared[];
  half_t *sharedKeys = shared + kTile * kTile, *sharedValues = sharedKeys + kTile * kTile;
  const auto own = Mma().get_slice(threadIdx.x);
  Tensor output = partition_fragment_C(Mma(), Square{});
  Tensor outputRows = byRows(output);
  constexpr int kRows = size<0>(decltype(outputRows.layout()){});
  float largest[kRows] = {}, total[kRows] = {};
  clear(output);

  fetch(queries, blockIdx.x, shared);
#pragma unroll 1
  for (int block = 0; block < kTokens / kTile; ++block) {
    fetch(keys, block, sharedKeys);
    fetch(values, block, sharedValues);
    cp_async_fence();
    cp_async_wait<0>();
    __syncthreads();

    Tensor sharedQueries = make_tensor(make_smem_ptr(shared), SharedLayout{});
    Tensor query = own.partition_fragment_A(sharedQueries);
    const auto load = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, Mma());
    const auto ownLoad = load.get_slice(threadIdx.x);
    copy(load, ownLoad.partition_S(sharedQueries), ownLoad.retile_D(query));
    Tensor scores = partition_fragment_C(Mma(), Square{});
    clear(scores);
    multiply<SM75_U32x4_LDSM_N>(query, make_tensor(make_smem_ptr(sharedKeys), SharedLayout{}),
                                scores);

    Tensor scoreRows = byRows(scores);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      float most = largest[row];
#pragma unroll
      for (int column = 0; column < size<1>(scoreRows); ++column)
        most = fmaxf(most, scoreRows(row, column));
      most = overQuad(most, [](float x, float y) { return fmaxf(x, y); });
      const float decay = exp2f(largest[row] - most);
      largest[row] = most;
      total[row] *= decay;
#pragma unroll
      for (int column = 0; column < size<1>(scoreRows); ++column) {
        total[row] += scoreRows(row, column) = exp2f(scoreRows(row, column) - most);
        outputRows(row, column) *= decay;
      }
    }

    // Two neighbouring blocks of sums lie as one fragment of A does.
    Tensor weights = make_tensor_like<half_t>(scores);
#pragma unroll
    for (int i = 0; i < size(scores); ++i)
      weights(i) = half_t(scores(i));
    const auto parts = logical_divide(weights.layout(), Shape<X, X, _2>{});
    const auto asA =
        make_layout(make_layout(get<0>(parts), get<2, 0>(parts)), get<1>(parts), get<2, 1>(parts));
    multiply<SM75_U16x8_LDSM_T>(make_tensor(weights.data(), asA),
                                make_tensor(make_smem_ptr(sharedValues), Transposed{}), output);
    __syncthreads();
  }

#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const float scale = 1 / overQuad(total[row], [](float x, float y) { return x + y; });
#pragma unroll
    for (int column = 0; column < size<1>(outputRows); ++column)
      outputRows(row, column) *= scale;
  }
  copy(output, own.partition_C(tileOf(results, blockIdx.x)));
}

int main() {
  constexpr int kElements = kTokens * kTile;
  half_t *tokens = nullptr;
  float *results = nullptr;
  require(cudaMallocManaged(&tokens, kElements * sizeof *tokens), "cudaMallocManaged");
  require(cudaMallocManaged(&results, kElements * sizeof *results), "cudaMallocManaged");
  std::vector<float> x(kElements), expected(kElements);
  for (int i = 0; i < kElements; ++i)
    tokens[i] = x[i] = (i % 17 - i % 13) / 32.0F;

  const auto onDevice = [&] {
    cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
    attend<<<kTokens / kTile, kThreads, kSharedBytes>>>(tokens, tokens, tokens, results);
  };
  const auto onHost = [&] {
    for (int query = 0; query < kElements; query += kTile) {
      float total = 0;
      for (int key = 0; key < kElements; key += kTile) {
        const float weight =
            std::exp2(std::inner_product(&x[query], &x[query] + kTile, &x[key], 0.0F));
        total += weight;
        for (int i = 0; i < kTile; ++i)
          expected[query + i] += weight * x[key + i];
      }
      for (int i = 0; i < kTile; ++i)
        expected[query + i] /= total;
    }
  };
  compare("Attention", onDevice, onHost);
  const auto isClose = [](float a, float b) { return std::abs(a - b) < 1e-3F; };
  require(!std::equal(expected.begin(), expected.end(), results, isClose),
          "the comparison with the host");
}
