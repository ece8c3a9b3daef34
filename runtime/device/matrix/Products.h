// The products from which every mma and wmma shape is put together. Each multiplies 8 or 16 rows of
// A by 8 columns of B. Element i of the result is in row g + 8 * (i / 2) and column 2 * t + i % 2,
// for lane t of quad g.
//
// The tensor core does those that it can. The others are software, and out of line, since a GEMM
// kernel has hundreds of them. The scheduling of independent threads knows those by the word
// "matrix" in their names, and gathers the warp first.
#pragma once

#include "runtime/device/Float.h"
#include "runtime/device/matrix/TensorCore.h"

namespace vx::device::matrix {

/// In each step along k, `upper` has rows 0 to 7 of A and `lower` rows 8 to 15.
template <class Element>
Fragment<float, 4> multiplyFloats(uint32_t upper, uint32_t lower, uint32_t b);
template <class Element>
Fragment<float, 4> multiplyFloats(uint32_t upper0, uint32_t lower0, uint32_t upper1,
                                  uint32_t lower1, uint32_t b0, uint32_t b1);

/// A sign bit is 0 for an unsigned type. With one row, `lower` is ignored.
template <int kBits, int kRows>
Fragment<int32_t, 2 * kRows> multiplyIntegers(uint32_t upper, uint32_t lower, uint32_t b,
                                              int32_t signOfA, int32_t signOfB);

enum class BitOperation { And, Xor };
template <BitOperation kOperation, int kRows>
Fragment<int32_t, 2 * kRows> countBits(uint32_t upper, uint32_t lower, uint32_t b);

template <class Element>
VX_INLINE Fragment<float, 4> multiply(Fragment<uint32_t, 2> a, Fragment<uint32_t, 1> b) {
  return multiplyFloats<Element>(a[0], a[1], b[0]);
}

template <class Element>
VX_INLINE Fragment<float, 4> multiply(Fragment<uint32_t, 4> a, Fragment<uint32_t, 2> b) {
  return multiplyFloats<Element>(a[0], a[1], a[2], a[3], b[0], b[1]);
}

template <class Element>
VX_INLINE Fragment<float, 4> multiply(Fragment<uint32_t, 8> a, Fragment<uint32_t, 4> b) {
  const auto halves = generate<2>(
      [&](int half) { return multiply<Element>(slice<4>(a, half), slice<2>(b, half)); });
  return generate<4>([&](int i) { return halves[0][i] + halves[1][i]; });
}

/// Adds up `step(upper, lower, b)` over the registers of B.
template <int kA, int kB, class Step>
VX_INLINE auto sumSteps(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b, Step step) {
  constexpr int kRows = kA / kB;
  Fragment<int32_t, 2 * kRows> sums{};
  forEach<kB>([&](int k) {
    const auto part = step(a[k * kRows], a[k * kRows + kRows - 1], b[k]);
    forEach<2 * kRows>([&](int i) { sums[i] += part[i]; });
  });
  return sums;
}

template <class A, class B, int kA, int kB>
VX_INLINE auto multiply(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b) {
  return sumSteps(a, b, [](uint32_t upper, uint32_t lower, uint32_t column) {
    return multiplyIntegers<A::kBits, kA / kB>(upper, lower, column, A::kSignBit, B::kSignBit);
  });
}

template <BitOperation kOperation, int kA, int kB>
VX_INLINE auto multiply(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b) {
  return sumSteps(a, b, countBits<kOperation, kA / kB>);
}

/// m8n8k4 in double precision, as a chain of fused multiply-adds.
template <Rounding kMode>
Fragment<double, 2> multiplyAddDoubles(double a, double b, double c0, double c1);

template <int kCount>
VX_INLINE Fragment<float, kCount> accumulate(Fragment<float, kCount> product,
                                             Fragment<float, kCount> c) {
  return generate<kCount>([&](int i) { return product[i] + c[i]; });
}

template <int kCount>
VX_INLINE Fragment<int32_t, kCount> accumulate(Fragment<int32_t, kCount> product,
                                               Fragment<int32_t, kCount> c, bool saturates) {
  return generate<kCount>([&](int i) -> int32_t {
    const int64_t sum = int64_t{product[i]} + c[i];
    return saturates ? clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum;
  });
}

template <class Element, int kA, int kB>
VX_INLINE Fragment<float, 4> addProduct(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b,
                                        Fragment<float, 4> c) {
  if (tensor::takes<Element>())
    return tensor::addProduct<Element>(a, b, c);
  return accumulate(multiply<Element>(a, b), c);
}

/// The tensor core neither mixes signs nor saturates. A product alone cannot overflow.
template <class A, class B, int kA, int kB, int kC>
VX_INLINE Fragment<int32_t, kC> addProduct(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b,
                                           Fragment<int32_t, kC> c, bool saturates) {
  if (!__is_same(A, B) || !tensor::takes<A>())
    return accumulate(multiply<A, B>(a, b), c, saturates);
  if (saturates)
    return accumulate(tensor::addProduct<A>(a, b, Fragment<int32_t, kC>{}), c, saturates);
  return tensor::addProduct<A>(a, b, c);
}

/// The types of floating-point accumulators: the registers that hold them, to floats and back.
namespace accumulator {

struct f32 {
  using Register = float;
  template <int kCount> VX_INLINE static auto widen(Fragment<float, kCount> c) { return c; }
  template <int kCount> VX_INLINE static auto narrow(Fragment<float, kCount> d) { return d; }
};

struct f16 {
  using Register = uint32_t;

  template <int kCount> VX_INLINE static auto widen(Fragment<uint32_t, kCount> c) {
    return generate<2 * kCount>([&](int i) { return element::f16::widen(c[i / 2] >> i % 2 * 16); });
  }

  template <int kCount> VX_INLINE static auto narrow(Fragment<float, kCount> d) {
    return generate<kCount / 2>([&](int i) {
      return packHalves(__vx::__binary16::__from_float(d[2 * i]),
                        __vx::__binary16::__from_float(d[2 * i + 1]));
    });
  }
};

} // namespace accumulator
} // namespace vx::device::matrix

/// Begins the function for an intrinsic with so many registers of A, B and C.
#define VX_PRODUCT(name, na, nb, C, nc)                                                            \
  [[gnu::flatten]] auto VX_NVVM(name)(VX_PARAMETERS(uint32_t, na, a),                              \
                                      VX_PARAMETERS(uint32_t, nb, b), VX_PARAMETERS(C, nc, c))
#define VX_FACTORS(na, nb) VX_FRAGMENT(uint32_t, na, a), VX_FRAGMENT(uint32_t, nb, b)

/// NVVM names the type of B only where it differs from that of A.
#define VX_ALL_SIGNS(DEFINE, prefix, bits, ...)                                                    \
  DEFINE(prefix##_s##bits, s##bits, s##bits, __VA_ARGS__)                                          \
  DEFINE(prefix##_u##bits, u##bits, u##bits, __VA_ARGS__)                                          \
  DEFINE(prefix##_s##bits##_u##bits, s##bits, u##bits, __VA_ARGS__)                                \
  DEFINE(prefix##_u##bits##_s##bits, u##bits, s##bits, __VA_ARGS__)

#define VX_BIT_PRODUCT(name, operation, na, nb, nc)                                                \
  VX_PRODUCT(name, na, nb, int32_t, nc) {                                                          \
    return accumulate(multiply<BitOperation::operation>(VX_FACTORS(na, nb)),                       \
                      VX_FRAGMENT(int32_t, nc, c), false);                                         \
  }
