// What one Vortex device has and another may lack. The compiler uses only the features of its
// target, an image lists those that it needs, and the runtime refuses an image that needs more than
// the device has.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// Images store these numbers, so a new feature goes at the end.
enum class Feature : uint32_t {
  Atomics,         ///< The extension A, in global memory and across all cores.
  CompareAndSwap,  ///< Zacas.
  HalfConversions, ///< Zfhmin.
  SharedAtomics,
  FullBarriers,  ///< There are 16, and they do not wait for a warp that has retired.
  Traps,         ///< ebreak ends the launch, and the host hears of it.
  CoherentLoads, ///< A load sees what another core has stored during the launch.
  Tensor,        ///< The dense warp product, of fp16 and bf16.
  TensorTf32,
  TensorInt8,
  TensorInt4,
};

struct Features {
  uint32_t bits = 0;

  template <class... Each> static constexpr Features of(Each... each) {
    return {((uint32_t{1} << static_cast<uint32_t>(each)) | ...)};
  }

  constexpr bool has(Feature feature) const { return (bits & of(feature).bits) != 0; }
  constexpr bool empty() const { return bits == 0; }

  constexpr Features operator|(Features other) const { return {bits | other.bits}; }
  constexpr Features operator&(Features other) const { return {bits & other.bits}; }
  constexpr Features operator-(Features other) const { return {bits & ~other.bits}; }
  constexpr Features &operator|=(Features other) { return *this = *this | other; }
  constexpr bool operator==(const Features &) const = default;
};

inline constexpr Features kTensorFeatures =
    Features::of(Feature::Tensor, Feature::TensorTf32, Feature::TensorInt8, Feature::TensorInt4);

/// Upstream Vortex 3.0 can be built to have these.
inline constexpr Features kUpstreamFeatures =
    Features::of(Feature::Atomics, Feature::CoherentLoads);

/// It cannot be built to have these, and the compiler has a software form for each.
inline constexpr Features kEmulatedFeatures =
    Features::of(Feature::CompareAndSwap, Feature::HalfConversions, Feature::SharedAtomics,
                 Feature::FullBarriers, Feature::Traps);

/// Those of simx and rtlsim.
inline constexpr Features kAllFeatures = kUpstreamFeatures | kEmulatedFeatures | kTensorFeatures;

/// What vxcc's images may need if they are too old to say.
inline constexpr Features kUnstatedNeeds = kUpstreamFeatures | kEmulatedFeatures;

} // namespace vx::isa
