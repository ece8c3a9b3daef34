// Jumps ahead in the XORWOW generator of curand_kernel.h.
//
// A step of its shift register is a linear map T, and T to the power n equals r(T), where r is the
// remainder of x to the n by T's characteristic polynomial. So any jump takes 160 steps, given r.
// The tables hold r for each hexadecimal digit of a distance.

#include "include/cuda/vxcc/xorwow.h"
#include "runtime/device/Library.h"

using namespace vx::device;

namespace {

constexpr int kWords = 5;
constexpr int kDigitBits = 4;
constexpr int kDigits = 64 / kDigitBits;
constexpr int kRadix = 1 << kDigitBits;
constexpr int kLogSubsequenceLength = 67;

/// Bit i is the coefficient of x to the i.
struct Polynomial {
  unsigned __int128 low = 0;
  uint32_t high = 0;

  constexpr uint32_t word(int index) const {
    return index == kWords - 1 ? high : low >> 32 * index;
  }
  constexpr Polynomial operator+(Polynomial other) const {
    return {low ^ other.low, high ^ other.high};
  }
};

/// The characteristic polynomial, without its term of degree 160.
constexpr Polynomial kOverflow = {
    static_cast<unsigned __int128>(0x0F3C003500062121) << 64 | 0x0861003000060001, 0xF0E};

constexpr Polynomial multiply(Polynomial a, Polynomial b) {
  Polynomial product;
  for (int i = 0; i < kWords; ++i) {
    const uint32_t word = b.word(i);
    for (int bit = 0; bit < 32; ++bit) {
      if (word >> bit & 1)
        product = product + a;
      const Polynomial shifted{a.low << 1, a.high << 1 | static_cast<uint32_t>(a.low >> 127)};
      a = a.high >> 31 ? shifted + kOverflow : shifted;
    }
  }
  return product;
}

struct JumpTable {
  /// The unit of distance is 2 to the `logUnit` steps.
  constexpr explicit JumpTable(int logUnit) {
    Polynomial place{2};
    for (int i = 0; i < logUnit; ++i)
      place = multiply(place, place);
    for (auto &forPlace : remainders) {
      Polynomial power{1};
      for (auto &words : forPlace) {
        for (int i = 0; i < kWords; ++i)
          words[i] = power.word(i);
        power = multiply(power, place);
      }
      place = power;
    }
  }

  uint32_t remainders[kDigits][kRadix][kWords] = {};
};

constexpr JumpTable kSteps(0);
constexpr JumpTable kSubsequences(kLogSubsequenceLength);

VX_INLINE void apply(const uint32_t (&remainder)[kWords], uint32_t *state) {
  uint32_t power[kWords];
  uint32_t sum[kWords] = {};
  __builtin_memcpy(power, state, sizeof power);
  for (const uint32_t word : remainder) {
#pragma unroll
    for (int bit = 0; bit < 32; ++bit) {
#pragma unroll
      for (int i = 0; i < kWords; ++i)
        sum[i] ^= power[i] & -(word >> bit & 1);
      __vx::__xorwow_shift(power);
    }
  }
  __builtin_memcpy(state, sum, sizeof sum);
}

} // namespace

extern "C" [[gnu::noinline]] void __vx_xorwow_jump(uint32_t *state, uint64_t distance,
                                                   bool inSubsequences) {
  const JumpTable &table = inSubsequences ? kSubsequences : kSteps;
  for (int place = 0; distance != 0; ++place, distance /= kRadix)
    apply(table.remainders[place][distance % kRadix], state);
}
