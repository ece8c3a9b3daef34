// The functions that a grid's expressions may use. A division by 0 clears *valid.

#include <stdbool.h>
#include <stdint.h>

#define VX_HELPER static inline __attribute__((unused))

// Rounds down, as Python does.
VX_HELPER int64_t vx_divide(int64_t x, int64_t y, bool *valid) {
  *valid &= y != 0;
  return y ? x / y - (x % y != 0 && (x < 0) != (y < 0)) : 0;
}

VX_HELPER int64_t vx_modulo(int64_t x, int64_t y, bool *valid) {
  return x - y * vx_divide(x, y, valid);
}

VX_HELPER int64_t vx_cdiv(int64_t x, int64_t y, bool *valid) {
  return vx_divide(x + y - 1, y, valid);
}

VX_HELPER int64_t vx_min(int64_t x, int64_t y) { return x < y ? x : y; }
VX_HELPER int64_t vx_max(int64_t x, int64_t y) { return x > y ? x : y; }
