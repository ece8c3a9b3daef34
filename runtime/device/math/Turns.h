// Payne and Hanek's reduction of huge angles: it multiplies by just those bits of 1 / (2 pi) that
// give the fraction.
#pragma once

#include "runtime/device/math/Math.h"
#include "runtime/device/math/Tables.h"

namespace vx::device {

/// From here on the simpler reductions lose digits.
inline constexpr double kHugeAngle = 0x1p40;

using Turns = unsigned __int128;

/// What is left of the angle after whole turns, in units of 2^-128 turns. It is huge and finite.
VX_INLINE Turns fractionOfTurn(double radians) {
  constexpr uint64_t kLeadingBit = uint64_t{1} << kFractionBits;
  const auto bits = bitCast<uint64_t>(abs(radians));
  const Turns mantissa = bits % kLeadingBit + kLeadingBit;
  // The table starts with a word for the whole part.
  const uint64_t first = (bits >> kFractionBits) - kExponentBias - kFractionBits + 64;
  const auto window = [&](uint64_t word) {
    const uint64_t *words = kTurnsPerRadian + first / 64 + word;
    return words[0] << first % 64 | words[1] >> 1 >> (63 - first % 64);
  };
  const Turns turns =
      (mantissa * window(0) << 64) + mantissa * window(1) + (mantissa * window(2) >> 64);
  return radians < 0 ? -turns : turns;
}

} // namespace vx::device
