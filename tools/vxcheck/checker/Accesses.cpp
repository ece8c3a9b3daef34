#include "tools/vxcheck/checker/Accesses.h"

#include "isa/model/Semantics.h"

namespace vx::check {
namespace {

using isa::NoteKind;
using model::Action;

/// In the immediate of an atomic instruction.
constexpr int32_t kReleaseBit = 1;

bool isStrongLoad(const Site &notes) {
  return notes.has(NoteKind::Atomic) || notes.has(NoteKind::PartialAtomic) ||
         notes.has(NoteKind::Decisive);
}

bool isStrongStore(const Site &notes) {
  return notes.has(NoteKind::Atomic) || notes.has(NoteKind::Volatile);
}

/// What the lanes' addresses hold, in shared and global memory.
Lanes<uint64_t> contentsOf(const Access &access, std::span<const Part> parts) {
  Lanes<uint64_t> contents{};
  for (const Part &part : parts)
    for (const unsigned lane : SetBits(part.area ? part.lanes : 0))
      contents[lane] = part.area->load(access.addresses[lane], access.bytes);
  return contents;
}

Role roleOfUpdate(const simx::Op &op) {
  return op.d != simx::kDiscardReg ? Role::Ticket : Role::StrongWrite;
}

bool isWritable(const Access &access, Part part) {
  return part.area && access.addresses[model::lowestLane(part.lanes)] >= part.area->racesFrom;
}

simx::Op *executeWithout(simx::Warp &warp, simx::Op &op, LaneMask dropped) {
  const LaneMask active = warp.mask;
  if (dropped == active)
    return op.next;
  warp.commons->engine.setMask(warp, active & ~dropped);
  simx::prepare(warp, op);
  simx::Op *next = op.handler(warp, op);
  warp.commons->engine.setMask(warp, active);
  return next;
}

ByteMask bytesWithBits(uint64_t bits) {
  ByteMask bytes = 0;
  for (const unsigned bit : SetBits(bits))
    bytes |= 1U << bit / 8;
  return bytes;
}

} // namespace

simx::Op *Accesses::execute(simx::Warp &warp, simx::Op &op, const Site &notes, const Site &site,
                            CheckedBlock &running) {
  const unsigned rank = warp.placement.rank;
  block = &running;
  checked = &running.warps[rank];
  const Access access(warp, op, notes, site, checked->firstThread);

  WarpTaint &taint = checked->taint;
  if (taint.touches(op)) {
    const WarpTaint::Sink sink = values.sinkAt(site, access.firstThread);
    taint.consume(op.a, warp.mask, Use::Address, sink);
    if (access.isAtomic()) {
      taint.consume(op.b, warp.mask, Use::Atomic, sink);
      taint.consume(op.c, warp.mask, Use::Atomic, sink);
    }
    taint.clear(op.d, warp.mask);
  }
  // The device itself stops a misaligned access. The allocator's own memory is out of all bounds.
  LaneMask lanes = access.isAligned ? warp.mask : 0;
  if (checked->inAllocator != 0 && !model::isStackAddress(access.lowest))
    lanes &= ~checked->inAllocator;
  const std::span<const Part> parts = areas.locate(access, lanes, block->shared);

  for (const Part &part : parts) {
    // Constants and arguments are read by the compiler's own code too, even for lanes that wait.
    if (isWritable(access, part)) {
      const bool isOneStatement = access.writes() && !notes.has(NoteKind::Merged);
      block->order.noteActivity(rank);
      checked->meetings.noteAccess(part.lanes, isOneStatement);
      if (access.writes())
        block->barriers.noteStore(rank, part.lanes, isOneStatement ? &site : nullptr);
    }
    if (op.operation.action == Action::Load)
      load(access, part);
    else if (op.operation.action == Action::Store)
      store(access, part);
  }

  if (const LaneMask dropped = areas.strayLanes() != 0 ? droppedLanes(access) : 0;
      dropped != 0 && !access.isAtomic())
    return executeWithout(warp, op, dropped);
  const auto perform = [&] {
    return access.isAtomic() ? update(warp, op, access, parts) : op.handler(warp, op);
  };
  if (!watchdog.isWatching() || !access.writes())
    return perform();
  const Lanes<uint64_t> before = contentsOf(access, parts);
  simx::Op *next = perform();
  if (contentsOf(access, parts) != before)
    watchdog.noteProgress();
  return next;
}

/// An overrun of a variable would end the kernel with a fault, or wreck its stack, and hide the
/// program's other bugs. Buffers have guards for that, and a wild pointer faults as on a GPU.
LaneMask Accesses::droppedLanes(const Access &access) const {
  const uint64_t end = isa::kSharedWindowBase + isa::kSharedWindowBytes;
  const LaneMask inDevice =
      access.lanesWithin(isa::kStackWindowBase, end - isa::kStackWindowBase, 1);
  return areas.strayLanes() & (access.notes.variable ? model::kAllLanes : inDevice);
}

bool Accesses::tracksRaces(const Access &access, Part part) const {
  return launch.findsRaces && isWritable(access, part);
}

void Accesses::load(const Access &access, Part part) {
  const Site &notes = access.notes;
  const bool isStrong = isStrongLoad(notes);
  const bool synchronises = isStrong || notes.has(NoteKind::Volatile);
  if (part.area && (synchronises || !launch.program->hasNotes()))
    notePoll(access, part);

  if (tracksRaces(access, part)) {
    checked->watch.read = &access.site;
    part.area->hasGuess |= notes.has(NoteKind::FirstGuess);
    if (synchronises)
      link(*part.area, isStrong && !notes.has(NoteKind::FirstGuess) ? Acquires | Waits : Acquires);
    for (const unsigned lane : SetBits(synchronises ? part.lanes : 0))
      block->order.acquire(access.firstThread + lane, access.addresses[lane],
                           channelsOf(*part.area));
    const bool isSpeculative = notes.has(NoteKind::Speculative) && !synchronises;
    if (isSpeculative || (notes.has(NoteKind::Replicated) && !isStrong))
      loadSpeculatively(access, part);
    if (!isSpeculative && !notes.has(NoteKind::PartialAtomic))
      races.check(access, *part.area, part.lanes, isStrong ? Role::StrongRead : Role::Read,
                  block->order);
  }
  values.load(access, part, checked->taint, block->storedTaint);
}

/// The source may not have asked for the load, so a race counts only if the value is used.
void Accesses::loadSpeculatively(const Access &access, Part part) {
  for (const unsigned lane : SetBits(part.lanes))
    if (const Stamp rival = races.rivalOfRead(access, *part.area, lane, block->order))
      checked->taint.set(access.op.d, lane,
                         {~uint64_t{0},
                          {.site = &access.site,
                           .address = access.addresses[lane],
                           .rival = rival,
                           .thread = access.firstThread + lane,
                           .cause = Origin::Cause::Race}});
}

void Accesses::store(const Access &access, Part part) {
  if (tracksRaces(access, part)) {
    const bool isStrong = isStrongStore(access.notes);
    if (isStrong || block->order.hasAnyFence())
      link(*part.area, Signals);
    races.check(access, *part.area, part.lanes, isStrong ? Role::StrongWrite : Role::Write,
                block->order);
    for (const unsigned lane : SetBits(isStrong ? part.lanes : 0))
      block->order.release(access.firstThread + lane, access.addresses[lane],
                           channelsOf(*part.area));
  }
  values.store(access, part, checked->taint, block->storedTaint);
  // A doubtful value stays so after the wait.
  if (access.notes.has(NoteKind::AsyncStore) && part.area == &block->shared && launch.findsRaces)
    checked->copies.begin(access, part.lanes & ~checked->taint.lanesOf(access.op.b), block->shared);
}

/// Whether a compare-and-swap writes shows only afterwards, so atomics are checked then.
simx::Op *Accesses::update(simx::Warp &warp, simx::Op &op, const Access &access,
                           std::span<const Part> parts) {
  const bool isRelaxed =
      access.notes.has(NoteKind::Relaxed) || access.notes.has(NoteKind::BlockAtomic);
  if ((op.instruction.immediate & kReleaseBit) != 0 && !isRelaxed && launch.findsRaces)
    block->order.fence(warp.placement.rank, warp.mask, Scope::Device);
  const bool compares = op.operation.action == Action::AmoCas;
  const Lanes<uint64_t> operands = warp.activeValues(op.b);
  const Lanes<uint64_t> expected = warp.activeValues(op.c);
  simx::Op *next = op.handler(warp, op);
  const Lanes<uint64_t> found = warp.activeValues(op.d);

  for (const Part &part : parts) {
    if (!part.area)
      continue;
    if (op.d != simx::kDiscardReg)
      notePoll(access, part);
    if (op.operation.action == Action::AmoSwap || block->order.hasAnyFence())
      link(*part.area, Signals);
    // A ticket is no wait, and nor is a compare-and-swap that only retries.
    const bool counts =
        op.operation.action == Action::AmoAdd && operands[model::lowestLane(part.lanes)] != 0;
    if (op.d != simx::kDiscardReg)
      link(*part.area, counts || (compares && part.area->hasGuess) ? Acquires : Acquires | Waits);
    // Counters and histograms need no look at single lanes.
    if (!compares && values.areDefined(access, *part.area) &&
        !block->order.usesChannels(channelsOf(*part.area))) {
      if (tracksRaces(access, part))
        races.check(access, *part.area, part.lanes, roleOfUpdate(op), block->order);
      continue;
    }
    for (const unsigned lane : SetBits(part.lanes)) {
      uint64_t changedBits = ~uint64_t{0};
      if (compares)
        changedBits = found[lane] ^ model::atomicResult(op.operation, found[lane], operands[lane],
                                                        expected[lane]);
      updateLane(access, *part.area, lane, changedBits & model::lowBits(8 * access.bytes));
    }
  }
  return next;
}

void Accesses::updateLane(const Access &access, Area &area, unsigned lane, uint64_t changedBits) {
  const bool isPartial = access.notes.has(NoteKind::PartialAtomic);
  const ByteMask bytes = isPartial ? bytesWithBits(changedBits) : allBytes(access.bytes);
  if (area.mayBeUndefined())
    values.update(access, area, lane, bytes);
  if (!tracksRaces(access, {&area, 1U << lane}))
    return;

  const ThreadId thread = access.firstThread + lane;
  const uint64_t address = access.addresses[lane];
  const bool usesResult = access.op.d != simx::kDiscardReg;
  if (usesResult)
    block->order.acquire(thread, address, channelsOf(area));
  if (isPartial) {
    for (const unsigned byte : SetBits(bytes))
      races.checkByte(access, area, lane, byte, block->order);
  } else {
    const Role role = changedBits == 0 ? Role::StrongRead : roleOfUpdate(access.op);
    races.check(access, area, 1U << lane, role, block->order);
  }
  if (changedBits != 0)
    block->order.release(thread, address, channelsOf(area));
}

void Accesses::link(Area &area, unsigned flags) {
  if ((flags & ~area.links) == 0 || area.isShared() || !launch.findsRaces)
    return;
  area.links |= flags;
  launch.command->link(area.buffer, flags);
}

void Accesses::notePoll(const Access &access, Part part) {
  WarpWatch &watch = checked->watch;
  watch.poll = &access.site;
  watch.pollingLanes = part.lanes;
  // Without notes any load may be a poll, but only a state that comes again shows that.
  watch.hasPolledInTurn = launch.program->hasNotes();
  if (part.area->isWrittenByHost())
    watchdog.notePollOfHost();
}

void Accesses::forgetHistory() {
  areas.forgetHistory();
  channels.clear();
}

} // namespace vx::check
