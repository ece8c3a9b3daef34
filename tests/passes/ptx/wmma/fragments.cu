// nvcuda::wmma in every shape and type: what each fragment holds, and products stored both ways.
#include "../programs/Results.h"

#include <mma.h>

using namespace nvcuda::wmma;
using namespace nvcuda::wmma::experimental;
using tf32 = nvcuda::wmma::precision::tf32;
using s4 = nvcuda::wmma::experimental::precision::s4;
using u4 = nvcuda::wmma::experimental::precision::u4;
using b1 = nvcuda::wmma::experimental::precision::b1;

constexpr int kWords = 32 * 32 * 2;

/// How many elements apart the lines of a matrix are.
template <class T> constexpr int kStride = 32;
template <> constexpr int kStride<s4> = 64;
template <> constexpr int kStride<u4> = 64;
template <> constexpr int kStride<b1> = 256;

/// Floating-point values are small and whole, so that their sums are exact.
template <class T> __device__ T *filled(int *memory) {
  T *values = reinterpret_cast<T *>(memory);
  __syncwarp();
  for (int i = threadIdx.x; i < 32 * 32; i += warpSize)
    values[i] = std::is_integral<T>::value ? bitsAs<T>(scramble(i))
                                           : T(static_cast<float>(scramble(i) % 15) - 7);
  __syncwarp();
  return values;
}

template <class Fragment> __device__ uint64_t contents(const Fragment &fragment) {
  uint64_t digest = fragment.num_elements;
  for (int i = 0; i < fragment.num_storage_elements; ++i)
    digest = scramble(digest ^ bitsAs<uint64_t>(fragment.x[i]));
  return digest;
}

template <class Sum, class Fragment>
__device__ uint64_t stored(int *memory, const Fragment &d, layout_t layout) {
  Sum *matrix = filled<Sum>(memory);
  store_matrix_sync(matrix, d, 32, layout);
  __syncwarp();
  uint64_t digest = 0;
  for (int i = threadIdx.x; i < 32 * 32; i += warpSize)
    digest = scramble(digest ^ bitsAs<uint64_t>(matrix[i]));
  return digest;
}

template <int kM, int kN, int kK, class T, class Sum, class LayoutA, class LayoutB, class Multiply>
__device__ void product(int *memory, Results &results, Multiply multiply) {
  fragment<matrix_a, kM, kN, kK, T, LayoutA> a;
  fragment<matrix_b, kM, kN, kK, T, LayoutB> b;
  fragment<accumulator, kM, kN, kK, Sum> c, d;
  const auto *factors = filled<typename decltype(a)::storage_element_type>(memory);
  load_matrix_sync(a, factors, kStride<T>);
  load_matrix_sync(b, factors, kStride<T>);
  load_matrix_sync(c, filled<Sum>(memory), 32,
                   std::is_same<LayoutA, row_major>::value ? mem_row_major : mem_col_major);
  multiply(d, a, b, c);
  for (uint64_t digest :
       {contents(a), contents(b), contents(c), stored<Sum>(memory, d, mem_row_major),
        stored<Sum>(memory, d, mem_col_major)})
    results.put(digest);
}

// clang-format off
#define PRODUCT(m, n, k, T, Sum, ofA, ofB, call) \
  CASE("m" #m "n" #n "k" #k " " #T " " #Sum " " #ofA " " #ofB " " #call, 5, \
       product<m, n, k, T, Sum, ofA##_major, ofB##_major>(memory, results, [](auto &d, auto &a, auto &b, auto &c) { call; }))
#define PRODUCTS(m, n, k, T, Sum) \
  PRODUCT(m, n, k, T, Sum, row, col, mma_sync(d, a, b, c))  PRODUCT(m, n, k, T, Sum, col, row, mma_sync(d, a, b, c))
#define SHAPE(m, n) \
  PRODUCTS(m, n, 16, __half, __half)  PRODUCTS(m, n, 16, __half, float)  PRODUCTS(m, n, 16, __nv_bfloat16, float) \
  PRODUCTS(m, n, 16, signed char, int)  PRODUCT(m, n, 16, unsigned char, int, row, row, mma_sync(d, a, b, c, true))

__host__ __device__ void cases(int *memory, Results results) {
  SHAPE(16, 16)  SHAPE(32, 8)  SHAPE(8, 32)
  PRODUCTS(16, 16, 8, tf32, float)  PRODUCTS(8, 8, 4, double, double)
  PRODUCT(16, 16, 16, __half, float, col, col, (fill_fragment(c, 2.5F), mma_sync(d, a, b, c)))
  PRODUCT(8, 8, 32, s4, int, row, col, mma_sync(d, a, b, c))
  PRODUCT(8, 8, 32, u4, int, row, col, (fill_fragment(b, 3), mma_sync(d, a, b, c, true)))
  PRODUCT(8, 8, 128, b1, int, row, col, bmma_sync(d, a, b, c))
  PRODUCT(8, 8, 128, b1, int, row, col, bmma_sync(d, a, b, c, bmmaBitOpAND, bmmaAccumulateOpPOPC))
  CASE("__float_to_tf32", 1, results.put(__float_to_tf32(1 + threadIdx.x * 0x1p-13F)))
}
// clang-format on

__global__ void run(uint64_t *table) {
  __shared__ __align__(32) int memory[kWords];
  cases(memory, Results(table));
}

int main(int argc, char **) {
  cases(nullptr, {});
  report(32, argc > 1, [](uint64_t *table) { run<<<1, 32>>>(table); });
}
