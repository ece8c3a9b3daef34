// memcpy and its kin, and what C++ asks of a run-time library. The code generator calls these too,
// so their loops must not be turned back into calls.

#include "runtime/device/Library.h"

using namespace vx::device;

#define VX_PLAIN_LOOPS [[gnu::noinline]] __attribute__((no_builtin))

namespace {

template <class T> using Unit [[gnu::may_alias]] = T;

/// Calls `action` with a value of the widest type whose size divides all the operands. Vortex has
/// no misaligned accesses.
template <class Action> VX_INLINE void withWidestUnit(uint64_t operands, Action action) {
  if (operands % sizeof(uint64_t) == 0)
    action(uint64_t{});
  else if (operands % sizeof(uint32_t) == 0)
    action(uint32_t{});
  else
    action(uint8_t{});
}

VX_INLINE uint64_t address(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

} // namespace

extern "C" {

VX_PLAIN_LOOPS void *memcpy(void *to, const void *from, size_t bytes) {
  withWidestUnit(address(to) | address(from) | bytes, [&]<class T>(T) {
    for (size_t i = 0; i < bytes / sizeof(T); ++i)
      static_cast<Unit<T> *>(to)[i] = static_cast<const Unit<T> *>(from)[i];
  });
  return to;
}

VX_PLAIN_LOOPS void *memmove(void *to, const void *from, size_t bytes) {
  const bool backwards = address(to) - address(from) < bytes;
  withWidestUnit(address(to) | address(from) | bytes, [&]<class T>(T) {
    const size_t count = bytes / sizeof(T);
    for (size_t step = 0; step < count; ++step) {
      const size_t i = backwards ? count - 1 - step : step;
      static_cast<Unit<T> *>(to)[i] = static_cast<const Unit<T> *>(from)[i];
    }
  });
  return to;
}

VX_PLAIN_LOOPS void *memset(void *to, int value, size_t bytes) {
  const uint64_t pattern = static_cast<uint8_t>(value) * uint64_t{0x0101010101010101};
  withWidestUnit(address(to) | bytes, [&]<class T>(T) {
    for (size_t i = 0; i < bytes / sizeof(T); ++i)
      static_cast<Unit<T> *>(to)[i] = pattern;
  });
  return to;
}

VX_PLAIN_LOOPS int memcmp(const void *left, const void *right, size_t bytes) {
  int difference = 0;
  for (size_t i = 0; i < bytes && difference == 0; ++i)
    difference = static_cast<const uint8_t *>(left)[i] - static_cast<const uint8_t *>(right)[i];
  return difference;
}

[[noreturn]] void __cxa_pure_virtual() { __builtin_trap(); }
[[noreturn]] void __cxa_deleted_virtual() { __builtin_trap(); }

// Vortex has no instruction for these hints, and PTX lets a device ignore them.
void VX_NVVM(prefetch_L1)(const void *) {}
void VX_NVVM(prefetch_L2)(const void *) {}
void VX_NVVM(prefetchu_L1)(const void *) {}
void VX_NVVM(prefetch_local_L1)(const void *) {}
void VX_NVVM(prefetch_local_L2)(const void *) {}
void VX_NVVM(prefetch_global_L1)(const void *) {}
void VX_NVVM(prefetch_global_L2)(const void *) {}
void VX_NVVM(prefetch_global_L2_evict_last)(const void *) {}
void VX_NVVM(prefetch_global_L2_evict_normal)(const void *) {}
void VX_NVVM(applypriority_L2_evict_normal)(const void *, uint64_t) {}
void VX_NVVM(applypriority_global_L2_evict_normal)(const void *, uint64_t) {}
void VX_NVVM(discard_L2)(const void *, uint64_t) {}
void VX_NVVM(discard_global_L2)(const void *, uint64_t) {}
}
