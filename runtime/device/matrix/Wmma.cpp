// The wmma intrinsics, with the fragment layouts that NVIDIA's devices have used since sm_80.
//
// A product is one or two tiles of mma. Where B is wider than A is tall, the two change places and
// the result is held transposed. A fragment is the same whichever way its matrix lay in memory.

#include "runtime/device/matrix/Products.h"

using namespace vx::device;
using namespace vx::device::matrix;

namespace {

enum Layout { row, col };
enum Operand { a, b };

template <int kM, int kN, int kK> struct Shape {
  static constexpr bool kIsTransposed = kN > kM;
  static constexpr int kDepth = kK;
  static constexpr int kSums = kM * kN / kWarpLanes;

  /// The rows of A or the columns of B.
  static constexpr int lines(Operand operand) { return operand == a ? kM : kN; }

  /// Where a lane's element i of C or D lies in memory.
  VX_INLINE static uint64_t offsetOfSum(int i, Layout layout, uint32_t stride) {
    const int block = i / 2;
    const uint32_t down = quad() + kQuads * (kM == kN ? block % 2 : block);
    const uint32_t across = 2 * placeInQuad() + i % 2 + kQuads * (kM == kN ? block / 2 : 0);
    const bool isAcrossContiguous = (layout == row) != kIsTransposed;
    return isAcrossContiguous ? uint64_t{down} * stride + across : uint64_t{across} * stride + down;
  }
};

using m16n16k16 = Shape<16, 16, 16>;
using m32n8k16 = Shape<32, 8, 16>;
using m8n32k16 = Shape<8, 32, 16>;
using m16n16k8 = Shape<16, 16, 8>;
using m8n8k4 = Shape<8, 8, 4>;
using m8n8k32 = Shape<8, 8, 32>;
using m8n8k128 = Shape<8, 8, 128>;

template <int kBits> using Unsigned = unsigned _BitInt(kBits < 8 ? 8 : kBits);

/// A fragment of halves always has eight registers, so it may repeat itself.
template <class Shape, Operand kOperand, Layout kLayout, int kBits, int kCount>
VX_INLINE auto loadFactor(const void *matrix, uint32_t stride) {
  using Register = decltype(__builtin_choose_expr(kBits == 64, uint64_t{}, uint32_t{}));
  constexpr int kPerRegister = 8 * sizeof(Register) / kBits;
  constexpr int kSteps = Shape::kDepth / (kQuadLanes * kPerRegister);
  constexpr int kBlocks = Shape::lines(kOperand) / kQuads;
  constexpr bool kIsLeft = (kOperand == a) != Shape::kIsTransposed;

  const auto distinct = generate<kSteps * kBlocks>([&](int i) {
    const int step = kIsLeft ? i / 2 % kSteps : i % kSteps;
    const int block = kIsLeft ? i / (2 * kSteps) * 2 + i % 2 : i / kSteps;
    const uint64_t line = block * kQuads + quad();
    const uint64_t place = step * kQuadLanes + placeInQuad();
    if ((kOperand == a) == (kLayout == row))
      return loadAt<Register>(matrix, line * (stride / kPerRegister) + place);
    Register word = 0;
    forEach<kPerRegister>([&](int e) {
      word |= Register{loadAt<Unsigned<kBits>>(matrix, (place * kPerRegister + e) * stride + line)}
              << e * kBits;
    });
    return word;
  });
  return asResult(generate<kCount>([&](int i) { return distinct[i % (kSteps * kBlocks)]; }));
}

/// `T` is the type in memory. A register holds two halves.
template <class Shape, class T>
VX_INLINE auto loadSums(const void *matrix, Layout layout, uint32_t stride) {
  const auto sums = generate<Shape::kSums>(
      [&](int i) { return loadAt<T>(matrix, Shape::offsetOfSum(i, layout, stride)); });
  if constexpr (sizeof(T) == 2)
    return generate<Shape::kSums / 2>(
        [&](int i) { return packHalves(sums[2 * i], sums[2 * i + 1]); });
  else
    return sums;
}

template <class Shape, class T, class Register, int kCount>
VX_INLINE void storeSums(void *matrix, Fragment<Register, kCount> sums, Layout layout,
                         uint32_t stride) {
  constexpr int kPerRegister = Shape::kSums / kCount;
  forEach<Shape::kSums>([&](int i) {
    storeAt<T>(matrix, Shape::offsetOfSum(i, layout, stride),
               sums[i / kPerRegister] >> i % kPerRegister * 16);
  });
}

/// The two tiles of 16 x 8, side by side or one above the other.
template <class Shape, int kSteps, class A, class B, class Sum, class AddProduct>
VX_INLINE auto addTiles(A ofA, B ofB, Fragment<Sum, 8> c, AddProduct add) {
  constexpr bool kIsSquare = Shape::lines(a) == Shape::lines(b);
  const auto tiles = generate<2>([&](int tile) {
    if constexpr (Shape::kIsTransposed)
      return add(slice<2 * kSteps>(ofB, tile), slice<kSteps>(ofA, 0), slice<4>(c, tile));
    else
      return add(slice<2 * kSteps>(ofA, kIsSquare ? 0 : tile),
                 slice<kSteps>(ofB, kIsSquare ? tile : 0), slice<4>(c, tile));
  });
  return generate<8>([&](int i) { return tiles[i / 4][i % 4]; });
}

template <class Shape, class Element, class A, class B>
VX_INLINE auto addFloats(A ofA, B ofB, Fragment<float, 8> c) {
  return addTiles<Shape, 2>(ofA, ofB, c, [](auto... tile) { return addProduct<Element>(tile...); });
}

template <class Shape, class Element, class A, class B, class C>
VX_INLINE auto addIntegers(A ofA, B ofB, C c, bool saturates) {
  const auto add = [=](auto... tile) { return addProduct<Element, Element>(tile..., saturates); };
  if constexpr (Shape::kSums == 2)
    return add(ofA, ofB, c);
  else
    return addTiles<Shape, 1>(ofA, ofB, c, add);
}

} // namespace

