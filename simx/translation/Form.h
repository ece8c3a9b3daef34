// How translated code holds a value. The translator gives every register a Form at every
// instruction, so that most arithmetic is on one scalar and most accesses know their shape:
//
//   value[lane] = base + offsets[lane] + step * steps[lane] + (vector[lane] << shift)
//
// `offsets` and `steps` are patterns, which are constants of the translation. The base, the step
// and the vector are held in the warp's Frame. A loop counter has only a base; `threadIdx.x` has
// offsets too; `&a[threadIdx.y * n]` has steps; `&a[b[i]]` has a vector.
#pragma once

#include "isa/model/Lanes.h"
#include "simx/Model.h"

#include <cstdint>

namespace vx::simx::jit {

/// Lane 0's entry is always zero.
using LanePattern = Lanes<int64_t>;
using PatternId = uint16_t;
inline constexpr PatternId kNoPattern = 0; ///< All zeros.

/// Where the base comes from.
enum class Anchor : uint8_t {
  Nothing, ///< The value is undefined, and reads as zero.
  Zero,    ///< `constant`.
  Code,    ///< `constant` plus the address of the region that holds the code.
  Hart,    ///< `constant` plus `perHart` times the number of lane 0's hart.
  Held,    ///< In the frame. Its low `knownBits` bits are those of `constant`.
};

enum class VectorKind : uint8_t {
  None,
  Words,         ///< 32 bits a lane, sign-extended.
  UnsignedWords, ///< 32 bits a lane, zero-extended.
  Singles,       ///< 32 bits a lane, boxed in a NaN.
  Wide,          ///< 64 bits a lane.
};

/// What an address probably points into. Nothing's correctness depends on it.
enum class Provenance : uint8_t { Unknown, Arguments, Code, Shared };

struct Form {
  uint64_t constant = 0;
  uint64_t perHart = 0;
  /// The value's range. Without a vector it holds for inactive lanes too.
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
  PatternId offsets = kNoPattern;
  PatternId steps = kNoPattern;
  Anchor anchor = Anchor::Zero;
  uint8_t knownBits = 0;
  uint8_t stepZeros = 0; ///< This many low bits of the step are zero.
  VectorKind vector = VectorKind::None;
  uint8_t shift = 0;
  /// Any NaN in the vector stands for the canonical one: a single's, or if it is Wide a double's.
  bool hasRawNans = false;
  Provenance provenance = Provenance::Unknown;
  /// In how many splits and divergent loops the warp was when it wrote the value. Each level has
  /// its own scalars, so those of the lanes that wait outside stay as they are.
  uint8_t level = 0;
  uint32_t padding = 0;

  bool operator==(const Form &) const = default;

  bool hasVector() const { return vector != VectorKind::None; }
  bool hasPattern() const { return offsets != kNoPattern || steps != kNoPattern; }
  bool hasScalars() const { return anchor == Anchor::Held || steps != kNoPattern; }
  bool isUniform() const { return !hasVector() && !hasPattern(); }
  bool isConstant() const { return isUniform() && anchor <= Anchor::Zero; }
  bool isConstant(uint64_t value) const { return isConstant() && constant == value; }
  /// The vector is all that there is to it, apart from the shift.
  bool isBareVector() const {
    return hasVector() && !hasPattern() && anchor == Anchor::Zero && constant == 0;
  }
  bool liesIn(int64_t low, int64_t high) const { return low <= lowest && highest <= high; }
  bool fitsWord() const { return liesIn(INT32_MIN, INT32_MAX); }
  bool fitsUnsignedWord() const { return liesIn(0, UINT32_MAX); }
  bool isBoxed() const { return liesIn(-(int64_t{1} << 32), -1); }
};

} // namespace vx::simx::jit
