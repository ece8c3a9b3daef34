// The instructions that a kernel can reach, decoded, with what can be seen from their addresses
// alone: where paths meet, and where each divergent loop begins.
#pragma once

#include "isa/model/Operation.h"
#include "simx/engine/TilePart.h"
#include "simx/translation/Translation.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace vx::simx::jit {

/// The registers whose values may still be read.
struct Demand {
  RegSet any = 0;
  RegSet whole = 0; ///< Of the others, only the low word may.

  bool operator==(const Demand &) const = default;
  Demand operator|(const Demand &other) const { return {any | other.any, whole | other.whole}; }
  bool isLive(Variable variable) const {
    return variable >= kFirstSlot || (any & setOf(variable)) != 0;
  }
  bool needsOnlyLowWord(Variable variable) const {
    return variable < kFirstFloatReg && (whole & setOf(variable)) == 0;
  }
};

inline constexpr Demand kAllRegisters{~RegSet{1}, ~RegSet{1}};

/// The accesses of a straight run that have the same base and size, and so share one check.
struct AccessGroup {
  uint32_t leader = kNone; ///< The offset of the first.
  int32_t lowest = 0;      ///< Of their immediates.
  int32_t highest = 0;
  bool writes = false;
};

/// One instruction. A register that it lacks is x0.
struct Step {
  uint32_t offset = 0;
  uint32_t word = 0;
  isa::Instruction instruction;
  Operation operation;
  Reg d = 0, a = 0, b = 0, c = 0;
  bool hasImmediate = false; ///< In place of `b`.
  Caution caution = Caution::None;

  /// These differ between the copies of an instruction in the graph.
  Demand before, after;
  AccessGroup group;
  bool selects = false; ///< It is an or of which one operand is zero, in every lane.

  uint32_t next() const { return offset + isa::kInstructionBytes; }
  uint32_t target() const { return offset + instruction.immediate; }
  bool is(Action action) const { return operation.action == action; }
  /// Its result is its only effect.
  bool isArithmetic() const {
    return operation.isIntegerArithmetic() || operation.isFloatArithmetic();
  }
  bool isNegated() const { return is(Action::SplitN) || is(Action::PredN); }
  RegSet writes() const { return operation.isWarpProduct() ? kTileSumRegs : setOf(d); }
};

/// The part of a warp product's tile whose results may be read.
inline TilePart liveTilePart(Demand after) {
  return TilePart::holding(after.any >> kFirstFloatReg);
}

class Program {
public:
  explicit Program(const Request &request);

  const Specialization &specialization;
  const Profile &profile;

  /// Null where there is no legal instruction.
  const Step *at(uint32_t offset) const;
  const std::map<uint32_t, Step> &instructions() const { return steps; }
  bool isMeetingPoint(uint32_t offset) const { return arrivals.lookup(offset) > 1; }
  bool wasExecuted(uint32_t offset) const;

  /// Those that are known of a jal, or of a jalr that is no return.
  llvm::SmallVector<uint32_t, 2> targetsOf(const Step &jump) const;
  /// Whether there can be no others.
  bool hasFixedTarget(const Step &jump) const;

  /// The branch that follows a split or a pred and tests the same register, if there is one.
  const Step *branchOn(const Step &splitOrPred) const;
  /// The pred of the divergent loop that begins here, or kNone.
  uint32_t loopAt(uint32_t offset) const { return loops.lookup_or(offset, kNone); }

private:
  void explore(const Request &request);
  llvm::SmallVector<uint32_t, 2> successorsOf(const Step &step) const;
  /// The auipc that makes a far jump of a jalr, or null.
  const Step *upperHalfOf(const Step &jump) const;
  void findLoopHead(const Step &pred);

  std::map<uint32_t, Step> steps;
  llvm::DenseMap<uint64_t, unsigned> arrivals;
  llvm::DenseMap<uint64_t, uint32_t> loops;
  uint32_t jumpToEntry = kNone; ///< The start-up code's call of the kernel.
};

/// Where a branch that compares a register with zero goes.
uint32_t successorIf(const Step &branch, bool isNonzero);

} // namespace vx::simx::jit
