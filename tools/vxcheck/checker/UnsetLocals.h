// The bytes of one warp's local variables that nothing has written yet: one bit for each.
#pragma once

#include "tools/vxcheck/checker/Access.h"
#include "tools/vxcheck/checker/Definedness.h"

namespace vx::check {

class UnsetLocals {
public:
  struct Variable {
    /// From the bottom of a lane's stack.
    uint64_t offset;
    uint64_t size;
    const Site *declared;
    isa::UnsetKind kind;
  };

  /// While this holds, the warp's stacks need no look.
  bool areSet() const { return unsetBytes == 0; }
  void reset();
  /// For an UnsetVariable note.
  void begin(const simx::Warp &warp, const isa::Note &note, const Site &site);

  // These are for aligned accesses to the stacks, while not all is set.
  ByteMask unsetAt(uint64_t address, unsigned bytes) const {
    const uint64_t at = address - bottom;
    return at / 8 < bits.size() ? bits[at / 8] >> at % 8 & allBytes(bytes) : 0;
  }
  void set(uint64_t address, unsigned bytes) {
    if (const ByteMask unset = unsetAt(address, bytes); unset != 0) {
      bits[(address - bottom) / 8] &= ~(unset << address % 8);
      unsetBytes -= std::popcount(unset);
    }
  }
  /// The latest to have begun there, for a byte that is unset.
  const Variable &variableAt(uint64_t address) const;

private:
  uint64_t bottom = 0;
  uint64_t stackBytes = 0;
  std::vector<uint8_t> bits;
  uint64_t unsetBytes = 0;
  /// The latest last.
  std::vector<Variable> variables;
};

} // namespace vx::check