// Without a stride, the matrix is dense.
#define VX_LOAD(name, type, denseStride, ...)                                                      \
  auto VX_NVVM(wmma_##name##_stride_##type)(const void *matrix, uint32_t stride) {                 \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  auto VX_NVVM(wmma_##name##_##type)(const void *matrix) {                                         \
    return VX_NVVM(wmma_##name##_stride_##type)(matrix, denseStride);                              \
  }

#define VX_LOAD_FACTOR(shape, operand, layout, type, bits, count)                                  \
  VX_LOAD(shape##_load_##operand##_##layout, type,                                                 \
          (operand == a) == (layout == row) ? shape::kDepth : shape::lines(operand),               \
          loadFactor<shape, operand, layout, bits, count>(matrix, stride))
#define VX_LOAD_ALONG_K(shape, type, bits, na, nb)                                                 \
  VX_LOAD_FACTOR(shape, a, row, type, bits, na)                                                    \
  VX_LOAD_FACTOR(shape, b, col, type, bits, nb)
#define VX_LOAD_FACTORS(shape, type, bits, na, nb)                                                 \
  VX_LOAD_ALONG_K(shape, type, bits, na, nb)                                                       \
  VX_LOAD_FACTOR(shape, a, col, type, bits, na)                                                    \
  VX_LOAD_FACTOR(shape, b, row, type, bits, nb)

#define VX_SUMS_IN(layout, denseStride, shape, type, T, Register, count)                           \
  VX_LOAD(shape##_load_c_##layout, type, denseStride, loadSums<shape, T>(matrix, layout, stride))  \
  void VX_NVVM(wmma_##shape##_store_d_##layout##_stride_##type)(                                   \
      void *matrix, VX_PARAMETERS(Register, count, d), uint32_t stride) {                          \
    storeSums<shape, T>(matrix, VX_FRAGMENT(Register, count, d), layout, stride);                  \
  }                                                                                                \
  void VX_NVVM(wmma_##shape##_store_d_##layout##_##type)(void *matrix,                             \
                                                         VX_PARAMETERS(Register, count, d)) {      \
    storeSums<shape, T>(matrix, VX_FRAGMENT(Register, count, d), layout, denseStride);             \
  }
#define VX_SUMS(shape, ...)                                                                        \
  VX_SUMS_IN(row, shape::lines(b), shape, __VA_ARGS__)                                             \
  VX_SUMS_IN(col, shape::lines(a), shape, __VA_ARGS__)

#define VX_IN_ALL_LAYOUTS(DEFINE, ...)                                                             \
  DEFINE(row_row, __VA_ARGS__)                                                                     \
  DEFINE(row_col, __VA_ARGS__)                                                                     \
  DEFINE(col_row, __VA_ARGS__)                                                                     \
  DEFINE(col_col, __VA_ARGS__)

#define VX_FLOAT_PRODUCT(layouts, shape, suffix, type, na, nb, D, C, nc)                           \
  VX_PRODUCT(wmma_##shape##_mma_##layouts##_##suffix, na, nb, accumulator::C::Register, nc) {      \
    const auto sums = accumulator::C::widen(VX_FRAGMENT(accumulator::C::Register, nc, c));         \
    return accumulator::D::narrow(addFloats<shape, element::type>(VX_FACTORS(na, nb), sums));      \
  }
#define VX_INTEGER_PRODUCT(name, shape, type, na, nb, nc, saturates)                               \
  VX_PRODUCT(name, na, nb, int32_t, nc) {                                                          \
    return addIntegers<shape, element::type>(VX_FACTORS(na, nb), VX_FRAGMENT(int32_t, nc, c),      \
                                             saturates);                                           \
  }
#define VX_INTEGER_PRODUCTS(layouts, shape, type, ...)                                             \
  VX_INTEGER_PRODUCT(wmma_##shape##_mma_##layouts##_##type, shape, type, __VA_ARGS__, false)       \
  VX_INTEGER_PRODUCT(wmma_##shape##_mma_##layouts##_##type##_satfinite, shape, type, __VA_ARGS__,  \
                     true)
#define VX_DOUBLE_PRODUCT(layouts, suffix, mode)                                                   \
  auto VX_NVVM(wmma_m8n8k4_mma_##layouts##_##suffix)(double a0, double b0, double c0, double c1) { \
    return multiplyAddDoubles<mode>(a0, b0, c0, c1);                                               \
  }
#define VX_DOUBLE_PRODUCTS(mode, name, cudaName)                                                   \
  VX_IN_ALL_LAYOUTS(VX_DOUBLE_PRODUCT, name##_f64, mode)

#define VX_BYTES(shape, type, na, nb)                                                              \
  VX_LOAD_FACTORS(shape, type, 8, na, nb)                                                          \
  VX_IN_ALL_LAYOUTS(VX_INTEGER_PRODUCTS, shape, type, na, nb, 8)
#define VX_NIBBLES(type)                                                                           \
  VX_LOAD_ALONG_K(m8n8k32, type, 4, 1, 1)                                                          \
  VX_INTEGER_PRODUCTS(row_col, m8n8k32, type, 1, 1, 2)

// The counts are the registers of A and B, for elements of 16 bits and then of 8.
#define VX_DEPTH_16(shape, na, nb, naOfBytes, nbOfBytes)                                           \
  VX_LOAD_FACTORS(shape, f16, 16, 8, 8)                                                            \
  VX_LOAD_FACTORS(shape, bf16, 16, na, nb)                                                         \
  VX_SUMS(shape, f16, uint16_t, uint32_t, 4)                                                       \
  VX_SUMS(shape, f32, uint32_t, uint32_t, 8)                                                       \
  VX_SUMS(shape, s32, uint32_t, uint32_t, 8)                                                       \
  VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, shape, f16_f16, f16, 8, 8, f16, f16, 4)                      \
  VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, shape, f16_f32, f16, 8, 8, f16, f32, 8)                      \
  VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, shape, f32_f16, f16, 8, 8, f32, f16, 4)                      \
  VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, shape, f32_f32, f16, 8, 8, f32, f32, 8)                      \
  VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, shape, bf16, bf16, na, nb, f32, f32, 8)                      \
  VX_BYTES(shape, s8, naOfBytes, nbOfBytes)                                                        \
  VX_BYTES(shape, u8, naOfBytes, nbOfBytes)

