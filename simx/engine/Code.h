// Predecoded instructions. Each is decoded when a warp first reaches it, and is linked to those
// that can follow it, so that running code needs no look-up.
#pragma once

#include "isa/model/Grid.h"
#include "simx/engine/CallPath.h"
#include "simx/engine/Derivation.h"

#include <set>
#include <unordered_map>

namespace vx::simx {

struct Op;
struct Warp;

/// Executes an instruction for a whole warp, and returns the one that the warp goes on with.
using Handler = Op *(*)(Warp &, Op &);

struct Op {
  Handler handler = nullptr; ///< Null until decoded.
  RegSet reads = 0;
  RegSet writes = 0;
  Op *next = nullptr;
  /// Of a branch or jal. For jalr, or an instruction that retires the warp, the last one seen.
  Op *target = nullptr;
  uint64_t immediate = 0;
  Reg d = 0, a = 0, b = 0, c = 0;
  Operation operation;
  bool isControl = false;
  bool mayShareData = false; ///< A load or a store that is not plainly on the stack.
  isa::Instruction instruction;

  /// Which of the context's windows remembers the region that a memory access last fell in.
  uint16_t windowIndex = 0;
  uint64_t pc = 0;
  uint32_t word = 0;

  /// Integer arithmetic keeps its last derivation, and runs into debt by making new ones.
  int32_t derivationDebt = 0;
  Derivation derivation;
};

/// One host thread's instructions. They never move.
class CodeCache {
public:
  /// The instruction at any address, which may not have been decoded yet.
  Op &at(uint64_t pc) {
    Op *&recent = recents[(pc / isa::kInstructionBytes) % recents.size()];
    if (recent == nullptr || recent->pc != pc)
      recent = &findOrAdd(pc);
    return *recent;
  }

  /// Null unless it has been decoded, which shows that a warp has reached it.
  const Op *find(uint64_t pc) const;

  /// Where a jalr has gone, for the translator.
  void noteTarget(const Op &jump, uint64_t target) { targets[jump.pc].insert(target); }
  const std::set<uint64_t> &targetsOf(const Op &jump) const;

  /// Faults the warp if there is no legal instruction.
  void decode(const Warp &warp, Op &op);

  /// Whether a launch would fetch the same words as were decoded.
  bool isValidFor(const Grid &grid, uint64_t codeEpoch);
  void clear();

private:
  Op &findOrAdd(uint64_t pc);

  std::unordered_map<uint64_t, Op> ops;
  std::unordered_map<uint64_t, std::set<uint64_t>> targets;
  std::array<Op *, 256> recents{};
  uint64_t epoch = 0;
  bool hasWritableCode = false;
};

/// Whether an instruction that could run in this region reads the floating-point flags.
bool readsFloatFlags(const isa::Region &region);

} // namespace vx::simx
