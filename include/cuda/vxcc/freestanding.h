// NVRTC has no C library, so source for it defines int64_t, std::is_same and the like for itself.
// This gives our headers what they need without those names. The real headers may still follow.
#pragma once

#include <limits.h>

// Clang's <new> calls these on either side.
extern "C" void *malloc(size_t) noexcept;
extern "C" void free(void *) noexcept;
#include <new>

typedef long clock_t;

#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

namespace __vx {
namespace __built_in {
template <class _Type> __device__ constexpr __remove_reference_t(_Type) &&move(_Type &&__value) {
  return static_cast<__remove_reference_t(_Type) &&>(__value);
}
template <class _Type, class _Given> __device__ constexpr _Type &&forward(_Given &&__value) {
  return static_cast<_Type &&>(__value);
}
} // namespace __built_in
} // namespace __vx

// So the real ones, if they come, hide these.
namespace std {
using namespace ::__vx::__built_in;
}
