// Gathers, scatters and atomics, for translated code.
#pragma once

#include "simx/interpreter/Memory.h"
#include "simx/translation/routines/Targets.h"

namespace vx::simx::jit::VX_HOST {

/// With no more lanes than this, a loop over them beats doing all 32.
inline constexpr int kFewLanes = 8;

template <class T> VX_ALWAYS_INLINE auto &lanesOf(Operand &operand) {
  if constexpr (sizeof(T) == sizeof(uint64_t))
    return operand.wide;
  else
    return operand.words;
}

/// Any access at all, as the reference model does it.
[[gnu::noinline]] inline bool accessLaneByLane(Team &team, const Frame &frame, uint32_t number,
                                               uint64_t base, uint64_t scalar) {
  const Site &site = team.translation->sites[number];
  const Operation operation = operationOf(site.opcode);
  const Warp &warp = *frame.warp;
  const unsigned bytes = bytesOf(operation.type);
  const auto addressOfLane = [&](unsigned lane) {
    return addressOf(team, frame, site, base, scalar, lane);
  };
  try {
    for (const unsigned lane : SetBits(frame.mask)) {
      const uint64_t address = addressOfLane(lane);
      if (warp.memory.locate(warp, lane, address, operation).space == Location::Space::Stack &&
          site.sparesSlots && touchesSlot(team, address - stackBottom(warp, lane), bytes))
        return false;
    }
  } catch (const WarpFault &) {
    return false;
  }

  for (const unsigned lane : SetBits(frame.mask)) {
    const auto operand = [&](unsigned which) -> uint64_t {
      return bytes == 8 ? team.operands[which].wide[lane] : team.operands[which].words[lane];
    };
    const Location location = warp.memory.locate(warp, lane, addressOfLane(lane), operation);
    uint64_t old = location.load();
    if (operation.action == Action::Store)
      location.store(operand(0));
    while (operation.isAtomic() &&
           !location.compareExchange(old, atomicResult(operation, old, operand(0), operand(1)))) {
    }
    if (bytes == 8)
      team.result.wide[lane] = old;
    else
      team.result.words[lane] = extend(operation.type, old);
  }
  return true;
}

template <Type kType>
bool gather(Team &team, const Frame &frame, uint32_t site, uint64_t base, uint64_t scalar) {
  using T = Element<bytesOf(kType)>;
  using Held = Element<std::max(bytesOf(kType), 4U)>;
  alignas(64) Lanes<uint32_t> offsets;
  const Targets targets = locate(team, frame, site, base, scalar, sizeof(T), offsets);
  if (targets.kind == Targets::Irregular)
    return accessLaneByLane(team, frame, site, base, scalar);

  Lanes<Held> &result = lanesOf<T>(team.result);
  const auto loadLane = [&](unsigned lane) -> Held {
    if (sizeof(T) <= kStackWordBytes || targets.space != Location::Space::Stack)
      return extend(kType, elementAt<T>(targets.host, offsets[lane]));
    return Location(targets.space, targets.host + offsets[lane], sizeof(T)).load();
  };
  if (targets.kind == Targets::OneAddress) {
    result.fill(
        extend(kType, std::atomic_ref(elementAt<T>(targets.host)).load(std::memory_order_relaxed)));
  } else if (targets.kind == Targets::Row) {
    const bool isWhole = targets.space == Location::Space::Stack;
    const Lanes<T> row = loadLanes<T>(targets.host, isWhole ? kAllLanes : frame.mask);
    result = mapLanes<Held>([&](unsigned lane) { return extend(kType, row[lane]); });
  } else if (std::popcount(frame.mask) <= kFewLanes) {
    for (const unsigned lane : SetBits(frame.mask))
      result[lane] = loadLane(lane);
  } else {
    result = mapLanes<Held>(loadLane);
  }
  return true;
}

template <class T>
bool scatter(Team &team, const Frame &frame, uint32_t site, uint64_t base, uint64_t scalar) {
  alignas(64) Lanes<uint32_t> offsets;
  const Targets targets = locate(team, frame, site, base, scalar, sizeof(T), offsets);
  if (targets.kind == Targets::Irregular)
    return accessLaneByLane(team, frame, site, base, scalar);

  const auto &values = lanesOf<T>(team.operands[0]);
  const LaneMask mask = frame.mask;
  const bool isStack = targets.space == Location::Space::Stack;
  if (targets.kind == Targets::OneAddress) {
    std::atomic_ref(elementAt<T>(targets.host))
        .store(values[highestLane(mask)], std::memory_order_relaxed);
  } else if (targets.kind == Targets::Row && (mask == kAllLanes || isStack)) {
    const auto row = mapLanes<T>([&](unsigned lane) { return values[lane]; });
    storeLanes(targets.host,
               isStack ? select(mask, row, loadLanes<T>(targets.host, kAllLanes)) : row, kAllLanes);
  } else if (targets.kind == Targets::Row) {
    for (const unsigned lane : SetBits(mask))
      elementAt<T>(targets.host, lane * sizeof(T)) = values[lane];
  } else if (sizeof(T) > kStackWordBytes && isStack) {
    for (const unsigned lane : SetBits(mask))
      Location(targets.space, targets.host + offsets[lane], sizeof(T)).store(values[lane]);
  } else if (mask == kAllLanes) {
#pragma unroll
    for (unsigned lane = 0; lane < kLanes; ++lane)
      elementAt<T>(targets.host, offsets[lane]) = values[lane];
  } else {
    for (const unsigned lane : SetBits(mask))
      elementAt<T>(targets.host, offsets[lane]) = values[lane];
  }
  return true;
}

template <Operation kOperation>
bool update(Team &team, const Frame &frame, uint32_t site, uint64_t base, uint64_t scalar) {
  using T = Element<bytesOf(kOperation.type)>;
  alignas(64) Lanes<uint32_t> offsets;
  const Targets targets = locate(team, frame, site, base, scalar, sizeof(T), offsets);
  if (targets.kind == Targets::Irregular || targets.space == Location::Space::Stack)
    return accessLaneByLane(team, frame, site, base, scalar);

  const bool isRow = targets.kind == Targets::Row;
  const auto valueOf = [&](unsigned lane) -> T & {
    return elementAt<T>(targets.host, isRow ? lane * sizeof(T) : offsets[lane]);
  };
  const AtomicLanes<kOperation, T> lanes{frame.mask, targets.space == Location::Space::Shared,
                                         lanesOf<T>(team.operands[0]), lanesOf<T>(team.operands[1]),
                                         lanesOf<T>(team.result)};
  if (targets.kind == Targets::OneAddress)
    lanes.updateOne(elementAt<T>(targets.host));
  else
    lanes.updateEach(valueOf);
  return true;
}

} // namespace vx::simx::jit::VX_HOST
