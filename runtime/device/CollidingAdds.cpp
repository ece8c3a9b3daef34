// For the lanes whose atomic addition of floats has just failed, what each will find in memory at
// its next attempt; passes/lower/FloatAdds.cpp makes the loop. The sums are formed one by one, in
// the order of the lanes, since any other order would round differently and so guess wrong.

#include "runtime/device/Lanes.h"

using namespace vx::device;

namespace {

/// Fewer lanes take turns in fewer instructions than a guess needs.
constexpr int kLeastLanes = 8;
constexpr int kUnrolled = 8;

template <class Bits, class T> VX_INLINE Bits guess(uint64_t address, Bits seen, T addend) {
  const uint32_t lanes = activeLanes();
  if (__vx_vote_any(readLane(address, lastLane(lanes)) != address))
    return seen;
  const int count = __builtin_popcount(lanes);
  if (count < kLeastLanes)
    return seen;

  // Each round makes one more lane's sum right. The first lane reads itself, and adds nothing more.
  const uint32_t own = 1U << laneId();
  const uint32_t earlier = lanes & (own - 1);
  const uint32_t previous = lastLane(earlier == 0 ? own : earlier);
  const T step = earlier == 0 ? T(-0.0) : addend;
  auto sum = bitCast<Bits>(bitCast<T>(seen) + addend);
#pragma unroll 1
  for (int right = 1; right < count; right += kUnrolled)
#pragma unroll
    for (int round = 0; round < kUnrolled; ++round)
      sum = bitCast<Bits>(bitCast<T>(readLane(sum, previous)) + step);
  const Bits found = readLane(sum, previous);
  return earlier == 0 ? seen : found;
}

} // namespace

extern "C" {

[[gnu::noinline, gnu::cold]] int32_t __vx_guess_float(uint64_t address, int32_t seen,
                                                      float addend) {
  return guess(address, seen, addend);
}

[[gnu::noinline, gnu::cold]] int64_t __vx_guess_double(uint64_t address, int64_t seen,
                                                       double addend) {
  return guess(address, seen, addend);
}
}
