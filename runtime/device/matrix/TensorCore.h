// The tensor core, in the shapes of NVIDIA's mma.
#pragma once

#include "runtime/device/matrix/Elements.h"
#include "runtime/device/matrix/Fragment.h"

namespace vx::device::matrix::tensor {

struct Format {
  isa::RFields product; ///< The instruction, or 0 if there is none.
  isa::Feature feature;
  unsigned unusedBits = 0; ///< At the low end of NVIDIA's register.
};

template <class Element> inline constexpr Format kFormat{};
// clang-format off
template <> inline constexpr Format kFormat<element::tf32>{isa::words::kMmaTf32, isa::Feature::TensorTf32, 13};
template <> inline constexpr Format kFormat<element::f16> {isa::words::kMmaF16,  isa::Feature::Tensor};
template <> inline constexpr Format kFormat<element::bf16>{isa::words::kMmaBf16, isa::Feature::Tensor};
template <> inline constexpr Format kFormat<element::s8>  {isa::words::kMmaS8,   isa::Feature::TensorInt8};
template <> inline constexpr Format kFormat<element::u8>  {isa::words::kMmaU8,   isa::Feature::TensorInt8};
template <> inline constexpr Format kFormat<element::s4>  {isa::words::kMmaS4,   isa::Feature::TensorInt4};
template <> inline constexpr Format kFormat<element::u4>  {isa::words::kMmaU4,   isa::Feature::TensorInt4};
// clang-format on

template <class Element> VX_INLINE bool takes() {
  return kFormat<Element>.product.word != 0 && __vx_has_feature(kFormat<Element>.feature);
}

/// Each register of B is a step. A has one or two for it, and C twice as many.
template <class Element, int kA, int kB, class Sum, int kC>
VX_INLINE Fragment<Sum, kC> addProduct(Fragment<uint32_t, kA> a, Fragment<uint32_t, kB> b,
                                       Fragment<Sum, kC> c) {
  constexpr Format kUsed = kFormat<Element>;
  constexpr int kRows = kA / kB;
  auto sums = generate<4>([&](int i) { return i < kC ? bitCast<float>(c[i % kC]) : 0; });
  forEach<kB>([&](int k) {
    const uint32_t upper = a[k * kRows] >> kUsed.unusedBits;
    const uint32_t lower = kRows == 2 ? a[k * kRows + kRows - 1] >> kUsed.unusedBits : 0;
    const auto [s0, s1, s2, s3] =
        __vx_product_step(kUsed.product.word, upper, lower, b[k] >> kUsed.unusedBits, sums[0],
                          sums[1], sums[2], sums[3]);
    sums = {s0, s1, s2, s3};
  });
  return generate<kC>([&](int i) { return bitCast<Sum>(sums[i]); });
}

} // namespace vx::device::matrix::tensor
