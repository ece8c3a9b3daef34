#include "rtl/sim/Checker.h"

#include "isa/instructions/Disassembler.h"
#include "isa/instructions/Tile.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace vx::rtl {
namespace {

using isa::FaultKind;

/// A racing store is issued well within this many cycles of the load that sees it.
constexpr uint64_t kRaceCycles = 100'000;

std::string hex(uint64_t value) {
  std::ostringstream text;
  text << "0x" << std::hex << value;
  return text.str();
}

std::string difference(const std::string &what, const std::string &inRtl,
                       const std::string &inModel) {
  return what + " is " + inRtl + " in RTL, " + inModel + " in the simulator";
}

std::string registerName(unsigned rd) {
  return (rd < isa::kRegisterCount ? "x" : "f") + std::to_string(rd % isa::kRegisterCount);
}

std::string describe(const std::array<uint32_t, 3> &index) {
  return "(" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + ")";
}

std::string describe(const isa::Fault &fault) {
  if (fault.kind == FaultKind::None)
    return "none";
  return std::string(isa::describe(fault.kind)) + " of " + hex(fault.address) + " at pc " +
         hex(fault.pc) + " in block " + describe(fault.block) + " thread " + describe(fault.thread);
}

std::string place(uint64_t cycle, const Issue &issue) {
  return "cycle " + std::to_string(cycle) + " core " + std::to_string(issue.core) + " warp " +
         std::to_string(issue.warp) + " pc " + hex(issue.pc);
}

} // namespace

Checker::Checker(const isa::DeviceShape &shape, const Memory &regions)
    : shape(shape), memory(regions), model(shape), kernels(indexOf(shape.cores, 0)),
      writers(kernels.size()) {}

void Checker::begin(unsigned number, const isa::Launch &launch) {
  isa::Launch shadowed = launch;
  shadowed.memory = &memory;
  inQuestion = launches[number] =
      std::make_shared<Kernel>(model::Grid(shape, shadowed), launch.kernelName);
}

void Checker::started(uint64_t cycle, const WarpStart &start) {
  unchecked.emplace_back(Start{cycle, start, launches[start.launch]});
}

void Checker::issued(uint64_t cycle, const Issue &issue) {
  auto &instruction = std::get<Instruction>(
      unchecked.emplace_back(Instruction{.cycle = cycle, .issue = issue, .isComplete = !issue.rd}));
  if (issue.rd)
    writers[indexOf(issue.core, issue.warp)][*issue.rd] = &instruction;
  checkReady();
  if (cycle > kRaceCycles)
    judgeSuspects(cycle - kRaceCycles);
}

void Checker::written(const Write &write) {
  Instruction *&instruction = writers[indexOf(write.core, write.warp)][write.rd];
  if (instruction == nullptr)
    throw Mismatch("core " + std::to_string(write.core) + " warp " + std::to_string(write.warp) +
                   ": the RTL writes " + registerName(write.rd) + " for no instruction");
  for (const unsigned lane : model::SetBits(write.mask))
    instruction->values[lane] = write.values[lane];
  instruction->writtenLanes |= write.mask;
  if (write.isLast)
    std::exchange(instruction, nullptr)->isComplete = true;
}

bool Checker::hasCheckedUpTo(uint64_t cycle) {
  checkReady();
  return unchecked.empty() || modelFault.kind != FaultKind::None ||
         std::visit([](const auto &oldest) { return oldest.cycle; }, unchecked.front()) >= cycle;
}

void Checker::checkReady() {
  // What follows a fault never happened, as far as the program can tell.
  for (; !unchecked.empty() && modelFault.kind == FaultKind::None; unchecked.pop_front()) {
    if (const auto *start = std::get_if<Start>(&unchecked.front()))
      startWarp(*start);
    else if (const auto &instruction = std::get<Instruction>(unchecked.front());
             instruction.isComplete)
      check(instruction);
    else
      return;
  }
}

