// Shuffles, votes, matches and reductions. Vortex's instructions take all the active lanes; a
// member mask, which may differ from lane to lane, then picks out each lane's own group.

#include "runtime/device/Lanes.h"

using namespace vx::device;

/// The result of an intrinsic that also sets a predicate.
template <class T> struct WithPredicate {
  T value;
  bool predicate;
};

namespace {

enum class Shuffle { Up, Down, Butterfly, Index };

/// `b` and `c` are the operands of PTX's shfl.
template <Shuffle kKind, class T>
VX_INLINE WithPredicate<T> shuffle(T value, uint32_t b, uint32_t c) {
  const uint32_t operand = b & kLaneBits;
  const uint32_t clampLane = c & kLaneBits;
  const uint32_t segment = c >> 8 & kLaneBits;
  const uint64_t control = operand | clampLane << 6 | segment << 12;
  // Extending the sign is free on RV64.
  const int64_t word = bitCast<int32_t>(value);
  const auto narrow = [](uint64_t result) { return bitCast<T>(static_cast<uint32_t>(result)); };

  const uint32_t lane = laneId();
  const uint32_t first = lane & segment;
  const uint32_t limit = first | (clampLane & ~segment);
  if constexpr (kKind == Shuffle::Up) {
    // Vortex ignores the clamp here. It is nearly always 0, and then this test folds away.
    const T result = narrow(__vx_shfl_up(word, control));
    const bool inRange = lane >= limit + operand;
    return {clampLane != 0 && !inRange ? value : result, inRange};
  } else if constexpr (kKind == Shuffle::Down) {
    return {narrow(__vx_shfl_down(word, control)), lane + operand <= limit};
  } else if constexpr (kKind == Shuffle::Butterfly) {
    return {narrow(__vx_shfl_bfly(word, control)), (lane ^ operand) <= limit};
  } else {
    return {narrow(__vx_shfl_idx(word, control)), (first | (operand & ~segment)) <= limit};
  }
}

VX_INLINE uint32_t firstLane(uint32_t lanes) { return __builtin_ctzg(lanes, int{kWarpLanes}); }

/// Parts the lanes by a few bits of a hash at a time, until each group has one value. Different
/// values have different hashes, and nearly always differ in the first dozen bits.
template <class T> VX_INLINE uint32_t matchAny(uint32_t members, T value) {
  constexpr int kBits = 8 * sizeof(T);
  constexpr int kBitsPerRound = 3;
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  T hash = value * (kGoldenRatio >> (64 - kBits));
  uint32_t peers = activeLanes();
  while (__vx_vote_any(readLane(value, lastLane(peers)) != value)) {
    uint32_t others = 0;
#pragma unroll
    for (int bit = 0; bit < kBitsPerRound; ++bit) {
      const int64_t allOrNone = hash >> (kBits - 1);
      others |= __vx_vote_ballot(allOrNone) ^ allOrNone;
      hash <<= 1;
    }
    peers &= ~others;
  }
  return peers & members;
}

template <class T> VX_INLINE WithPredicate<uint32_t> matchAll(uint32_t mask, T value) {
  const uint32_t members = mask & activeLanes();
  const bool agree = (ballot(readLane(value, firstLane(members)) != value) & members) == 0;
  return {agree ? members : 0, agree};
}

template <class T, class Combine> VX_INLINE T reduce(T value, uint32_t mask, Combine combine) {
  if (ballot(mask == kAllLanes) == kAllLanes) {
#pragma unroll
    for (uint32_t distance = 1; distance < kWarpLanes; distance *= 2)
      value = combine(value, shuffle<Shuffle::Butterfly>(value, distance, kLaneBits).value);
    return value;
  }

  // Each group is a linked list of lanes. Doubling the links brings the total to its head.
  const uint32_t members = mask & activeLanes();
  uint32_t next = firstLane(members & (kAllLanes - 1) << laneId());
  for (uint32_t covered = 1; covered < kWarpLanes; covered *= 2) {
    const T nextValue = readLane(value, next);
    const uint32_t afterNext = readLane(next, next);
    if (next < kWarpLanes) {
      value = combine(value, nextValue);
      next = afterNext;
    }
  }
  return readLane(value, firstLane(members));
}

} // namespace

