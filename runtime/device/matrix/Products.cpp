// A lane's elements of A and of B lie at the same places along k. So each lane keeps its A, fetches
// the B of all eight columns for those places, and makes partial sums, which its quad then adds up.
// For m16n8k16 that is 64 multiply-adds, the fewest possible, and 44 shuffles.
//
// Every element of the result is summed in the same order.

#include "runtime/device/matrix/Products.h"

namespace vx::device::matrix {
namespace {

/// `multiplyAdd(sum, x, y)` adds the product of an element of A and one of B.
template <class Sum, class T, int kRows, int kDepth, class MultiplyAdd>
VX_INLINE auto multiplyTile(const Fragment<Fragment<T, kDepth>, kRows> &a,
                            const Fragment<T, kDepth> &b, Sum zero, MultiplyAdd multiplyAdd) {
  const uint32_t lane = laneId();
  // The part of the result that belongs to the lane whose number differs by `partner`.
  const auto partFor = [&](int partner) {
    Fragment<Sum, 2 * kRows> sums = generate<2 * kRows>([&](int) { return zero; });
    forEach<2>([&](int i) {
      const uint32_t column = 2 * (placeInQuad() ^ partner) + i;
      forEach<kDepth>([&](int k) {
        const T right = fromLane(b[k], column * kQuadLanes + placeInQuad());
        forEach<kRows>(
            [&](int row) { sums[2 * row + i] = multiplyAdd(sums[2 * row + i], a[row][k], right); });
      });
    });
    return sums;
  };
  const auto exchange = [&](auto kept, auto sent, int partner) {
    return generate<2 * kRows>(
        [&](int i) -> Sum { return kept[i] + fromLane(sent[i], lane ^ partner); });
  };
  const auto near = exchange(partFor(0), partFor(1), 1);
  return exchange(near, exchange(partFor(2), partFor(3), 1), 2);
}

template <class Element, class... Words> VX_INLINE auto unpackFloats(Words... words) {
  constexpr int kPerWord = 32 / Element::kBits;
  const uint32_t all[] = {words...};
  return generate<kPerWord * sizeof...(words)>(
      [&](int i) { return Element::widen(all[i / kPerWord] >> i % kPerWord * Element::kBits); });
}

/// Adding to -0 changes nothing, so the first step becomes a plain multiplication.
template <int kDepth>
VX_INLINE Fragment<float, 4> multiplyUnpacked(Fragment<float, kDepth> upper,
                                              Fragment<float, kDepth> lower,
                                              Fragment<float, kDepth> b) {
  return multiplyTile(Fragment<Fragment<float, kDepth>, 2>{upper, lower}, b, -0.0F,
                      [](float sum, float x, float y) { return fma(x, y, sum); });
}

template <int kBits> VX_INLINE auto unpackIntegers(uint32_t word, int32_t signBit) {
  return generate<32 / kBits>(
      [&](int i) -> int32_t { return ((word >> i * kBits) % (1U << kBits) ^ signBit) - signBit; });
}

} // namespace

template <class Element>
[[gnu::noinline, gnu::flatten]] Fragment<float, 4> multiplyFloats(uint32_t upper, uint32_t lower,
                                                                  uint32_t b) {
  return multiplyUnpacked(unpackFloats<Element>(upper), unpackFloats<Element>(lower),
                          unpackFloats<Element>(b));
}

template <class Element>
[[gnu::noinline, gnu::flatten]] Fragment<float, 4> multiplyFloats(uint32_t upper0, uint32_t lower0,
                                                                  uint32_t upper1, uint32_t lower1,
                                                                  uint32_t b0, uint32_t b1) {
  return multiplyUnpacked(unpackFloats<Element>(upper0, upper1),
                          unpackFloats<Element>(lower0, lower1), unpackFloats<Element>(b0, b1));
}

template <int kBits, int kRows>
[[gnu::noinline, gnu::flatten]] Fragment<int32_t, 2 * kRows>
multiplyIntegers(uint32_t upper, uint32_t lower, uint32_t b, int32_t signOfA, int32_t signOfB) {
  const auto a = generate<kRows>(
      [&](int row) { return unpackIntegers<kBits>(row == 0 ? upper : lower, signOfA); });
  return multiplyTile(a, unpackIntegers<kBits>(b, signOfB), int32_t{0},
                      [](int32_t sum, int32_t x, int32_t y) { return sum + x * y; });
}

template <BitOperation kOperation, int kRows>
[[gnu::noinline, gnu::flatten]] Fragment<int32_t, 2 * kRows> countBits(uint32_t upper,
                                                                       uint32_t lower, uint32_t b) {
  using Word = Fragment<uint32_t, 1>;
  const auto a = generate<kRows>([&](int row) { return Word{row == 0 ? upper : lower}; });
  return multiplyTile(a, Word{b}, int32_t{0}, [](int32_t sum, uint32_t x, uint32_t y) {
    return sum + __builtin_popcount(kOperation == BitOperation::And ? x & y : x ^ y);
  });
}

template <Rounding kMode>
[[gnu::noinline, gnu::flatten]] Fragment<double, 2> multiplyAddDoubles(double a, double b,
                                                                       double c0, double c1) {
  Fragment<double, 2> sums{c0, c1};
  forEach<kQuadLanes>([&](int k) {
    const double left = fromLane(a, quad() * kQuadLanes + k);
    forEach<2>([&](int i) {
      const double right = fromLane(b, (2 * placeInQuad() + i) * kQuadLanes + k);
      sums[i] = multiplyAdd<kMode>(left, right, sums[i]);
    });
  });
  return sums;
}

#define VX_DOUBLE_PRODUCT(mode, nvvm, cuda)                                                        \
  template Fragment<double, 2> multiplyAddDoubles<mode>(double, double, double, double);
#define VX_FLOAT_PRODUCTS(type)                                                                    \
  template Fragment<float, 4> multiplyFloats<element::type>(VX_PARAMETERS(uint32_t, 2, a),         \
                                                            uint32_t);                             \
  template Fragment<float, 4> multiplyFloats<element::type>(VX_PARAMETERS(uint32_t, 4, a),         \
                                                            VX_PARAMETERS(uint32_t, 2, b));
#define VX_INTEGER_PRODUCTS(rows)                                                                  \
  template Fragment<int32_t, 2 * rows> multiplyIntegers<8, rows>(uint32_t, uint32_t, uint32_t,     \
                                                                 int32_t, int32_t);                \
  template Fragment<int32_t, 2 * rows> multiplyIntegers<4, rows>(uint32_t, uint32_t, uint32_t,     \
                                                                 int32_t, int32_t);                \
  template Fragment<int32_t, 2 * rows> countBits<BitOperation::And, rows>(uint32_t, uint32_t,      \
                                                                          uint32_t);               \
  template Fragment<int32_t, 2 * rows> countBits<BitOperation::Xor, rows>(uint32_t, uint32_t,      \
                                                                          uint32_t);

VX_FOR_ROUNDINGS(VX_DOUBLE_PRODUCT)
VX_FLOAT_PRODUCTS(f16)
VX_FLOAT_PRODUCTS(bf16)
VX_FLOAT_PRODUCTS(tf32)
VX_INTEGER_PRODUCTS(1)
VX_INTEGER_PRODUCTS(2)

} // namespace vx::device::matrix