void Checker::startWarp(const Start &start) {
  const model::Placement &where = start.where.placement;
  const model::ReferenceWarp &warp = model.warp(where.core, where.warpSlot);
  inQuestion = start.kernel;
  if (warp.mask != 0)
    throw Mismatch("core " + std::to_string(where.core) + " warp " +
                   std::to_string(where.warpSlot) + " starts again in RTL, but is still at pc " +
                   hex(warp.pc) + " in the simulator");

  if (start.where.parent)
    model.spawn(model.warp(where.core, *start.where.parent), where.warpSlot, start.where.spawnPc);
  else
    model.dispatch(start.kernel->grid, where, start.where.block);
  kernels[indexOf(where.core, where.warpSlot)] = start.kernel;
}

/// Tells the shadow memory what the warp's next instruction is about to write. Returns whether that
/// is an atomic in global memory.
bool Checker::announceWrites(const model::ReferenceWarp &warp) {
  const unsigned core = warp.placement.core;
  if (warp.grid->findRegion(warp.pc) == nullptr || warp.pc % isa::kInstructionBytes != 0)
    return false;
  const std::optional<isa::Instruction> next = isa::decode(model::fetch(warp, warp.pc));
  if (!next || !model::operationOf(next->opcode).writesMemory())
    return false;

  const model::Operation operation = model::operationOf(next->opcode);
  bool isGlobalAtomic = false;
  for (const unsigned lane : model::SetBits(warp.mask)) {
    const uint64_t address = warp.x[next->rs1][lane] + (operation.isAtomic() ? 0 : next->immediate);
    memory.modelWrites(core, address);
    isGlobalAtomic |= operation.isAtomic() && isGlobal(address);
  }
  return isGlobalAtomic;
}

void Checker::check(const Instruction &instruction) {
  const Issue &issue = instruction.issue;
  model::ReferenceWarp &warp = model.warp(issue.core, issue.warp);
  if (const auto &kernel = kernels[indexOf(issue.core, issue.warp)]; kernel && kernel != inQuestion)
    inQuestion = kernel;
  if (issue.step != 0)
    return compareProductStep(instruction, warp);
  if (issue.mask != warp.mask)
    throw Mismatch(place(instruction.cycle, issue) + ": " +
                   difference("the thread mask", hex(issue.mask), hex(warp.mask)));
  if (issue.pc != warp.pc)
    throw Mismatch(place(instruction.cycle, issue) + ": " +
                   difference("the pc", hex(issue.pc), hex(warp.pc)));

  // Atomics of different cores may take effect in another order than they were issued in.
  const bool followsRtl = announceWrites(warp);
  const model::Step step = warp.step(followsRtl ? &instruction.values : nullptr);
  modelFault = step.fault;
  modelFaultCore = issue.core;
  if (step.fault.kind != FaultKind::None)
    return;
  ++checked;

  if (step.written != isa::RegisterFile::None && instruction.isComplete)
    compareResult(instruction, step, warp);
}

void Checker::compareResult(const Instruction &instruction, const model::Step &step,
                            model::ReferenceWarp &warp) {
  const Issue &issue = instruction.issue;
  const bool isFloat = step.written == isa::RegisterFile::Float;
  const unsigned rd = step.instruction.rd + (isFloat ? isa::kRegisterCount : 0);
  const auto report = [&](const std::string &text) {
    return place(instruction.cycle, issue) + " (" + isa::disassemble(step.word, step.pc) + ")" +
           text;
  };

  if (issue.rd != rd)
    throw Mismatch(
        report(": " + difference("the destination", issue.rd ? registerName(*issue.rd) : "none",
                                 registerName(rd))));
  if (instruction.writtenLanes != step.mask)
    throw Mismatch(report(": " + difference("the mask of written lanes",
                                            hex(instruction.writtenLanes), hex(step.mask))));

  model::Lanes<uint64_t> &expected = (isFloat ? warp.f : warp.x)[step.instruction.rd];
  for (const unsigned lane : model::SetBits(step.mask)) {
    const uint64_t inModel = std::exchange(expected[lane], instruction.values[lane]);
    if (inModel == instruction.values[lane] || step.dependsOnTiming)
      continue;
    const std::string text =
        report(" lane " + std::to_string(lane) + ": " +
               difference(registerName(rd), hex(instruction.values[lane]), hex(inModel)));
    if (!step.accessedMemory || !isGlobal(step.addresses[lane]))
      throw Mismatch(text);
    if (!memory.isRacedFor(issue.core, step.addresses[lane]))
      suspects.push_back({instruction.cycle, issue.core, step.addresses[lane], text, inQuestion});
  }
}

