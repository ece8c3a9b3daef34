// mma.sp, in all the shapes of sm_80. Of every four *units* along a row, A stores two, and a nibble
// of metadata has their two places. A unit is 16 bits of floats, or 8 bits of integers.
//
// A is spread out with zeros, and then multiplied as a dense matrix.

#include "runtime/device/matrix/Products.h"

using namespace vx::device;
using namespace vx::device::matrix;

namespace {

struct Sparsity {
  uint32_t metadata;
  uint32_t selector; ///< Which of a quad's lanes have the metadata.
};

/// The registers of the dense A. Stored word j of a row becomes its words 2j and 2j + 1.
template <int kUnitBits, int kStored>
VX_INLINE auto spreadOut(Fragment<uint32_t, kStored> stored, Sparsity sparsity) {
  constexpr int kGivingLanes = kUnitBits == 8 ? kStored : kStored / 2;
  constexpr uint32_t kUnitMask = (1U << kUnitBits) - 1;
  const uint32_t firstLane = quad() * kQuadLanes;
  return generate<2 * kStored>([&](int i) -> uint32_t {
    const int source = i / 4 * 2 + i % 2;
    const uint32_t word = i / 2 % 2 * kQuadLanes + placeInQuad(); // Of the 8 that `source` makes.
    const uint32_t giver = firstLane + sparsity.selector * kGivingLanes;
    const uint32_t units = fromLane(stored[source], firstLane + word / 2);

    // Four units are one word of integers, or two of floats.
    const bool isOneWord = kUnitBits == 8;
    const uint32_t pair = isOneWord ? units >> word % 2 * 16 : units;
    const uint32_t places =
        isOneWord ? fromLane(sparsity.metadata, giver + source) >> 4 * word
                  : fromLane(sparsity.metadata, giver + source / 2) >> (i % 2 * 16 + word / 2 * 4);
    const uint64_t four = uint64_t{pair & kUnitMask} << places % 4 * kUnitBits |
                          uint64_t{pair >> kUnitBits & kUnitMask} << places / 4 % 4 * kUnitBits;
    return isOneWord ? four : four >> word % 2 * 32;
  });
}

template <class Element, int kB> VX_INLINE bool isAllFinite(Fragment<uint32_t, kB> b) {
  float zero = 0;
  forEach<kB * 32 / Element::kBits>(
      [&](int i) { zero = fma(0.0F, Element::widen(b[i % kB] >> i / kB * Element::kBits), zero); });
  return __vx_vote_all(zero == 0);
}

/// One step of the product, with only the elements of A whose bits are set in `kept`.
template <class Element>
[[gnu::noinline]] Fragment<float, 4> multiplyKept(Fragment<uint32_t, 2> a,
                                                  Fragment<uint32_t, 2> kept, uint32_t b) {
  return generate<4>([&](int i) {
    float sum = -0.0F;
    for (uint32_t place = 0; place < kQuadLanes; ++place) {
      const uint32_t left = fromLane(a[i / 2], quad() * kQuadLanes + place);
      const uint32_t bits = fromLane(kept[i / 2], quad() * kQuadLanes + place);
      const uint32_t right = fromLane(b, (2 * placeInQuad() + i % 2) * kQuadLanes + place);
      for (int shift = 0; shift < 32; shift += Element::kBits)
        if ((bits >> shift & 1) != 0)
          sum = fma(Element::widen(left >> shift), Element::widen(right >> shift), sum);
    }
    return sum;
  });
}

template <class Element, int kCount>
VX_INLINE Fragment<float, 4> addSparseProduct(Fragment<uint32_t, kCount> stored,
                                              Fragment<uint32_t, kCount> b, Fragment<float, 4> c,
                                              Sparsity sparsity) {
  const auto a = spreadOut<16>(stored, sparsity);
  if (isAllFinite<Element>(b))
    return addProduct<Element>(a, b, c);

  // A zero that was filled in must not meet an infinity or a NaN.
  const auto kept = spreadOut<16>(generate<kCount>([](int) { return UINT32_MAX; }), sparsity);
  forEach<kCount>([&](int k) {
    c = accumulate(multiplyKept<Element>(slice<2>(a, k), slice<2>(kept, k), b[k]), c);
  });
  return c;
}

} // namespace

// A and B have `count` registers each. They are out of line, since spreading A out takes some
// hundred instructions.
#define VX_SPARSE(name, count, C, nc)                                                              \
  [[gnu::noinline, gnu::flatten]] auto VX_NVVM(mma_sp_##name)(                                     \
      VX_PARAMETERS(uint32_t, count, a), VX_PARAMETERS(uint32_t, count, b),                        \
      VX_PARAMETERS(C, nc, c), uint32_t metadata, uint32_t selector)

#define VX_FLOATS(shape, suffix, type, count, C, nc)                                               \
  VX_SPARSE(shape##_row_col_##suffix, count, accumulator::C::Register, nc) {                       \
    const auto c = accumulator::C::widen(VX_FRAGMENT(accumulator::C::Register, nc, c));            \
    return accumulator::C::narrow(                                                                 \
        addSparseProduct<element::type>(VX_FACTORS(count, count), c, {metadata, selector}));       \
  }
#define VX_HALVES(shape, count)                                                                    \
  VX_FLOATS(shape, f16_f16, f16, count, f16, 2)                                                    \
  VX_FLOATS(shape, f32_f32, f16, count, f32, 4)                                                    \
  VX_FLOATS(shape, bf16, bf16, count, f32, 4)

#define VX_INTEGER(name, A, B, count, saturates)                                                   \
  VX_SPARSE(name, count, int32_t, 4) {                                                             \
    return addProduct<element::A, element::B>(                                                     \
        spreadOut<8>(VX_FRAGMENT(uint32_t, count, a), {metadata, selector}),                       \
        VX_FRAGMENT(uint32_t, count, b), VX_FRAGMENT(int32_t, 4, c), saturates);                   \
  }
#define VX_INTEGERS(shape, bits, count)                                                            \
  VX_ALL_SIGNS(VX_INTEGER, shape##_row_col, bits, count, false)                                    \
  VX_ALL_SIGNS(VX_INTEGER, shape##_row_col_satfinite, bits, count, true)

extern "C" {
VX_HALVES(m16n8k16, 2)
VX_HALVES(m16n8k32, 4)
VX_FLOATS(m16n8k8, tf32, tf32, 2, f32, 4)
VX_FLOATS(m16n8k16, tf32, tf32, 4, f32, 4)
VX_INTEGERS(m16n8k32, 8, 2)
VX_INTEGERS(m16n8k64, 8, 4)
VX_INTEGERS(m16n8k64, 4, 2)
VX_INTEGERS(m16n8k128, 4, 4)
}
