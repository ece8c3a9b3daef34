// Builds a trace while a warp executes it.
//
// Just before the interpreter executes each instruction, the recorder is shown it with the warp's
// actual values. It emits code for the case at hand, such as this direction of a branch or this
// shape of an access, behind a guard that leaves the trace in any other case. Registers stay in
// host registers, and are written to the warp only at an exit. The warp's mask is the same all
// along a trace; Groups.cpp says how a trace gets through divergence nonetheless.
#pragma once

#include "simx/translator/CodeGenerator.h"
#include "simx/translator/Fields.h"
#include "simx/translator/Vectors.h"

#include <variant>

namespace vx::simx {

struct PatternValue {
  Form form;
  Scalar base;

  bool operator==(const PatternValue &) const = default;
};

/// What a register holds at some point in a trace. A float register always holds a Vec.
using Value = std::variant<PatternValue, Vec, Truth>;

inline bool isWideVector(const Value &value) {
  return std::holds_alternative<Vec>(value) && std::get<Vec>(value).isWide;
}

/// The value of a register that is the same in all lanes.
inline std::optional<Scalar> uniformIn(const Value &value) {
  const auto *patterned = std::get_if<PatternValue>(&value);
  return patterned != nullptr && patterned->form == kUniform ? std::optional(patterned->base)
                                                             : std::nullopt;
}

/// What earlier traces from the same instruction have shown to be unwise.
struct Caution {
  /// The first instruction's guards kept failing, so it is translated for all cases.
  bool generalHead = false;
  /// These arrived in too many forms.
  RegSet unpatterned = 0;
};

/// Accesses through one pointer share a range check, which each later one widens.
struct RangeCheck {
  Ref root;
  uint64_t windowBegin; ///< As observed.
  bool allowsWrites;
  Ref lowest, highest, alignment; ///< The nodes to edit.
  Ref host;
};

/// A pattern that the trace has stored on the stack, for a reload to find.
struct Spill {
  Scalar address;
  PatternValue value;
};

class Recorder {
public:
  Recorder(Warp &warp, Caution caution);

  Warp &warp;
  Trace trace;
  Lir &lir = trace.lir;
  Scalars scalars{lir};
  Vectors vectors{lir, scalars};
  std::vector<RangeCheck> rangeChecks;
  std::vector<Spill> spills;

  /// The instruction being translated, which the warp has not executed yet.
  Op &op() const { return *warp.next; }
  uint32_t executed() const { return executedCount; }
  void advance() { ++executedCount; }
  /// Whether this instruction may guard on something that could well be otherwise next time.
  bool maySpeculate() const { return executedCount != 0 || !caution.generalHead; }

  bool hasAllLanes() const { return entersWithAllLanes && regions.empty(); }
  Scalar activeLanes() { return regions.empty() ? entryLanes() : regions.back().groupLanes; }
  Truth activeTruth() { return truthOf(activeLanes()); }
  Scalar countLanes(Scalar lanes);
  Scalar lowestActiveLane();
  Scalar highestActiveLane();
  /// The active lanes in which `truth` holds, as bits.
  Scalar activeAmong(const Truth &truth);

  Scalar divergenceDepth();
  bool isInRegion() const { return !regions.empty(); }
  bool hasMetDivergence() const { return frozenInputs.has_value(); }
  /// For a split that is sure to diverge, and each of the two joins that follow.
  void enterRegion(Scalar firstLanes);
  void joinGroup();

  Value read(Reg reg);
  void write(Reg reg, const Value &value);
  /// Replaces a register's value by a better description of the same.
  void refine(Reg reg, const Value &value) { values[reg] = value; }

