#include "tools/vxcheck/checker/Checker.h"

#include "isa/image/AlignmentCheck.h"
#include "isa/image/LaunchDescriptor.h"
#include "isa/model/Semantics.h"
#include "tools/vxcheck/checker/Heap.h"

#include <algorithm>

namespace vx::check {
namespace {

using isa::FaultKind;
using isa::NoteKind;
using model::Action;
using simx::Op;
using simx::Warp;

/// In the immediate of a fence: it orders the writes before it.
constexpr int32_t kAfterWritesBit = 1 << 4;
/// More ticks than all of a block's warps can make in a round.
constexpr Clock kClockMargin = Stamp::kClockLimit / 2;
/// A shuffled turn has up to 2 to the power of this many instructions.
constexpr unsigned kLongestTurnLog2 = 10;
constexpr size_t kMaxCalls = 1 << 16;

/// By opcode: whether no check looks at the instruction, unless its registers are tainted.
constexpr auto kIsPlain = [] {
  std::array<bool, model::kOperations.size()> isPlain{};
  std::ranges::transform(model::kOperations, isPlain.begin(), [](model::Operation operation) {
    return operation.isIntegerArithmetic() || operation.isFloatArithmetic() ||
           operation.isBranch() || operation.isIn(Action::Tmc, Action::PredN) || operation.isCsr();
  });
  return isPlain;
}();

/// A quick test that each lane accesses its own live frames, and there the variable that it is
/// meant for. It may say no although they do.
bool staysOnStack(const Warp &warp, const Op &op, const Site &notes) {
  const isa::Note *variable = notes.variable;
  if (!variable && op.a == simx::kStackPointerReg)
    return true;
  const simx::Registers &regs = warp.regs;
  const simx::Reg frame = variable ? variable->base : simx::kStackPointerReg;
  if ((variable && !variable->is(NoteKind::InLocalVariable)) ||
      regs.form[frame] != warp.stackForm || (regs.missing & simx::setOf(frame)) != 0)
    return false;

  // All in terms of lane 0's stack.
  const uint64_t begin = regs.base[frame] + (variable ? variable->value : 0);
  const uint64_t size =
      variable ? variable->size : warp.stackWindow.begin + warp.stackWindow.size - begin;
  const unsigned bytes = bytesOf(op.operation.type);
  const uint64_t origin = begin - op.immediate;
  const auto isInside = [=](uint64_t base) {
    return size >= bytes && base - origin <= size - bytes;
  };
  if (regs.form[op.a] != simx::kWide)
    return regs.form[op.a] == warp.stackForm && isInside(regs.base[op.a]);
  const unsigned stackLog2 = warp.grid->stackLog2;
  for (const unsigned lane : SetBits(warp.mask))
    if (!isInside(regs.wide[op.a][lane] + (uint64_t{lane} << stackLog2)))
      return false;
  return true;
}

/// The instruction behind a mark may overwrite the mark's register, and preparing it for that would
/// drop the values that lanes have parked there.
void prepareOperands(Warp &warp, const std::vector<Mark> &marks) {
  for (const Mark &mark : marks)
    if (const simx::RegSet operand = simx::setOf(mark.note.base);
        (warp.regs.missing & operand) != 0)
      warp.commons->engine.settle(warp, operand, 0);
}

uint64_t operandOf(const Warp &warp, const Mark &mark, unsigned lane) {
  return mark.note.value + warp.peek(mark.note.base, lane);
}

} // namespace

void Checker::startBlock(CheckedBlock &starting, uint64_t number) {
  if (launch.isOutOfThreads()) {
    accesses.forgetHistory();
    launch.restartThreads();
  }
  // Upstream's kernels can spawn warps beyond their block's.
  const unsigned warpCount =
      launch.grid.privateHarts ? launch.grid.blockWarps : launch.grid.shape.warpsPerCore;
  const ThreadId first = launch.addBlock(number);
  starting.order.start(first, warpCount);
  starting.barriers.start(launch, starting.order);
  starting.warps.resize(warpCount);
  for (unsigned rank = 0; rank < warpCount; ++rank) {
    CheckedWarp &warp = starting.warps[rank];
    warp.warp = nullptr;
    warp.calls.clear();
    warp.firstThread = first + std::min(rank, launch.grid.blockWarps - 1) * kLanes;
    warp.caller = warp.watch.read = warp.watch.poll = nullptr;
    warp.inAllocator = warp.blockFencing = 0;
    warp.copies.reset();
    warp.taint.reset();
    warp.meetings.start(launch, starting.order, rank);
  }
  starting.storedTaint.clear();
  starting.sharedDefinedness.undefine(0, starting.shared.size);
  starting.shared.definedness = &starting.sharedDefinedness;
  starting.shared.history.forget();
}

void Checker::enterBlock(CheckedBlock &entered) {
  block = &entered;
  if (block->order.now() > Stamp::kClockLimit - kClockMargin) {
    accesses.forgetHistory();
    block->shared.history.forget();
    block->order.restartClock();
  }
  if (accesses.areas.boundHistory())
    launch.reporter.warn(
        "a kernel touches more memory than --history-memory can follow at once, so "
        "races between accesses far apart in time may go unreported");
}

template <class Steps> void Checker::takeTurn(Warp &warp, Steps steps) {
  checked = &block->warps[warp.placement.rank];
  checked->warp = &warp;
  launch.running = checked;
  block->shared.address = block->shared.racesFrom = warp.sharedWindow.begin;
  block->shared.host = warp.sharedWindow.host;
  // A warp that retires may open a barrier.
  block->barriers.update(*warp.barriers);
  try {
    steps();
  } catch (const model::WarpFault &fault) {
    reportFault(warp, fault);
    throw;
  }
}

void Checker::run(Warp &warp) {
  if (random) {
    const bool missesTurn = random->below(2) == 0;
    const uint64_t longest = uint64_t{1} << random->below(kLongestTurnLog2 + 1);
    warp.fuel = warp.fuelWhenCounted = missesTurn ? 0 : 1 + random->below(longest);
    if (missesTurn)
      return;
  }
  takeTurn(warp, [&] {
    // A plain turn ends at a control instruction, so that a loop soon repeats its states.
    const bool endsAnywhere = random && !watchdog.isWatching();
    while (warp.canRun()) {
      for (bool mayEnd = false; !mayEnd;) {
        if (gate && !gate->admits(warp)) [[unlikely]]
          return;
        Op &op = *warp.next;
        const std::vector<Mark> *marks = program.marksAt(op.pc);
        if (marks) [[unlikely]]
          prepareOperands(warp, *marks);
        simx::prepare(warp, op);
        if (!random && simx::mustPause(warp, op))
          return;
        warp.next = step(warp, op, marks);
        mayEnd = op.isControl || endsAnywhere;
      }
    }
  });
  if (warp.status == simx::WarpStatus::Retired)
    watchdog.noteProgress();
  else
    watchdog.endTurn(warp, checked->watch);
}

[[gnu::always_inline]] inline Op *Checker::step(Warp &warp, Op &op,
                                                const std::vector<Mark> *marks) {
  --warp.fuel;
  if (marks) [[unlikely]]
    for (const Mark &mark : *marks)
      executeMark(warp, mark);
  const bool isPlain = kIsPlain[static_cast<size_t>(op.instruction.opcode)];
  return isPlain && !checked->taint.touches(op) ? op.handler(warp, op) : executeChecked(warp, op);
}

/// The site to report. The compiler's own instructions have no line, and nor have whole functions
/// of the library.
const Site &Checker::placeOf(const Site &site) const {
  if (!site.nearestWithLine)
    site.nearestWithLine = site.line != 0 ? &site : &program.siteNear(site.pc);
  const bool isInLibrary = site.nearestWithLine->line == 0 && checked->caller;
  return isInLibrary ? *checked->caller : *site.nearestWithLine;
}

/// Whether the instruction loads one value from the launch's constants or the image's.
bool Checker::readsConstant(const Warp &warp, const Op &op) const {
  if (op.operation.action != Action::Load || warp.regs.form[op.a] != simx::kUniform ||
      !launch.grid.privateHarts)
    return false;
  const uint64_t address = warp.regs.base[op.a] + op.immediate;
  const uint64_t descriptor = launch.grid.arguments - sizeof(isa::LaunchDescriptor);
  return address - launch.grid.arguments < launch.argumentBytes ||
         address - descriptor < offsetof(isa::LaunchDescriptor, gridBarrier) ||
         address - program.address() < program.image().readOnlyBytes;
}

Op *Checker::executeChecked(Warp &warp, Op &op) {
  const model::Operation operation = op.operation;
  if (operation.accessesMemory()) {
    const Site &notes = program.siteAt(op.pc);
    const bool isHarmless = (block->storedTaint.empty() && checked->taint.locals.areSet() &&
                             staysOnStack(warp, op, notes)) ||
                            (!notes.variable && readsConstant(warp, op));
    if (isHarmless && !checked->taint.touches(op))
      return op.handler(warp, op);
    return accesses.execute(warp, op, notes, placeOf(notes), *block);
  }

  if (checked->taint.touches(op)) {
    const Site &site = placeOf(program.siteAt(op.pc));
    checked->taint.propagate(warp, op, site, accesses.values.sinkAt(site, checked->firstThread));
  }
  if (operation.action == Action::Jal || operation.action == Action::Jalr)
    return jump(warp, op);
  if (operation.action == Action::Fence) {
    fence(warp, op);
  } else if (operation.isShuffle()) {
    taintShuffle(warp, op);
  } else if (operation.isIn(Action::Bar, Action::BarWait)) {
    block->barriers.arrive(warp, op, placeOf(program.siteAt(op.pc)),
                           checked->meetings.takeBarrierArrivals(warp.mask));
    Op *next = op.handler(warp, op);
    block->barriers.update(*warp.barriers);
    return next;
  }
  return op.handler(warp, op);
}

Op *Checker::jump(Warp &warp, Op &op) {
  if (const Site &site = program.siteAt(op.pc); site.line != 0)
    checked->caller = &site;
  Op *next = op.handler(warp, op);
  // A warp that keeps calling and never returns, as upstream's code may, must not fill the memory.
  if (simx::isCall(op.instruction) && checked->calls.size() < kMaxCalls)
    checked->calls.push_back(op.pc);
  else if (!checked->calls.empty() && next->pc == checked->calls.back() + isa::kInstructionBytes)
    checked->calls.pop_back();
  return next;
}

void Checker::noteUnset(const Warp &warp, const Mark &mark, const Site &site) {
  if (!launch.settings.findsUninitialised)
    return;
  if (mark.note.is(NoteKind::UnsetVariable))
    return checked->taint.locals.begin(warp, mark.note, site);
  const auto kind = static_cast<isa::UnsetKind>(mark.note.size);
  for (const unsigned lane : SetBits(warp.mask))
    checked->taint.set(mark.note.base, lane,
                       {~uint64_t{0},
                        {.site = &site,
                         .thread = checked->firstThread + lane,
                         .cause = kind == isa::UnsetKind::MaskedLane ? Origin::Cause::MaskedLane
                                                                     : Origin::Cause::Unset,
                         .mayBePadding = kind == isa::UnsetKind::Member}});
}

void Checker::executeMark(const Warp &warp, const Mark &mark) {
  const Site &site = placeOf(mark.site);
  switch (NoteKind{mark.note.kind}) {
  case NoteKind::BlockFence:
    checked->blockFencing |= warp.mask;
    break;
  case NoteKind::BarrierGuard:
    block->barriers.noteGuard(warp.placement.rank, warp.mask, site);
    break;
  case NoteKind::UnsetValue:
  case NoteKind::UnsetVariable:
    noteUnset(warp, mark, site);
    break;
  case NoteKind::AsyncCommit:
    checked->copies.commit(warp.mask);
    break;
  case NoteKind::AsyncWait:
    checked->copies.wait(warp.mask,
                         static_cast<uint32_t>(operandOf(warp, mark, model::lowestLane(warp.mask))),
                         block->shared);
    break;
  case NoteKind::HeapRequest:
    for (const unsigned lane : SetBits(warp.mask))
      checked->requests[lane] = operandOf(warp, mark, lane);
    checked->inAllocator |= warp.mask;
    break;
  case NoteKind::HeapRelease:
    for (const unsigned lane : SetBits(warp.mask))
      noteFree(launch, accesses.areas, operandOf(warp, mark, lane), site,
               checked->firstThread + lane);
    checked->inAllocator |= warp.mask;
    break;
  case NoteKind::HeapReturn:
    for (const unsigned lane : SetBits(warp.mask))
      noteMalloc(launch, accesses.areas, operandOf(warp, mark, lane), checked->requests[lane],
                 site);
    checked->inAllocator &= ~warp.mask;
    break;
  default:
    meet(warp, mark, site);
  }
}

void Checker::meet(const Warp &warp, const Mark &mark, const Site &site) {
  if (!mark.note.is(NoteKind::WarpMeeting))
    return checked->meetings.arrive({&mark, &site, warp.mask});
  // Each group of lanes may have a mask of its own.
  for (LaneMask rest = warp.mask; rest != 0;) {
    const LaneMask members = operandOf(warp, mark, model::lowestLane(rest));
    LaneMask lanes = rest;
    for (const unsigned lane : SetBits(mark.note.base != 0 ? rest : 0))
      if (static_cast<LaneMask>(operandOf(warp, mark, lane)) != members)
        lanes &= ~(1U << lane);
    checked->meetings.arrive({&mark, &site, lanes, members});
    rest &= ~lanes;
  }
}

void Checker::fence(const Warp &warp, const Op &op) {
  const bool isForBlock = (checked->blockFencing & warp.mask) != 0;
  checked->blockFencing &= ~warp.mask;
  const bool releases = (op.instruction.immediate & kAfterWritesBit) != 0 ||
                        op.instruction.opcode == isa::Opcode::FenceTso;
  if (releases && launch.findsRaces && !program.isCompilersFence(op.pc))
    block->order.fence(warp.placement.rank, warp.mask, isForBlock ? Scope::Block : Scope::Device);
}

/// The device gives a lane its own value in place of an inactive lane's, which CUDA does not.
void Checker::taintShuffle(const Warp &warp, const Op &op) {
  if (warp.mask == model::kAllLanes)
    return;
  for (const unsigned lane : SetBits(checked->meetings.shufflingLanes() & warp.mask)) {
    const unsigned source =
        model::shuffleSource(op.operation.action, lane, warp.peek(op.b, lane), model::kAllLanes);
    if (!model::contains(warp.mask, source))
      checked->taint.set(op.d, lane,
                         {~uint64_t{0},
                          {.site = checked->meetings.shuffleSite(),
                           .address = source,
                           .thread = checked->firstThread + lane,
                           .cause = Origin::Cause::AbsentLane}});
  }
}

void Checker::reportFault(const Warp &warp, const model::WarpFault &fault) {
  // A trap is the program's own wish, as that of a failed assert is.
  const Op &op = *warp.next;
  const bool isKnown = op.operation.accessesMemory() && op.a != simx::kStackPointerReg &&
                       accesses.areas.strayLanes() != 0;
  if (fault.kind == FaultKind::Trap || isKnown)
    return;

  const bool overflows = fault.kind == FaultKind::StackOverflow;
  const Site &site = placeOf(program.siteAt(op.pc));
  launch.reporter.report({overflows ? Kind::OutOfBounds : Kind::Fault, site}, [&] {
    const std::string check = isa::describeAlignmentCheck(program.image(), program.linked(op.pc));
    const std::string what = check.empty() ? std::string(isa::describe(fault.kind)) : check;
    const bool hasAddress = fault.address && check.empty();
    return Finding{.message = hasAddress ? what + " at " + formatAddress(*fault.address) : what,
                   .events = {launch.event(what, site, checked->firstThread + fault.lane)},
                   .hint = overflows ? "cudaLimitStackSize gives a kernel that recurses more room"
                                     : ""};
  });
}

} // namespace vx::check
