// Checks all the lanes of a memory access at once, and finds the quickest way to carry it out.
// Whatever is unusual or at fault is left to AddressSpace::locate, lane by lane.
#pragma once

#include "simx/interpreter/Operands.h"

namespace vx::simx::VX_HOST {

struct Route {
  enum Kind : uint8_t {
    OneAddress,     ///< All active lanes name `host`.
    Consecutive,    ///< Lane 0 is at `host`, and only the active lanes are sure to exist.
    Scattered,      ///< Every lane, active or not, may access `host` plus its offset.
    StackRow,       ///< Each lane names the same byte of its own stack; lane 0's is at `host`.
    ScatteredStack, ///< As Scattered, in the lanes' own stacks.
    LaneByLane,
  };

  Kind kind = LaneByLane;
  uint8_t *host = nullptr;
  const Lanes<uint64_t> *offsets = nullptr;
};

VX_ALWAYS_INLINE Lanes<uint64_t> laneAddresses(Warp &warp, const Op &op) {
  const Lanes<uint64_t> &bases = read<uint64_t>(warp, op.a);
  return mapLanes<uint64_t>([&](unsigned lane) { return bases[lane] + op.immediate; });
}

/// Sets the inactive lanes' offsets to 0, which is as safe as any.
VX_ALWAYS_INLINE const Lanes<uint64_t> *keepOffsets(Warp &warp, const Lanes<uint64_t> &offsets) {
  Lanes<uint64_t> &scratch = warp.regs.wide[kImmediateReg];
  scratch = select(warp.mask, offsets, {});
  return &scratch;
}

VX_ALWAYS_INLINE bool areLegal(LaneMask mask, const Lanes<uint64_t> &offsets, const Window &window,
                               uint64_t bytes) {
  return holdsForAll(mask,
                     asVector(offsets) < window.size && (asVector(offsets) & (bytes - 1)) == 0);
}

inline Route routeOnStack(Warp &warp, const Lanes<uint64_t> &addresses, uint64_t bytes) {
  const Window stack = warp.stackWindow;
  const Lanes<uint64_t> &laneSteps = warp.commons->patterns[warp.stackForm].offsets;
  const auto heights = mapLanes<uint64_t>(
      [&](unsigned lane) { return addresses[lane] - stack.begin - laneSteps[lane]; });
  if (!areLegal(warp.mask, heights, stack, bytes))
    return {};

  const uint64_t first = heights[lowestLane(warp.mask)];
  if (holdsForAll(warp.mask, asVector(heights) == first))
    return {Route::StackRow, stack.host + stackRowOffset(first, 0)};
  const auto offsets =
      mapLanes<uint64_t>([&](unsigned lane) { return stackRowOffset(heights[lane], lane); });
  return {Route::ScatteredStack, stack.host, keepOffsets(warp, offsets)};
}

/// For addresses that have no pattern, or one that says too little.
[[gnu::noinline]] inline Route routeVector(Warp &warp, Op &op) {
  const uint64_t bytes = bytesOf(op.operation.type);
  const Lanes<uint64_t> addresses = laneAddresses(warp, op);
  const unsigned firstLane = lowestLane(warp.mask);
  const uint64_t first = addresses[firstLane];
  if (isStackAddress(first))
    return routeOnStack(warp, addresses, bytes);

  const Window window = findWindow(warp, op, first);
  const auto offsets =
      mapLanes<uint64_t>([&](unsigned lane) { return addresses[lane] - window.begin; });
  if (!areLegal(warp.mask, offsets, window, bytes))
    return {};

  if (holdsForAll(warp.mask, asVector(addresses) == first))
    return {Route::OneAddress, window.hostOf(first)};
  const uint64_t start = first - firstLane * bytes;
  const auto steps = asVector(multiplesOf(1)) << std::countr_zero(bytes);
  if (holdsForAll(warp.mask, asVector(addresses) == steps + start))
    return {Route::Consecutive, window.hostOf(start)};
  return {Route::Scattered, window.host, keepOffsets(warp, offsets)};
}

template <Operation kOperation> VX_ALWAYS_INLINE Route route(Warp &warp, Op &op) {
  constexpr uint64_t kBytes = bytesOf(kOperation.type);
  const Form form = warp.regs.form[op.a];
  if (!hasPattern(form))
    return routeVector(warp, op);
  const Pattern &pattern = warp.commons->patterns[form];
  const uint64_t address = warp.regs.base[op.a] + op.immediate;
  if ((address | pattern.bits) % kBytes != 0)
    return routeVector(warp, op);

  if (const Window &stack = warp.stackWindow; form == warp.stackForm && stack.covers(address, 0))
    return {Route::StackRow, stack.host + stackRowOffset(address - stack.begin, 0)};
  const Window &window = findWindow(warp, op, address);
  if (window.covers(address + pattern.min, pattern.span())) {
    if (form == kUniform)
      return {Route::OneAddress, window.hostOf(address)};
    if (pattern.stride == kBytes)
      return {Route::Consecutive, window.hostOf(address)};
    // Under a narrower mask, the active lanes might all name one address.
    if (warp.mask == kAllLanes)
      return {Route::Scattered, window.hostOf(address), &pattern.offsets};
  }
  return routeVector(warp, op);
}

} // namespace vx::simx::VX_HOST
