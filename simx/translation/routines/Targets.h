// Checks all the lanes of an access at once, where they lie near each other in one kind of memory.
#pragma once

#include "simx/interpreter/Vectors.h"
#include "simx/translation/Translation.h"

namespace vx::simx::jit::VX_HOST {

using namespace simx::VX_HOST;

/// Where the lanes of an access lie in host memory.
struct Targets {
  enum Kind : uint8_t {
    OneAddress, ///< All are at `host`.
    Row,        ///< They are consecutive, and lane 0 would be at `host`.
    Scattered,  ///< Each, active or not, may access `host` plus its offset.
    Irregular,  ///< Or at fault.
  };

  uint8_t *host = nullptr;
  Kind kind = Irregular;
  Location::Space space = Location::Space::Global;
};

/// Lane n is at `base + (index[n] << shift)`.
struct Indexed {
  Vector<int32_t> index;
  uint64_t base;
  unsigned shift;
  bool isInOwnStacks;
};

inline constexpr auto kLaneNumbers = [] {
  Lanes<int32_t> numbers{};
  for (unsigned lane = 0; lane < kLanes; ++lane)
    numbers[lane] = lane;
  return numbers;
}();

inline uint64_t addressOf(const Team &team, const Frame &frame, const Site &site, uint64_t base,
                          uint64_t scalar, unsigned lane) {
  if (site.indexing == Indexing::Strided)
    return base + lane * scalar;
  if (site.indexing == Indexing::Wide)
    return base + team.indices.wide[lane];
  const Type type = site.indexing == Indexing::Words ? Type::I32 : Type::U32;
  const uint64_t toOwnStack = site.isInOwnStacks ? lane * frame.warp->grid->stackBytes() : 0;
  return base + (extend(type, team.indices.words[lane]) << scalar) - toOwnStack;
}

/// Returns false if the lanes lie too far apart.
VX_ALWAYS_INLINE bool toIndexed(Indexed &result, const Team &team, const Frame &frame,
                                const Site &site, uint64_t base, uint64_t scalar) {
  if (site.indexing == Indexing::Words || site.indexing == Indexing::UnsignedWords) {
    const uint32_t bias = site.indexing == Indexing::Words ? 0 : 1U << 31;
    result = {__builtin_bit_cast(Vector<int32_t>, asVector(team.indices.words) ^ bias),
              base + (uint64_t{bias} << scalar), static_cast<unsigned>(scalar), site.isInOwnStacks};
    return true;
  }

  const unsigned first = lowestLane(frame.mask);
  const uint64_t address = addressOf(team, frame, site, base, scalar, first);
  const unsigned stackLog2 = frame.warp->grid->stackLog2;
  const uint64_t stackStride = isStackAddress(address) ? uint64_t{1} << stackLog2 : 0;
  if (site.indexing == Indexing::Strided) {
    const uint64_t stride = scalar + stackStride;
    result = {asVector(kLaneNumbers) * static_cast<int32_t>(stride), base, 0, stackStride != 0};
    return stride + (1 << 25) < 1 << 26;
  }
  Vector<uint64_t> distances = asVector(team.indices.wide) - (address - base + first * stackStride);
  if (stackStride != 0)
    distances += asVector(multiplesOf(1)) << stackLog2;
  result = {__builtin_convertvector(distances, Vector<int32_t>), address + first * stackStride, 0,
            stackStride != 0};
  const Lanes<uint64_t> excess =
      __builtin_bit_cast(Lanes<uint64_t>, (distances + (1U << 31)) >> 32);
  return holdsForAll(frame.mask, __builtin_convertvector(asVector(excess), Vector<uint32_t>) == 0);
}

/// Whether any of `bytes` from `height` on lies in a slot whose form the code relies on.
inline bool touchesSlot(const Team &team, uint64_t height, uint64_t bytes) {
  const std::vector<uint32_t> &slots = team.translation->slots;
  const auto next = std::ranges::lower_bound(slots, height / kSlotBytes * kSlotBytes);
  return next != slots.end() && *next < height + bytes;
}

/// The window of a routine's site counts bytes.
inline Window windowFor(SiteWindow &known, const Warp &warp, bool writes, uint64_t address) {
  if (address - known.first >= known.count)
    if (const isa::Region *region = warp.grid->findRegion(address);
        region != nullptr && (region->writable || !writes))
      known = {region->address, region->size,
               reinterpret_cast<uint64_t>(region->host) - region->address};
  return {known.first, known.count, reinterpret_cast<uint8_t *>(known.first + known.toHost)};
}

/// Leaves the offsets in `offsets`.
[[gnu::noinline]] inline Targets locate(Team &team, const Frame &frame, uint32_t number,
                                        uint64_t base, uint64_t scalar, unsigned bytes,
                                        Lanes<uint32_t> &offsets) {
  const Site &site = team.translation->sites[number];
  const Warp &warp = *frame.warp;
  const LaneMask mask = frame.mask;
  const unsigned first = lowestLane(mask);
  Indexed lanes;
  if (!toIndexed(lanes, team, frame, site, base, scalar))
    return {};
  if (mask != kAllLanes)
    lanes.index = __builtin_bit_cast(Vector<bool>, mask) ? lanes.index : lanes.index[first];

  const int64_t lowest = __builtin_reduce_min(lanes.index);
  const uint64_t span = static_cast<uint64_t>(__builtin_reduce_max(lanes.index) - lowest)
                        << lanes.shift;
  const uint64_t address = lanes.base + (static_cast<uint64_t>(lowest) << lanes.shift);
  Vector<uint32_t> distances =
      (__builtin_bit_cast(Vector<uint32_t>, lanes.index) - static_cast<uint32_t>(lowest))
      << lanes.shift;
  if (span > INT32_MAX || (address & (bytes - 1)) != 0 ||
      (bytes > 1U << lanes.shift && (__builtin_reduce_or(distances) & (bytes - 1)) != 0))
    return {};

  const auto numbers = __builtin_bit_cast(Vector<uint32_t>, kLaneNumbers);
  if (lanes.isInOwnStacks) {
    const uint64_t height = address - warp.stackWindow.begin;
    if (!warp.stackWindow.covers(address, span) ||
        (site.sparesSlots && touchesSlot(team, height, span + bytes)))
      return {};
    if (span == 0 && bytes == kStackWordBytes)
      return {frame.stackRows + stackRowOffset(height, 0), Targets::Row, Location::Space::Stack};
    const Vector<uint32_t> heights = distances + static_cast<uint32_t>(height);
    distances = heights / kStackWordBytes * kStackRowBytes + heights % kStackWordBytes +
                numbers * kStackWordBytes;
    offsets = __builtin_bit_cast(Lanes<uint32_t>, distances);
    return {frame.stackRows, Targets::Scattered, Location::Space::Stack};
  }

  const bool isShared = address - isa::kSharedWindowBase < isa::kSharedWindowBytes;
  const Window window = isShared
                            ? warp.sharedWindow
                            : windowFor(team.sites()[number].window, warp, site.writes, address);
  if (!window.covers(address, span))
    return {};
  const auto space = isShared ? Location::Space::Shared : Location::Space::Global;
  if (span == 0)
    return {window.hostOf(address), Targets::OneAddress, space};
  if (span == (highestLane(mask) - first) * bytes &&
      holdsForAll(mask, distances == (numbers - first) << std::countr_zero(bytes)))
    return {window.hostOf(address) - first * bytes, Targets::Row, space};
  offsets = __builtin_bit_cast(Lanes<uint32_t>, distances);
  return {window.hostOf(address), Targets::Scattered, space};
}

} // namespace vx::simx::jit::VX_HOST