  /// The register's 32-bit or 64-bit lanes, bit for bit.
  Vec bits(Reg reg, bool isWide) { return bitsOf(read(reg), isFloatReg(reg), isWide); }
  /// Whether the active lanes are sign-extended words. It may add a guard to make sure.
  bool fitsNarrow(Reg reg);
  /// What the base of a register with this pattern is now.
  uint64_t observedBase(Reg reg, Form form) const;
  Lanes<uint64_t> observedLanes(Reg reg) const;
  /// Guards that a vector's active lanes have this pattern, and returns it as one.
  PatternValue assumePattern(const Vec &wide, Form form);

  /// The trace is entered only if this field of the warp is as it is now. No trace may change it.
  template <class Field> void assume(const Field &field) {
    assumeAt(offsetIn(warp, field), sizeof field, field, true);
  }

  /// Exits for the current instruction, when a guard finds that it has not been provided for. The
  /// first is for cases that are rare or at fault, and the second for those worth a trace.
  Exit interpretIt() const { return {Exit::Interpret, &op(), executedCount}; }
  Exit translateAgain() const {
    return {executedCount == 0 ? Exit::NextVersion : Exit::Jump, &op(), executedCount};
  }

  /// Takes the exit unless all tests pass.
  void guard(std::vector<Node> tests, Exit exit);
  Node equals(Scalar a, Scalar b);
  Node holdsInActiveLanes(const Truth &truth) { return equals(activeAmong(truth), activeLanes()); }
  /// Ends the trace.
  void finish(Exit exit) { leave(exit); }

  /// The forms that the trace's inputs had.
  const std::array<Form, kArchitecturalRegs> &inputForms() const { return entryForms; }

private:
  using Values = std::array<std::optional<Value>, kArchitecturalRegs>;

  /// From a split that diverges to its second join.
  struct Region {
    Scalar allLanes;
    Scalar groupLanes;
    uint64_t resumePc;
    Values atSplit;
    Values ofOthers; ///< What the lanes that now wait have.
    RegSet liveAtSplit;
    RegSet liveInOthers = 0;
    bool inSecondGroup = false;
  };

  void assumeAt(int32_t offset, unsigned bytes, uint32_t value, bool isEqual);
  Scalar entryLanes();
  Truth truthOf(Scalar lanes);
  Vec bitsOf(const Value &value, bool isFloat, bool isWide);
  Value input(Reg reg);
  Value readFromWarp(Reg reg);
  Operand vectorHome(Reg reg, bool isWide, unsigned part) const;
  void writeBack(Reg reg, const Value &value);
  void leave(Exit exit);

  void endGroup();
  /// The engine counts all the lanes of the warp's mask for each instruction of a trace.
  void discountIdleLanes(uint32_t executed);
  /// One value for all of the region's lanes, given that of the running group.
  std::optional<Value> blend(const Region &region, Reg reg, std::optional<Value> ours);
  bool isKnownNarrow(const Value &value) const;
  void pushDivergences();

  Caution caution;
  bool entersWithAllLanes;
  uint32_t executedCount = 0;
  Values inputs; ///< As the trace found them, for those that it has read.
  Values values; ///< Where the trace knows better than `inputs`.
  std::array<Form, kArchitecturalRegs> entryForms{};
  RegSet dirty = 0;

  std::vector<Region> regions;
  uint32_t groupStart = 0;
  std::optional<std::array<Patterned, kArchitecturalRegs>> frozenInputs;
};

/// Each translates the recorder's current instruction, or returns false if it is left to the
/// interpreter. Guards that were added by then do no harm.
bool translateInteger(Recorder &recorder);
bool translateFloat(Recorder &recorder);
bool translateMemory(Recorder &recorder);
bool translateCollective(Recorder &recorder);

/// The same, except that it may return the exit with which the trace must end.
std::optional<Exit> translateControl(Recorder &recorder);

/// The lanes in which bit 0 of a register is set.
Truth conditionOf(Recorder &recorder, Reg reg);
/// The lanes in which a branch on the current instruction's operands would be taken.
Truth compareOperands(Recorder &recorder, Action branch);

} // namespace vx::simx