#define VX_SHUFFLE(name, kind, suffix, T)                                                          \
  T VX_NVVM(shfl_##name##_##suffix)(T value, uint32_t b, uint32_t c) {                             \
    return shuffle<kind>(value, b, c).value;                                                       \
  }                                                                                                \
  T VX_NVVM(shfl_sync_##name##_##suffix)(uint32_t, T value, uint32_t b, uint32_t c) {              \
    return shuffle<kind>(value, b, c).value;                                                       \
  }                                                                                                \
  WithPredicate<T> VX_NVVM(shfl_##name##_##suffix##p)(T value, uint32_t b, uint32_t c) {           \
    return shuffle<kind>(value, b, c);                                                             \
  }                                                                                                \
  WithPredicate<T> VX_NVVM(shfl_sync_##name##_##suffix##p)(uint32_t, T value, uint32_t b,          \
                                                           uint32_t c) {                           \
    return shuffle<kind>(value, b, c);                                                             \
  }
#define VX_SHUFFLES(name, kind)                                                                    \
  VX_SHUFFLE(name, kind, i32, uint32_t) VX_SHUFFLE(name, kind, f32, float)

#define VX_REDUCE(name, T, combined)                                                               \
  T VX_NVVM(redux_sync_##name)(T value, uint32_t members) {                                        \
    return reduce(value, members, [](T a, T b) -> T { return combined; });                         \
  }

extern "C" {

VX_SHUFFLES(up, Shuffle::Up)
VX_SHUFFLES(down, Shuffle::Down)
VX_SHUFFLES(bfly, Shuffle::Butterfly)
VX_SHUFFLES(idx, Shuffle::Index)

uint32_t VX_NVVM(activemask)() { return activeLanes(); }

bool VX_NVVM(vote_all)(bool vote) { return __vx_vote_all(vote) != 0; }
bool VX_NVVM(vote_any)(bool vote) { return __vx_vote_any(vote) != 0; }
bool VX_NVVM(vote_uni)(bool vote) { return __vx_vote_uni(vote) != 0; }
uint32_t VX_NVVM(vote_ballot)(bool vote) { return ballot(vote); }

bool VX_NVVM(vote_all_sync)(uint32_t members, bool vote) { return (ballot(!vote) & members) == 0; }
bool VX_NVVM(vote_any_sync)(uint32_t members, bool vote) { return (ballot(vote) & members) != 0; }
uint32_t VX_NVVM(vote_ballot_sync)(uint32_t members, bool vote) { return ballot(vote) & members; }
bool VX_NVVM(vote_uni_sync)(uint32_t members, bool vote) {
  const uint32_t ayes = ballot(vote) & members;
  const uint32_t noes = ballot(!vote) & members;
  return ayes == 0 || noes == 0;
}

uint32_t VX_NVVM(match_any_sync_i32)(uint32_t members, int32_t value) {
  return matchAny(members, value);
}
uint32_t VX_NVVM(match_any_sync_i64)(uint32_t members, int64_t value) {
  return matchAny(members, value);
}
WithPredicate<uint32_t> VX_NVVM(match_all_sync_i32p)(uint32_t members, int32_t value) {
  return matchAll(members, value);
}
WithPredicate<uint32_t> VX_NVVM(match_all_sync_i64p)(uint32_t members, int64_t value) {
  return matchAll(members, value);
}

VX_REDUCE(add, uint32_t, a + b)
VX_REDUCE(min, int32_t, min(a, b))
VX_REDUCE(max, int32_t, max(a, b))
VX_REDUCE(umin, uint32_t, min(a, b))
VX_REDUCE(umax, uint32_t, max(a, b))
VX_REDUCE(and, uint32_t, (a & b))
VX_REDUCE(or, uint32_t, a | b)
VX_REDUCE(xor, uint32_t, a ^ b)
}
