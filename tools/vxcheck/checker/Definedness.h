// Which bytes of a range of memory hold a value that the program put there: one bit for each.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

namespace vx::check {

/// A bit for each byte of an access.
using ByteMask = uint8_t;

constexpr ByteMask allBytes(unsigned count) { return (1U << count) - 1; }

/// A transfer may define one part while a kernel works on another.
class Definedness {
public:
  /// None is defined at first. The bits take memory only once they are touched.
  explicit Definedness(uint64_t size);

  bool isComplete() const { return complete.load(std::memory_order_relaxed); }

  // These two are for an aligned access of at most 8 bytes, and a range that is not complete.
  ByteMask undefinedAt(uint64_t offset, unsigned bytes) const {
    return ~bits[offset / 8] >> offset % 8 & allBytes(bytes);
  }
  void defineAt(uint64_t offset, ByteMask bytes) { bits[offset / 8] |= bytes << offset % 8; }
  void undefineAt(uint64_t offset, ByteMask bytes);

  /// A quick test, which may say no to a defined range that has undefined bytes beside it.
  bool isSurelyDefined(uint64_t offset, uint64_t bytes) const {
    uint8_t all = 0xFF;
    for (uint64_t index = offset / 8; index <= (offset + bytes - 1) / 8; ++index)
      all &= bits[index];
    return all == 0xFF;
  }
  void define(uint64_t offset, uint64_t bytes);
  void undefine(uint64_t offset, uint64_t bytes);
  void copy(uint64_t offset, const Definedness &source, uint64_t sourceOffset, uint64_t bytes);
  /// Where in the range the first stretch of at least `length` undefined bytes begins.
  std::optional<uint64_t> findUndefined(uint64_t offset, uint64_t bytes, uint64_t length) const;
  /// Whether any byte within `distance` of the offset is defined.
  bool hasDefinedNear(uint64_t offset, uint64_t distance) const;

private:
  struct Free {
    void operator()(uint8_t *memory) const { std::free(memory); }
  };

  bool isDefined(uint64_t offset) const { return undefinedAt(offset, 1) == 0; }
  void fill(uint64_t offset, uint64_t bytes, bool isDefined);
  void makeIncomplete();

  uint64_t size;
  /// If so, the bits mean nothing.
  std::atomic<bool> complete = false;
  std::unique_ptr<uint8_t[], Free> bits;
};

} // namespace vx::check
