// mma.sync in all the dense shapes of sm_80. Each line at the end gives a shape and the number of
// registers in its A, B and C.

#include "runtime/device/matrix/Products.h"

using namespace vx::device;
using namespace vx::device::matrix;

namespace {

// m8n8k4 on halves is four separate products, each by a pair of quads 16 lanes apart. A lane holds
// four elements of A and four of B: either all of k for one row or column, or one k for four.
namespace volta {

enum class Holds { AllOfK, OneK };

struct Position {
  uint32_t row;
  uint32_t column;
};

/// The lane of this product that is `place` in the quad for the given row or column.
VX_INLINE uint32_t laneFor(uint32_t line, uint32_t place) {
  return quad() % 4 * kQuadLanes + line / 4 * 16 + place;
}

VX_INLINE float halfAt(uint64_t halves, uint32_t index) {
  return element::f16::widen(halves >> index * 16);
}

VX_INLINE float elementAt(uint64_t halves, Holds holds, uint32_t line, uint32_t k) {
  const bool hasAllOfK = holds == Holds::AllOfK;
  return halfAt(fromLane(halves, laneFor(line, hasAllOfK ? line % 4 : k)),
                hasAllOfK ? k : line % 4);
}

[[gnu::noinline]] float matrixElement(uint64_t a, Holds ofA, uint64_t b, Holds ofB, uint32_t row,
                                      uint32_t column) {
  float sum = -0.0F;
  forEach<4>(
      [&](int k) { sum = fma(elementAt(a, ofA, row, k), elementAt(b, ofB, column, k), sum); });
  return sum;
}

template <class Accumulator> VX_INLINE Position positionOf(uint32_t i) {
  const uint32_t lane = laneId();
  if (__is_same(Accumulator, accumulator::f16))
    return {lane / 16 * 4 + lane % 4, i};
  return {lane / 16 * 4 + (i & 2) + (lane & 1), (i & 4) + (lane & 2) + (i & 1)};
}

VX_INLINE uint64_t join(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

/// The element of C that goes with element i of D, whose layout may differ.
template <class D> VX_INLINE float addend(Fragment<uint32_t, 4> c, int i) {
  const auto [row, column] = positionOf<D>(i);
  const int first = i / 4 * 2;
  return halfAt(fromLane(join(c[first], c[first + 1]), laneFor(row, row % 4)), column % 4);
}

template <class D> VX_INLINE float addend(Fragment<float, 8> c, int i) { return c[i]; }

template <class D, class C>
VX_INLINE auto multiplyAdd(uint64_t a, Holds ofA, uint64_t b, Holds ofB, C c) {
  return D::narrow(generate<8>([&](int i) {
    const auto [row, column] = positionOf<D>(i);
    return matrixElement(a, ofA, b, ofB, row, column) + addend<D>(c, i);
  }));
}

} // namespace volta
} // namespace

#define VX_FLOAT_MMA(shape, suffix, type, na, nb, C, nc)                                           \
  VX_PRODUCT(mma_##shape##_row_col_##suffix, na, nb, accumulator::C::Register, nc) {               \
    using Sums = accumulator::C;                                                                   \
    return Sums::narrow(addProduct<element::type>(                                                 \
        VX_FACTORS(na, nb), Sums::widen(VX_FRAGMENT(Sums::Register, nc, c))));                     \
  }
#define VX_HALF_MMAS(shape, na, nb)                                                                \
  VX_FLOAT_MMA(shape, f16_f16, f16, na, nb, f16, 2)                                                \
  VX_FLOAT_MMA(shape, f32_f32, f16, na, nb, f32, 4)                                                \
  VX_FLOAT_MMA(shape, bf16, bf16, na, nb, f32, 4)

#define VX_INTEGER_MMA(name, A, B, na, nb, nc, saturates)                                          \
  VX_PRODUCT(mma_##name, na, nb, int32_t, nc) {                                                    \
    return addProduct<element::A, element::B>(VX_FACTORS(na, nb), VX_FRAGMENT(int32_t, nc, c),     \
                                              saturates);                                          \
  }
#define VX_INTEGER_MMAS(shape, bits, ...)                                                          \
  VX_ALL_SIGNS(VX_INTEGER_MMA, shape##_row_col, bits, __VA_ARGS__, false)                          \
  VX_ALL_SIGNS(VX_INTEGER_MMA, shape##_row_col_satfinite, bits, __VA_ARGS__, true)

#define VX_BIT_MMAS(shape, ...)                                                                    \
  VX_BIT_PRODUCT(mma_and_popc_##shape##_row_col_b1, And, __VA_ARGS__)                              \
  VX_BIT_PRODUCT(mma_xor_popc_##shape##_row_col_b1, Xor, __VA_ARGS__)

#define VX_VOLTA_MMA(layouts, ofA, ofB, D, C, nc)                                                  \
  VX_PRODUCT(mma_m8n8k4_##layouts##_##D##_##C, 2, 2, accumulator::C::Register, nc) {               \
    return volta::multiplyAdd<accumulator::D>(volta::join(a0, a1), volta::Holds::ofA,              \
                                              volta::join(b0, b1), volta::Holds::ofB,              \
                                              VX_FRAGMENT(accumulator::C::Register, nc, c));       \
  }
#define VX_VOLTA_MMAS(...)                                                                         \
  VX_VOLTA_MMA(__VA_ARGS__, f16, f16, 4)                                                           \
  VX_VOLTA_MMA(__VA_ARGS__, f32, f16, 4)                                                           \
  VX_VOLTA_MMA(__VA_ARGS__, f32, f32, 8)

extern "C" {

VX_HALF_MMAS(m16n8k8, 2, 1)
VX_HALF_MMAS(m16n8k16, 4, 2)
VX_FLOAT_MMA(m16n8k4, tf32, tf32, 2, 1, f32, 4)
VX_FLOAT_MMA(m16n8k8, tf32, tf32, 4, 2, f32, 4)

VX_INTEGER_MMAS(m8n8k16, 8, 1, 1, 2)
VX_INTEGER_MMAS(m16n8k16, 8, 2, 1, 4)
VX_INTEGER_MMAS(m16n8k32, 8, 4, 2, 4)
VX_INTEGER_MMAS(m8n8k32, 4, 1, 1, 2)
VX_INTEGER_MMAS(m16n8k32, 4, 2, 1, 4)
VX_INTEGER_MMAS(m16n8k64, 4, 4, 2, 4)

VX_BIT_MMAS(m8n8k128, 1, 1, 2)
VX_BIT_MMAS(m16n8k128, 2, 1, 4)
VX_BIT_MMAS(m16n8k256, 4, 2, 4)

VX_VOLTA_MMAS(row_col, AllOfK, AllOfK)
VX_VOLTA_MMAS(row_row, AllOfK, OneK)
VX_VOLTA_MMAS(col_col, OneK, AllOfK)
VX_VOLTA_MMAS(col_row, OneK, OneK)

auto VX_NVVM(mma_m8n8k4_row_col_f64)(double a, double b, double c0, double c1) {
  return multiplyAddDoubles<Rounding::Nearest>(a, b, c0, c1);
}
}
