// Loads, stores and atomics.
#pragma once

#include "simx/interpreter/Route.h"

namespace vx::simx::VX_HOST {

template <unsigned kBytes>
using Element = std::conditional_t<kBytes <= 2, std::conditional_t<kBytes == 1, uint8_t, uint16_t>,
                                   std::conditional_t<kBytes == 4, uint32_t, uint64_t>>;

template <class T> VX_ALWAYS_INLINE T &elementAt(uint8_t *host, uint64_t offset = 0) {
  return *reinterpret_cast<T *>(host + static_cast<int64_t>(offset));
}

inline Op *loadLaneByLane(Warp &warp, Op &op) {
  const Lanes<uint64_t> addresses = laneAddresses(warp, op);
  const unsigned first = lowestLane(warp.mask);
  Lanes<uint64_t> values{};
  for (const unsigned lane : SetBits(warp.mask)) {
    const Location location = warp.memory.locate(warp, lane, addresses[lane], op.operation);
    const bool isRepeat = lane != first && addresses[lane] == addresses[first];
    values[lane] = isRepeat ? values[first] : extend(op.operation.type, location.load());
  }
  writeCompactly(warp, op.d, values, kUniform);
  return op.next;
}

inline Op *storeLaneByLane(Warp &warp, Op &op) {
  const Lanes<uint64_t> addresses = laneAddresses(warp, op);
  const Lanes<uint64_t> &values = read<uint64_t>(warp, op.b);
  for (const unsigned lane : SetBits(warp.mask))
    warp.memory.locate(warp, lane, addresses[lane], op.operation).store(values[lane]);
  return op.next;
}

/// On any route but OneAddress and LaneByLane. `skip` is added to each host address.
template <class T>
VX_ALWAYS_INLINE Lanes<T> loadElements(const Route &route, LaneMask mask, uint64_t skip = 0) {
  uint8_t *host = route.host + skip;
  if (route.kind == Route::Consecutive)
    return loadLanes<T>(host, mask);
  if (route.kind == Route::StackRow)
    return mapLanes<T>([&](unsigned lane) { return elementAt<T>(host, lane * kStackWordBytes); });
  return mapLanes<T>([&](unsigned lane) { return elementAt<T>(host, (*route.offsets)[lane]); });
}

template <class T>
VX_ALWAYS_INLINE void storeElements(const Route &route, const Lanes<T> &values, LaneMask mask,
                                    uint64_t skip = 0) {
  uint8_t *host = route.host + skip;
  const bool isRow = route.kind == Route::StackRow;
  if (route.kind == Route::Consecutive || (isRow && sizeof(T) == kStackWordBytes))
    return storeLanes(host, values, mask);
  for (const unsigned lane : SetBits(mask))
    elementAt<T>(host, isRow ? lane * kStackWordBytes : (*route.offsets)[lane]) = values[lane];
}

constexpr bool isOnStack(const Route &route) {
  return route.kind == Route::StackRow || route.kind == Route::ScatteredStack;
}

inline Form &spillForm(Warp &warp, const Route &route) {
  return warp.commons->spillFormAt((route.host - warp.memory.stackRows) / kLanes);
}

template <Operation kOperation> Op *load(Warp &warp, Op &op) {
  constexpr Type kType = kOperation.type;
  using T = Element<bytesOf(kType)>;
  const Route way = route<kOperation>(warp, op);
  if (way.kind == Route::LaneByLane) [[unlikely]]
    return loadLaneByLane(warp, op);

  if (way.kind == Route::OneAddress) {
    const T value = std::atomic_ref(elementAt<T>(way.host)).load(std::memory_order_relaxed);
    warp.regs.setUniform(op.d, extend(kType, value));
  } else if (sizeof(T) > kStackWordBytes && isOnStack(way)) {
    const auto low = loadElements<uint32_t>(way, warp.mask);
    const auto high = loadElements<uint32_t>(way, warp.mask, kStackRowBytes);
    const auto values =
        mapLanes<uint64_t>([&](unsigned lane) { return uint64_t{high[lane]} << 32 | low[lane]; });
    writeCompactly(warp, op.d, values, spillForm(warp, way));
  } else {
    using Held = std::conditional_t<sizeof(T) == 8 || kType == Type::U32, uint64_t, uint32_t>;
    const Lanes<T> elements = loadElements<T>(way, warp.mask);
    write(warp, op.d, mapLanes<Held>([&](unsigned lane) { return extend(kType, elements[lane]); }));
  }
  return op.next;
}

template <unsigned kBytes> Op *store(Warp &warp, Op &op) {
  using T = Element<kBytes>;
  constexpr Type kTypes[] = {Type::I8, Type::I16, Type::I32, Type::I64};
  const Route way = route<Operation{Action::Store, kTypes[std::countr_zero(kBytes)]}>(warp, op);
  if (way.kind == Route::LaneByLane) [[unlikely]]
    return storeLaneByLane(warp, op);
  if (way.kind == Route::OneAddress) {
    std::atomic_ref(elementAt<T>(way.host))
        .store(readPerWarp(warp, op.b), std::memory_order_relaxed);
    return op.next;
  }

  const auto &values = read<Element<std::max(kBytes, 4U)>>(warp, op.b);
  if (kBytes > kStackWordBytes && isOnStack(way)) {
    const auto high = [&](unsigned lane) { return uint64_t{values[lane]} >> 32; };
    storeElements(way, mapLanes<uint32_t>([&](unsigned lane) { return values[lane]; }), warp.mask);
    storeElements(way, mapLanes<uint32_t>(high), warp.mask, kStackRowBytes);
    if (hasPattern(warp.regs.form[op.b]))
      spillForm(warp, way) = warp.regs.form[op.b];
  } else {
    storeElements(way, mapLanes<T>([&](unsigned lane) { return values[lane]; }), warp.mask);
  }
  return op.next;
}

/// An atomic instruction on shared or global memory. Its lanes act in order.
template <Operation kOperation, class T> struct AtomicLanes {
  LaneMask mask;
  bool isShared; ///< Only this host thread sees the block's shared memory.
  const Lanes<T> &operands;
  const Lanes<T> &expected;
  Lanes<T> &results;

  /// The lanes act on a copy, and the host sees one atomic.
  VX_ALWAYS_INLINE void updateOne(T &value) const {
    update(value, [&](T old) {
      for (const unsigned lane : SetBits(mask))
        old = apply(lane, old);
      return old;
    });
  }

  template <class ValueOf> VX_ALWAYS_INLINE void updateEach(ValueOf valueOf) const {
    for (const unsigned lane : SetBits(mask))
      if (kOperation.action == Action::AmoAdd && !isShared)
        results[lane] = std::atomic_ref(valueOf(lane)).fetch_add(operands[lane]);
      else
        update(valueOf(lane), [&](T old) { return apply(lane, old); });
  }

  VX_ALWAYS_INLINE T apply(unsigned lane, T old) const {
    results[lane] = old;
    return atomicResult(kOperation, old, operands[lane], expected[lane]);
  }

  template <class Function> VX_ALWAYS_INLINE void update(T &value, Function function) const {
    if (isShared) {
      value = function(value);
      return;
    }
    const std::atomic_ref atomic(value);
    T old = atomic.load(std::memory_order_relaxed);
    while (!atomic.compare_exchange_weak(old, function(old))) {
    }
  }
};

inline Op *atomicLaneByLane(Warp &warp, Op &op) {
  const Operation operation = op.operation;
  const Lanes<uint64_t> addresses = laneAddresses(warp, op);
  const Lanes<uint64_t> &operands = read<uint64_t>(warp, op.b);
  const Lanes<uint64_t> &expected = read<uint64_t>(warp, op.c);
  Lanes<uint64_t> results{};
  for (const unsigned lane : SetBits(warp.mask)) {
    const Location location = warp.memory.locate(warp, lane, addresses[lane], operation);
    uint64_t old = location.load();
    if (operation.action == Action::LoadReserved) {
      warp.reservations[lane] = {addresses[lane], old};
      warp.reservedLanes |= 1U << lane;
    } else if (operation.action == Action::StoreConditional) {
      const bool stored = warp.takeReservation(lane, addresses[lane]) &&
                          warp.reservations[lane].value == old &&
                          location.compareExchange(old, operands[lane]);
      old = stored ? 0 : 1;
    } else {
      while (!location.compareExchange(
          old, atomicResult(operation, old, operands[lane], expected[lane]))) {
      }
    }
    results[lane] = extend(operation.type, old);
  }
  writeCompactly(warp, op.d, results, kUniform);
  return op.next;
}

template <Operation kOperation> Op *atomic(Warp &warp, Op &op) {
  using T = Element<bytesOf(kOperation.type)>;
  const Route way = route<kOperation>(warp, op);
  if (way.kind == Route::LaneByLane || isOnStack(way))
    return atomicLaneByLane(warp, op);

  const Lanes<T> &operands = read<T>(warp, op.b);
  const Lanes<T> &expected = kOperation.action == Action::AmoCas ? read<T>(warp, op.c) : operands;
  Lanes<T> results{};
  const bool isShared = warp.sharedWindow.covers(warp.peek(op.a, lowestLane(warp.mask)), 0);
  const AtomicLanes<kOperation, T> lanes{warp.mask, isShared, operands, expected, results};
  if (way.kind == Route::OneAddress)
    lanes.updateOne(elementAt<T>(way.host));
  else
    lanes.updateEach([&](unsigned lane) -> T & {
      return elementAt<T>(way.host,
                          way.offsets != nullptr ? (*way.offsets)[lane] : lane * sizeof(T));
    });
  write(warp, op.d, results);
  return op.next;
}

inline Op *fence(Warp & /*warp*/, Op &op) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return op.next;
}

} // namespace vx::simx::VX_HOST
