// Predecoded instructions. Each is decoded when a warp first reaches it, and is linked to those
// that can follow it, so that running code needs no look-up.
#pragma once

#include "simx/engine/Derivation.h"
#include "simx/engine/Registers.h"
#include "simx/model/Grid.h"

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
  isa::Instruction instruction;

  /// Which of the context's windows remembers the region that a memory access last fell in.
  uint16_t windowIndex = 0;
  uint64_t pc = 0;
  uint32_t word = 0;

  /// For the translator: the newest code that starts here, how often warps have found none that
  /// fits, and how many traces hold this instruction.
  const void *translation = nullptr;
  int32_t heat = 0;
  uint8_t copies = 0;
  bool isLoopHead = false;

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

  /// Faults the warp if there is no legal instruction.
  void decode(const Warp &warp, Op &op);

  /// Whether a launch would fetch the same words as were decoded.
  bool isValidFor(const Grid &grid, uint64_t codeEpoch);
  void clear();

private:
  Op &findOrAdd(uint64_t pc);

  std::unordered_map<uint64_t, Op> ops;
  std::array<Op *, 256> recents{};
  uint64_t epoch = 0;
  bool hasWritableCode = false;
};

/// Whether an instruction that could run in this region reads the floating-point flags.
bool readsFloatFlags(const isa::Region &region);

} // namespace vx::simx
