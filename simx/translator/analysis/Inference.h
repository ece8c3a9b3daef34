// What one instruction does to the forms of the registers, and how it is to be carried out. The
// analysis and the code generator both go through here, so they cannot disagree.
#pragma once

#include "simx/engine/Pace.h"
#include "simx/translator/analysis/IntegerPlan.h"
#include "simx/translator/analysis/Program.h"

namespace vx::simx::jit {

/// What is known of a warp at one place in the graph.
struct State {
  /// By Variable: the registers, then the stack slots in the order that Inference met them.
  std::vector<FormId> forms = std::vector<FormId>(kFirstSlot);
  /// A bit for each level of nesting at which lanes may have been switched off.
  uint32_t diverging = 0;
  /// What it may have loaded from since it last paused.
  Memories loaded = 0;
  /// Integer registers, written in this node, whose low words are singles with no odd NaN.
  RegSet tidySingles = 0;

  bool operator==(const State &) const = default;
  FormId operator[](Variable variable) const {
    return variable < forms.size() ? forms[variable] : kNoForm;
  }
  void set(Variable variable, FormId form);
  void forgetDead(Demand demand);
  bool divergesAt(unsigned level) const { return (diverging >> level & 1) != 0; }
};

struct Plan {
  enum Route : uint8_t {
    Inline,         ///< For an access: in shared or global memory, by its patterns.
    Scattered,      ///< In shared or global memory, wherever each lane likes.
    Fixed,          ///< The result's form says all.
    Copy,           ///< Of the first operand, or for a load of `slot`.
    Routine,        ///< See Frame.h.
    Frame,          ///< At the constant height `place` in each lane's stack.
    StackRow,       ///< At one height in each lane's stack.
    ScatteredStack, ///< At any height in each lane's stack.
    Code,           ///< At the constant offset `place` in the code's region.
    Reordered,      ///< A shuffle of a pattern, which gives another.
  };

  Form result;
  Route route = Inline;
  IntegerPlan integer{};
  uint32_t place = 0;
  /// That a load copies, or that a store writes.
  Variable slot = kNone;
  bool pauses = false;
};

class Inference {
public:
  explicit Inference(const Specialization &specialization);

  const Specialization &specialization;
  Forms forms;
  /// Of an address that names the same byte in each lane's stack.
  PatternId stackPattern;
  unsigned blockWarps;

  Plan plan(const State &state, const Step &step);
  /// `level` is that of the step's nest.
  void apply(State &state, const Step &step, const Plan &plan, unsigned level);

  /// An undefined value reads as zero.
  Form formIn(const State &state, Variable variable) const;
  Form secondOperand(const State &state, const Step &step) const;
  bool hasAllLanes(const State &state) const { return isWholeWarps && state.diverging == 0; }
  /// The lane from which each lane reads, if all are active and the control is a constant.
  std::optional<Lanes<unsigned>> shuffleSources(Action action, const Form &control) const;

  uint32_t heightOf(Variable slot) const { return slotHeights[slot - kFirstSlot]; }
  /// Whether a load has made use of the slot's form.
  bool isReloaded(Variable slot) const { return reloaded[slot - kFirstSlot]; }
  Variable variableCount() const { return kFirstSlot + slotHeights.size(); }
  uint64_t stackBytes() const { return uint64_t{1} << specialization.stackLog2; }

private:
  Plan planFloat(const State &state, const Step &step) const;
  bool givesTidySingle(const State &state, const Step &step) const;
  Plan planCsr(const State &state, const Step &step);
  Plan planShuffle(const State &state, const Step &step);
  Plan planAccess(const State &state, const Step &step);
  void chooseRoute(Plan &plan, const Step &step, const Form &address) const;
  Plan::Route routeInStack(const Step &step, const Form &address) const;
  Plan::Route routeInMemory(const Step &step, const Form &address) const;
  void planSlot(Plan &plan, const State &state, const Step &step);
  void applyAccess(State &state, const Step &step, const Plan &plan, unsigned level);
  std::optional<uint64_t> heightIn(const Form &address) const;
  Memories memoryOf(const Form &address) const;
  Form threadIdForm(unsigned axis);

  Grid grid;
  bool isWholeWarps;
  std::vector<uint32_t> slotHeights;
  std::vector<bool> reloaded;
  llvm::DenseMap<uint64_t, Variable> slotsByHeight;
};

/// Whether the lanes are a base plus a scaled word each, which hosts can gather by.
bool hasWordIndices(const Form &address);

/// What is worth knowing of a value in the stack, where its lanes lie spelled out.
Form slotForm(const Form &value);

} // namespace vx::simx::jit
