// The part of Inference that deals with memory.
//
// The stack always holds what the code has stored there. Beside that, the form of each spilled
// register is remembered, so that a reload of a pointer or a counter costs nothing and gives back a
// scalar. Stores at heights that are not constants are checked not to hit such a slot.
#include "isa/image/ImageHeader.h"
#include "isa/model/AddressSpace.h"
#include "simx/translator/analysis/Inference.h"

#include <set>

namespace vx::simx::jit {
namespace {

constexpr size_t kMaxSlots = 512;
/// An access in more rows than this, a step apart, is shorter as a gather or a loop.
constexpr size_t kMaxInlineRows = 8;
constexpr unsigned kMaxIndexShift = 20;

bool suitsInlineCode(const Forms &forms, const Form &address, unsigned bytes) {
  const LanePattern &steps = forms.pattern(address.steps);
  const auto isRegular = [bytes](int64_t offset) {
    return offset % bytes == 0 && std::abs(offset / 2) < INT32_MAX / 8;
  };
  return std::ranges::all_of(forms.pattern(address.offsets), isRegular) &&
         std::set(steps.begin(), steps.end()).size() <= kMaxInlineRows;
}

bool isConsecutive(const Forms &forms, const Form &address, unsigned bytes) {
  return address.steps == kNoPattern &&
         forms.pattern(address.offsets) == patternOf([&](unsigned lane) { return lane * bytes; });
}

/// The start-up code does, from the launch's descriptor or in format 1 from the image's header.
bool loadsStackLog2(const Specialization &specialization, const Step &step, const Plan &plan) {
  if (!specialization.followsKernelAbi || step.instruction.opcode != isa::Opcode::Lw)
    return false;
  if (specialization.start == isa::kDescribedStartOffset)
    return step.offset == specialization.start + kDispatchWindowBytes;
  return plan.route == Plan::Code && plan.place == offsetof(isa::ImageHeader, format1StackLog2);
}

} // namespace

bool hasWordIndices(const Form &address) {
  return address.hasVector() && address.vector != VectorKind::Wide && address.steps == kNoPattern &&
         address.shift <= kMaxIndexShift;
}

Form slotForm(const Form &value) {
  if (!value.hasVector())
    return value;
  Form form = value.vector == VectorKind::Singles ? formOf(Type::F32, false)
                                                  : vectorForm(value.lowest, value.highest);
  form.provenance = value.provenance;
  form.level = value.level;
  return form;
}

std::optional<uint64_t> Inference::heightIn(const Form &address) const {
  if (address.anchor != Anchor::Hart || address.perHart != -stackBytes() ||
      address.offsets != stackPattern || address.steps != kNoPattern || address.hasVector())
    return std::nullopt;
  return address.constant - (isa::kStackTop - stackBytes());
}

Memories Inference::memoryOf(const Form &address) const {
  if (address.provenance == Provenance::Shared)
    return kSharedMemory;
  const bool isGlobal =
      address.provenance == Provenance::Unknown && address.offsets != stackPattern;
  return isGlobal ? kGlobalMemory : 0;
}

void Inference::chooseRoute(Plan &plan, const Step &step, const Form &address) const {
  const unsigned bytes = bytesOf(step.operation.type);
  const auto staysBelow = [&](uint64_t start, uint64_t limit) {
    const uint64_t place = start + step.instruction.immediate;
    plan.place = place;
    return place < std::min<uint64_t>(limit, kNone) && place % bytes == 0;
  };
  const std::optional<uint64_t> height = heightIn(address);
  const bool isInStack = address.offsets == stackPattern && address.steps == kNoPattern &&
                         (address.anchor == Anchor::Held || address.anchor == Anchor::Hart);

  if (!step.operation.isAtomic() && height && staysBelow(*height, stackBytes()))
    plan.route = Plan::Frame;
  else if (step.is(Action::Load) && address.isUniform() && address.anchor == Anchor::Code &&
           staysBelow(address.constant, specialization.regionBytes))
    plan.route = Plan::Code;
  else if (step.caution >= Caution::Irregular)
    plan.route = Plan::Routine;
  else
    plan.route = isInStack ? routeInStack(step, address) : routeInMemory(step, address);
}

Plan::Route Inference::routeInStack(const Step &step, const Form &address) const {
  if (step.operation.isAtomic())
    return Plan::Routine;
  if (!address.hasVector())
    return Plan::StackRow;
  const bool isInOneRow = bytesOf(step.operation.type) <= kStackWordBytes;
  return isInOneRow && hasWordIndices(address) ? Plan::ScatteredStack : Plan::Routine;
}

Plan::Route Inference::routeInMemory(const Step &step, const Form &address) const {
  // A routine has the host's atomics, and joins the lanes that have one address.
  if (step.operation.isAtomic())
    return address.provenance == Provenance::Shared && !address.isUniform() ? Plan::Scattered
                                                                            : Plan::Routine;
  if (address.hasVector())
    return Plan::Scattered;
  const unsigned bytes = bytesOf(step.operation.type);
  if (step.caution == Caution::None)
    return suitsInlineCode(forms, address, bytes) ? Plan::Inline : Plan::Scattered;
  if (address.isUniform())
    return Plan::Routine;
  // Hosts can mask a row of words or doublewords.
  return bytes >= 4 && isConsecutive(forms, address, bytes) ? Plan::Inline : Plan::Scattered;
}

void Inference::planSlot(Plan &plan, const State &state, const Step &step) {
  const uint32_t height = plan.place / kSlotBytes * kSlotBytes;
  const bool isWhole = bytesOf(step.operation.type) == kSlotBytes;
  plan.slot = slotsByHeight.lookup_or(height, kNone);
  if (step.is(Action::Store)) {
    if (plan.slot == kNone && isWhole && slotHeights.size() < kMaxSlots) {
      plan.slot = slotsByHeight[height] = variableCount();
      slotHeights.push_back(height);
      reloaded.push_back(false);
    }
    return;
  }

  const Form &known = forms[state[plan.slot]];
  const bool suitsRegister = isFloatReg(step.d)
                                 ? known.isUniform() || known.vector == VectorKind::Singles
                                 : known.vector != VectorKind::Singles;
  if (!isWhole || state[plan.slot] == kNoForm || !suitsRegister)
    return;
  reloaded[plan.slot - kFirstSlot] = true;
  plan.result = known;
  plan.route = known.hasVector() ? Plan::Frame : Plan::Copy;
}

Plan Inference::planAccess(const State &state, const Step &step) {
  const Form address = formIn(state, step.a);
  Plan plan{formOf(step.operation.type, address.isUniform() && step.is(Action::Load))};
  chooseRoute(plan, step, address);
  if (plan.route == Plan::Frame && specialization.privateHarts)
    planSlot(plan, state, step);
  if (loadsStackLog2(specialization, step, plan))
    return {constantForm(specialization.stackLog2), Plan::Fixed};
  plan.pauses = step.is(Action::Store) && (state.loaded & memoryOf(address)) != 0;
  return plan;
}

void Inference::applyAccess(State &state, const Step &step, const Plan &plan, unsigned level) {
  if (step.is(Action::Load) && blockWarps > 1)
    state.loaded |= memoryOf(formIn(state, step.a));
  if (plan.pauses)
    state.loaded = 0;
  if (!step.operation.writesMemory())
    return;

  if (plan.route == Plan::Frame && plan.slot != kNone) {
    Form form = slotForm(formIn(state, step.b));
    form.level = level;
    const bool saysNothing =
        form.vector == VectorKind::Wide && form.provenance == Provenance::Unknown;
    const bool isKept = bytesOf(step.operation.type) == kSlotBytes && !saysNothing;
    state.set(plan.slot, isKept ? forms.intern(form) : kNoForm);
  } else if (plan.route == Plan::Routine && step.caution == Caution::OverwritesSlot) {
    state.forms.resize(kFirstSlot);
  }
}

} // namespace vx::simx::jit