extern "C" {

VX_DEPTH_16(m16n16k16, 4, 4, 2, 2)
VX_DEPTH_16(m32n8k16, 8, 2, 4, 1)
VX_DEPTH_16(m8n32k16, 2, 8, 1, 4)

VX_LOAD_FACTORS(m16n16k8, tf32, 32, 4, 4)
VX_SUMS(m16n16k8, f32, uint32_t, uint32_t, 8)
VX_IN_ALL_LAYOUTS(VX_FLOAT_PRODUCT, m16n16k8, tf32, tf32, 4, 4, f32, f32, 8)

VX_LOAD_FACTORS(m8n8k4, f64, 64, 1, 1)
VX_SUMS(m8n8k4, f64, uint64_t, uint64_t, 2)
VX_IN_ALL_LAYOUTS(VX_DOUBLE_PRODUCT, f64, Rounding::Nearest)
VX_FOR_ROUNDINGS(VX_DOUBLE_PRODUCTS)

VX_NIBBLES(s4)
VX_NIBBLES(u4)
VX_SUMS(m8n8k32, s32, uint32_t, uint32_t, 2)

VX_LOAD_ALONG_K(m8n8k128, b1, 1, 1, 1)
VX_SUMS(m8n8k128, s32, uint32_t, uint32_t, 2)
VX_BIT_PRODUCT(wmma_m8n8k128_mma_and_popc_row_col_b1, And, 1, 1, 2)
VX_BIT_PRODUCT(wmma_m8n8k128_mma_xor_popc_row_col_b1, Xor, 1, 1, 2)
}
