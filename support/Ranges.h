// Arithmetic on sizes and addresses that come from the caller, and so may be anything.
#pragma once

#include <cstdint>

namespace vx {

constexpr uint64_t roundDown(uint64_t value, uint64_t unit) { return value / unit * unit; }
constexpr uint64_t divideUp(uint64_t value, uint64_t unit) {
  return value / unit + (value % unit != 0);
}
constexpr uint64_t roundUp(uint64_t value, uint64_t unit) { return divideUp(value, unit) * unit; }

/// Whether `size` bytes at `offset` lie within the first `limit` bytes.
constexpr bool fitsWithin(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

/// Larger than any memory, yet small enough to add a few of.
inline constexpr uint64_t kHugeSize = uint64_t{1} << 60;

/// a * b, or kHugeSize if that is less.
constexpr uint64_t cappedProduct(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) || product > kHugeSize ? kHugeSize : product;
}

/// The offset of a byte in pitched memory; at least kHugeSize if that overflows.
constexpr uint64_t pitchedOffset(uint64_t x, uint64_t row, uint64_t slice, uint64_t rowPitch,
                                 uint64_t slicePitch) {
  return cappedProduct(x, 1) + cappedProduct(row, rowPitch) + cappedProduct(slice, slicePitch);
}

/// The bytes from the first to the last of a box that is not empty, in pitched memory.
constexpr uint64_t pitchedSpan(uint64_t width, uint64_t rows, uint64_t slices, uint64_t rowPitch,
                               uint64_t slicePitch) {
  return pitchedOffset(width, rows - 1, slices - 1, rowPitch, slicePitch);
}

} // namespace vx
