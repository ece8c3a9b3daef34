// Turns a lane's address into host memory, or into the fault that isa/backend/MemoryMap.h calls
// for.
//
// The stacks of a warp are interleaved in host memory: a row holds one word of every lane, so that
// a spill is one vector move. The two words of a doubleword therefore lie a row apart.
#pragma once

#include "isa/model/WarpState.h"

#include <atomic>

namespace vx::model {

inline constexpr uint64_t kStackWordBytes = 4;
inline constexpr uint64_t kStackRowBytes = kStackWordBytes * kLanes;

/// Where a lane's byte lies among its warp's stack rows. `offset` counts from the stack's bottom.
constexpr uint64_t stackRowOffset(uint64_t offset, unsigned lane) {
  return offset / kStackWordBytes * kStackRowBytes + lane * kStackWordBytes +
         offset % kStackWordBytes;
}

/// An aligned value in host memory, which other host threads may access at the same time.
class Location {
public:
  enum class Space : uint8_t { Global, Shared, Stack };

  Location(Space space, uint8_t *host, unsigned bytes) : space(space), bytes(bytes), host(host) {}

  /// Zero-extended.
  uint64_t load() const;
  void store(uint64_t value) const;
  /// Stores `desired` if the location holds `expected`, else updates `expected`.
  bool compareExchange(uint64_t &expected, uint64_t desired) const;

  Space space;

private:
  template <class T> std::atomic_ref<T> as(uint64_t offset = 0) const {
    return std::atomic_ref<T>(*reinterpret_cast<T *>(host + offset));
  }

  unsigned bytes;
  uint8_t *host;
};

/// One warp's view of memory.
struct AddressSpace {
  uint8_t *shared = nullptr; ///< The block's share.
  /// The rows of this warp's stacks. Unless harts are private, those of the core's other warps lie
  /// before and after, by warp slot.
  uint8_t *stackRows = nullptr;

  /// Throws a WarpFault if the access is misaligned or illegal.
  Location locate(const WarpState &warp, unsigned lane, uint64_t address,
                  Operation operation) const;
};

constexpr bool isStackAddress(uint64_t address) {
  return isa::kStackWindowBase <= address && address < isa::kStackTop;
}

/// The lowest address of a lane's stack.
inline uint64_t stackBottom(const WarpState &warp, unsigned lane) {
  return isa::kStackTop - ((warp.hart(lane) + 1) << warp.grid->stackLog2);
}

/// The instruction at `pc`. Throws a WarpFault if there is none.
uint32_t fetch(const WarpState &warp, uint64_t pc);

inline uint64_t Location::load() const {
  constexpr auto kOrder = std::memory_order_relaxed;
  if (bytes < 4)
    return bytes == 1 ? as<uint8_t>().load(kOrder) : as<uint16_t>().load(kOrder);
  if (bytes == 4)
    return as<uint32_t>().load(kOrder);
  if (space != Space::Stack)
    return as<uint64_t>().load(kOrder);
  return as<uint32_t>().load(kOrder) | uint64_t{as<uint32_t>(kStackRowBytes).load(kOrder)} << 32;
}

inline void Location::store(uint64_t value) const {
  constexpr auto kOrder = std::memory_order_relaxed;
  if (bytes == 1) {
    as<uint8_t>().store(value, kOrder);
  } else if (bytes == 2) {
    as<uint16_t>().store(value, kOrder);
  } else if (bytes == 4) {
    as<uint32_t>().store(value, kOrder);
  } else if (space != Space::Stack) {
    as<uint64_t>().store(value, kOrder);
  } else {
    as<uint32_t>().store(value, kOrder);
    as<uint32_t>(kStackRowBytes).store(value >> 32, kOrder);
  }
}

} // namespace vx::model
