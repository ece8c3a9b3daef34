// The SIMD intrinsics, which take a word as two halves or four bytes.

#include "runtime/device/Library.h"

using namespace vx::device;

namespace {

template <class Element> VX_INLINE int32_t elementOf(uint32_t word, size_t index) {
  return static_cast<Element>(word >> 8 * sizeof(Element) * index);
}

/// Applies an operation to each pair of elements, and keeps the low bits of its results.
template <class Element, class Operation>
VX_INLINE uint32_t elementwise(uint32_t a, uint32_t b, Operation operation) {
  constexpr uint32_t kBits = 8 * sizeof(Element);
  uint32_t word = 0;
#pragma unroll
  for (size_t i = 0; i < 32 / kBits; ++i) {
    const uint32_t result = operation(elementOf<Element>(a, i), elementOf<Element>(b, i));
    word |= result % (1U << kBits) << kBits * i;
  }
  return word;
}

template <class Element> VX_INLINE uint32_t sumOfElements(uint32_t word) {
  uint32_t sum = 0;
#pragma unroll
  for (size_t i = 0; i < 4 / sizeof(Element); ++i)
    sum += elementOf<Element>(word, i);
  return sum;
}

template <class Element> VX_INLINE int32_t saturated(int32_t value) {
  constexpr int32_t kCount = 1 << 8 * sizeof(Element);
  constexpr int32_t kLowest = Element(-1) < 0 ? -kCount / 2 : 0;
  return clamp(value, kLowest, kLowest + kCount - 1);
}

/// Halfway cases go away from zero.
VX_INLINE int32_t average(int32_t a, int32_t b) { return (a + b + (a + b >= 0)) >> 1; }

} // namespace

// `result` is an expression of the elements a and b, of type Element.
#define VX_BINARY(name, T, result)                                                                 \
  uint32_t __nv_##name(uint32_t left, uint32_t right) {                                            \
    using Element = T;                                                                             \
    return elementwise<Element>(left, right, [](int32_t a, int32_t b) { return result; });         \
  }
#define VX_SIGNED(name, result)                                                                    \
  VX_BINARY(name##2, int16_t, result) VX_BINARY(name##4, int8_t, result)
#define VX_UNSIGNED(name, result)                                                                  \
  VX_BINARY(name##2, uint16_t, result) VX_BINARY(name##4, uint8_t, result)
#define VX_BOTH(name, result) VX_SIGNED(name##s, result) VX_UNSIGNED(name##u, result)

#define VX_COMPARISON(DEFINE, name, test)                                                          \
  DEFINE(vset##name, a test b) DEFINE(vcmp##name, -(a test b))

#define VX_DERIVED(count, Unsigned)                                                                \
  uint32_t __nv_vneg##count(uint32_t a) { return __nv_vsub##count(0, a); }                         \
  uint32_t __nv_vnegss##count(uint32_t a) { return __nv_vsubss##count(0, a); }                     \
  uint32_t __nv_vabs##count(uint32_t a) { return __nv_vabsdiffs##count(a, 0); }                    \
  uint32_t __nv_vabsss##count(uint32_t a) { return __nv_vmaxs##count(a, __nv_vnegss##count(a)); }  \
  uint32_t __nv_vsads##count(uint32_t a, uint32_t b) {                                             \
    return sumOfElements<Unsigned>(__nv_vabsdiffs##count(a, b));                                   \
  }                                                                                                \
  uint32_t __nv_vsadu##count(uint32_t a, uint32_t b) {                                             \
    return sumOfElements<Unsigned>(__nv_vabsdiffu##count(a, b));                                   \
  }

extern "C" {

VX_UNSIGNED(vadd, a + b)
VX_UNSIGNED(vsub, a - b)
VX_SIGNED(vaddss, saturated<Element>(a + b))
VX_SIGNED(vsubss, saturated<Element>(a - b))
VX_UNSIGNED(vaddus, saturated<Element>(a + b))
VX_UNSIGNED(vsubus, saturated<Element>(a - b))
VX_UNSIGNED(vhaddu, (a + b) >> 1)
VX_BOTH(vavg, average(a, b))
VX_BOTH(vabsdiff, max(a, b) - min(a, b))
VX_BOTH(vmin, min(a, b))
VX_BOTH(vmax, max(a, b))

VX_COMPARISON(VX_UNSIGNED, eq, ==)
VX_COMPARISON(VX_UNSIGNED, ne, !=)
VX_COMPARISON(VX_BOTH, lt, <)
VX_COMPARISON(VX_BOTH, le, <=)
VX_COMPARISON(VX_BOTH, gt, >)
VX_COMPARISON(VX_BOTH, ge, >=)

VX_DERIVED(2, uint16_t)
VX_DERIVED(4, uint8_t)
}
