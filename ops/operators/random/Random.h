// Pseudorandom numbers in the order of cuRAND's host API.
//
// The numbers come from many *streams*, which are the generator's first subsequences and take
// turns. In a turn Philox gives four numbers, and the others give one, or a pair of normal ones. A
// *position* counts Philox's numbers, or the others' turns.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

enum class Generator { Xorwow, Mrg32k3a, Philox };

inline constexpr int64_t kRandomStateWords = 8;

/// Sets the streams as they are after drawing 32-bit integers up to a position.
struct RandomSeed {
  Generator generator = {};
  Tensor states;        ///< int64 [streams, kRandomStateWords], contiguous.
  int64_t seed = 0;     ///< Its 64 bits count, and not its sign.
  int64_t position = 0; ///< The same.

  static const Operator &definition();
};

struct Random {
  enum class Distribution {
    Bits,    ///< int32.
    Uniform, ///< float32 or float64, in (0, 1].
    Normal,  ///< float32 or float64, and but for Philox an even count.
    LogNormal
  };

  Generator generator = {};
  Distribution distribution = {};
  Tensor states;        ///< From RandomSeed. They move on.
  Tensor out;           ///< Contiguous.
  int64_t position = 0; ///< RandomSeed's, plus the `advance` of each call since.
  double mean = 0;      ///< Of the normal numbers.
  double deviation = 1; ///< The same.

  bool drawsPairs() const { return distribution >= Distribution::Normal; }
  int64_t advance() const {
    return out.elements() / (drawsPairs() && generator != Generator::Philox ? 2 : 1);
  }

  static const Operator &definition();
};

} // namespace vx::ops
