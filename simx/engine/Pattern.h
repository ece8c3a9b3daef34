// Most integer registers hold a base plus a small, fixed offset for each lane: a loop counter, a
// thread index, an address made from either. Such offsets are stored once, as a Pattern, so that
// arithmetic on the register is arithmetic on its base, and a memory access knows its own shape.
#pragma once

#include "isa/model/Lanes.h"
#include "isa/model/Mapping.h"
#include "simx/Model.h"

#include <optional>
#include <unordered_map>

namespace vx::simx {

/// How a register is held: the number of its pattern, or one of the two kinds of vector.
using Form = uint16_t;
inline constexpr Form kUniform = 0; ///< The pattern of zeros.
/// 32 bits a lane, sign-extended in an integer register and NaN-boxed in a float register.
inline constexpr Form kNarrow = 0xFFFE;
inline constexpr Form kWide = 0xFFFF;

constexpr bool hasPattern(Form form) { return form < kNarrow; }

struct alignas(64) Pattern {
  Lanes<uint64_t> offsets; ///< Lane 0's is zero.
  Lanes<uint32_t> lowWords;
  int64_t min;
  int64_t max;
  uint64_t bits;  ///< All offsets ORed together, which shows their alignment.
  int64_t stride; ///< If each lane is the same step from the last; else 0.

  uint64_t span() const { return static_cast<uint64_t>(max) - static_cast<uint64_t>(min); }
};

/// A value that has a pattern.
struct Patterned {
  Form form;
  uint64_t base;
};

/// Patterns never move or change until the table is cleared.
class PatternTable {
public:
  static constexpr size_t kCapacity = 4096;

  PatternTable();

  const Pattern &operator[](Form form) const { return patterns[form]; }
  size_t size() const { return count; }

  /// Nothing if the values need a new pattern and the table is full.
  std::optional<Patterned> intern(const Lanes<uint64_t> &values);
  void clear();

private:
  Mapping storage;
  Pattern *patterns;
  size_t count = 0;
  std::unordered_multimap<uint64_t, Form> byHash;
};

} // namespace vx::simx