/// The model has done the whole product at its first step. Only the last round of steps, one for
/// each register of C, gives values that it has too.
void Checker::compareProductStep(const Instruction &instruction,
                                 const model::ReferenceWarp &warp) const {
  const Issue &issue = instruction.issue;
  constexpr unsigned kRound = kProductSteps / isa::tile::kSteps;
  if (issue.step < kProductSteps - kRound || !issue.rd || !instruction.isComplete)
    return;
  const model::Lanes<uint64_t> &expected = warp.f[*issue.rd % isa::kRegisterCount];
  const auto [inRtl, inModel] = std::ranges::mismatch(instruction.values, expected);
  if (inModel != expected.end())
    throw Mismatch(place(instruction.cycle, issue) + " (" +
                   isa::disassemble(model::fetch(warp, issue.pc), issue.pc) + ") lane " +
                   std::to_string(inModel - expected.begin()) + ": " +
                   difference(registerName(*issue.rd), hex(*inRtl), hex(*inModel)));
}

void Checker::judgeSuspects(uint64_t beforeCycle) {
  for (; !suspects.empty() && suspects.front().cycle < beforeCycle; suspects.pop_front())
    if (!memory.isRacedFor(suspects.front().core, suspects.front().address)) {
      inQuestion = suspects.front().kernel;
      throw Mismatch(suspects.front().report);
    }
}

void Checker::compareFaults(const Halt &halt) const {
  const isa::Fault &inRtl = halt.fault;
  // The model does not wait at barriers, and cannot be interrupted. Of faults on several cores,
  // the first to be issued need not be the first to be found.
  if (inRtl.kind == FaultKind::BarrierDeadlock || inRtl.kind == FaultKind::Interrupted)
    return;
  if (inRtl.kind != FaultKind::None && modelFault.kind != FaultKind::None &&
      halt.core != modelFaultCore)
    return;
  if (describe(inRtl) != describe(modelFault))
    throw Mismatch(difference("the fault", describe(inRtl), describe(modelFault)));
}

void Checker::finish(const Halt &halt) {
  const isa::Fault &fault = halt.fault;
  // After a fault, some instructions have no result. The model has yet to find the faulting one.
  checkReady();
  for (; !unchecked.empty() && modelFault.kind == FaultKind::None; checkReady()) {
    const auto &instruction = std::get<Instruction>(unchecked.front());
    if (fault.kind == FaultKind::None)
      throw Mismatch(place(instruction.cycle, instruction.issue) + ": the RTL gives no result");
    check(instruction);
    unchecked.pop_front();
  }
  compareFaults(halt);
  if (fault.kind != FaultKind::None)
    return;

  judgeSuspects(UINT64_MAX);
  if (const auto word = memory.firstDifference())
    throw Mismatch("after the launch, " + difference("the word at " + hex(word->address),
                                                     hex(word->inRtl), hex(word->inModel)));

  if (const model::ReferenceWarp *warp = model.findLiveWarp())
    throw Mismatch("core " + std::to_string(warp->placement.core) + " warp " +
                   std::to_string(warp->placement.warpSlot) + " has retired in RTL, but is at pc " +
                   hex(warp->pc) + " in the simulator");

  memory.clear();
  model.clearStacks();
}

void Checker::powerCycle() {
  memory.clear();
  model = model::Lockstep(shape);
  unchecked.clear();
  suspects.clear();
  std::ranges::fill(writers, std::array<Instruction *, kRegisters>{});
  modelFault = {};
}

} // namespace vx::rtl
