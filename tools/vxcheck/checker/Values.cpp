#include "tools/vxcheck/checker/Values.h"

#include "isa/model/Semantics.h"

#include <utility>

namespace vx::check {
namespace {

using isa::NoteKind;
using model::lowBits;

constexpr unsigned kWordBytes = 4;
/// Undefined bytes of a copied object count as padding if defined ones lie this close.
constexpr uint64_t kLongestPadding = 32;
/// Lanes that lie further apart than this are tested one by one.
constexpr uint64_t kWidestQuickTest = 2048;

uint64_t bitsOf(ByteMask bytes) {
  uint64_t bits = 0;
  for (const unsigned byte : SetBits(bytes))
    bits |= uint64_t{0xFF} << 8 * byte;
  return bits;
}

/// Memory keeps one bit for a byte. One that holds a defined bit-field counts as defined.
ByteMask undefinedBytesOf(const Taint &taint, unsigned count) {
  ByteMask bytes = 0;
  for (unsigned byte = 0; byte < count; ++byte)
    if (const uint8_t bits = taint.bits >> 8 * byte; taint.origin.isRaw ? bits == 0xFF : bits != 0)
      bytes |= 1U << byte;
  return bytes;
}

void setLoaded(const Access &access, unsigned lane, Taint loaded, WarpTaint &taint) {
  if (const model::Type type = access.op.operation.type; !isFloat(type))
    loaded.bits = model::extend(type, loaded.bits);
  taint.set(access.op.d, lane, loaded);
}

Taint loadFromStack(const StoredTaint &stored, uint64_t address, unsigned bytes) {
  Taint loaded;
  for (unsigned done = 0; done < bytes; done += kWordBytes) {
    const auto word = stored.find((address + done) / kWordBytes);
    if (word == stored.end())
      continue;
    loaded.bits |=
        (word->second.bits >> 8 * (address % kWordBytes) << 8 * done) & lowBits(8 * bytes);
    loaded.origin = word->second.origin;
  }
  return loaded;
}

void storeToStack(StoredTaint &stored, uint64_t address, unsigned bytes, const Taint &value) {
  const unsigned shift = 8 * (address % kWordBytes);
  const uint64_t covered = lowBits(8 * std::min(bytes, kWordBytes)) << shift;
  for (unsigned done = 0; done < bytes; done += kWordBytes) {
    const uint64_t key = (address + done) / kWordBytes;
    if (const uint64_t bits = value.bits >> 8 * done << shift & covered) {
      Taint &word = stored[key];
      word = {(word.bits & ~covered) | bits, value.origin};
    } else if (const auto word = stored.find(key); word != stored.end()) {
      word->second.bits &= ~covered;
      if (word->second.bits == 0)
        stored.erase(word);
    }
  }
}

Origin originOf(const Access &access, unsigned lane) {
  return {.site = &access.site,
          .address = access.addresses[lane],
          .thread = access.firstThread + lane,
          .bytes = static_cast<uint8_t>(access.bytes)};
}

void loadUnset(const Access &access, unsigned lane, ByteMask unset, WarpTaint &taint) {
  const UnsetLocals::Variable &variable =
      taint.locals.variableAt(access.addresses[lane] + std::countr_zero(unset));
  Origin origin = originOf(access, lane);
  origin.cause = Origin::Cause::Unset;
  origin.reader = std::exchange(origin.site, variable.declared);
  origin.mayBePadding = variable.kind == isa::UnsetKind::Member || unset != allBytes(access.bytes);
  setLoaded(access, lane, {bitsOf(unset), origin}, taint);
}

/// Indexed by Use.
constexpr const char *kUseNames[] = {
    "the value decides a branch", "the value is called", "the value is used as an address",
    "the value is the operand of an atomic", "the value is stored"};

} // namespace

WarpTaint::Sink Values::sinkAt(const Site &site, ThreadId firstThread) {
  return [this, &site, firstThread](const Origin &origin, unsigned lane, Use use) {
    report(origin, &site, firstThread + lane, use);
  };
}

bool Values::areDefined(const Access &access, const Area &area) {
  if (!area.mayBeUndefined())
    return true;
  const uint64_t offset = access.lowest - area.address;
  const uint64_t span = access.highest - access.lowest + access.bytes;
  return span <= kWidestQuickTest && offset < area.size && span <= area.size - offset &&
         area.definedness->isSurelyDefined(offset, span);
}

void Values::load(const Access &access, Part part, WarpTaint &taint, const StoredTaint &stored) {
  if (!part.area) {
    for (const unsigned lane : SetBits(stored.empty() ? 0 : part.lanes))
      setLoaded(access, lane, loadFromStack(stored, access.addresses[lane], access.bytes), taint);
    for (const unsigned lane : SetBits(taint.locals.areSet() ? 0 : part.lanes))
      if (const ByteMask unset = taint.locals.unsetAt(access.addresses[lane], access.bytes))
        loadUnset(access, lane, unset, taint);
    return;
  }
  Area &area = *part.area;
  if (areDefined(access, area) || access.notes.has(NoteKind::PartialAtomic))
    return;
  for (const unsigned lane : SetBits(part.lanes))
    if (const ByteMask undefined = area.definedness->undefinedAt(
            access.addresses[lane] - area.address, access.bytes)) [[unlikely]]
      loadUndefined(access, area, lane, undefined, taint, stored);
}

void Values::loadUndefined(const Access &access, Area &area, unsigned lane, ByteMask undefined,
                           WarpTaint &taint, const StoredTaint &stored) {
  const uint64_t address = access.addresses[lane];
  // The host may have written it since the launch began, or be about to.
  if (area.isWrittenByHost() &&
      (area.load(address, access.bytes) != 0 || access.notes.has(NoteKind::Decisive)))
    return;

  Taint loaded{bitsOf(undefined), originOf(access, lane)};
  loaded.origin.mayBePadding =
      undefined != allBytes(access.bytes) ||
      (access.notes.has(NoteKind::RawBytes) &&
       area.definedness->hasDefinedNear(address - area.address, kLongestPadding));
  // What the block itself has put in shared memory is the fault of the load that it came from.
  const uint64_t word = (address + std::countr_zero(undefined)) / kWordBytes;
  if (const auto earlier = stored.find(word); area.isShared() && earlier != stored.end())
    loaded.origin = earlier->second.origin;
  else if (const Stamp copy = races.asyncCopyTo(area, address + std::countr_zero(undefined)))
    loaded.origin = {.site = &access.site,
                     .address = address,
                     .rival = copy,
                     .thread = access.firstThread + lane,
                     .cause = Origin::Cause::Race};
  setLoaded(access, lane, loaded, taint);
}

void Values::store(const Access &access, Part part, WarpTaint &taint, StoredTaint &stored) {
  const LaneMask tainted = taint.lanesOf(access.op.b) & part.lanes;
  if (!part.area) {
    for (const unsigned lane : SetBits(stored.empty() ? tainted : part.lanes))
      storeToStack(stored, access.addresses[lane], access.bytes, taint.get(access.op.b, lane));
    for (const unsigned lane : SetBits(taint.locals.areSet() ? 0 : part.lanes))
      taint.locals.set(access.addresses[lane], access.bytes);
    return;
  }
  Area &area = *part.area;
  if (area.mayBeUndefined() && access.isRow && part.lanes == model::kAllLanes)
    area.definedness->define(access.lowest - area.address, kLanes * access.bytes);
  else if (!areDefined(access, area))
    for (const unsigned lane : SetBits(part.lanes))
      area.definedness->defineAt(access.addresses[lane] - area.address, allBytes(access.bytes));
  for (const unsigned lane : SetBits(tainted))
    storeTainted(access, area, lane, taint, stored);
}

void Values::storeTainted(const Access &access, Area &area, unsigned lane, WarpTaint &taint,
                          StoredTaint &stored) {
  const Taint value = taint.get(access.op.b, lane);
  const Origin &origin = value.origin;
  const uint64_t address = access.addresses[lane];
  if ((value.bits & lowBits(8 * access.bytes)) == 0)
    return;

  // Setting a bit-field puts its neighbours back as they were.
  const uint64_t accessed = lowBits(8 * access.bytes);
  const bool setsField =
      origin.address == address && !origin.isShifted && (value.bits & accessed) != accessed;
  const bool isCopy =
      (origin.cause == Origin::Cause::Uninitialised || origin.cause == Origin::Cause::Unset) &&
      origin.isRaw && (origin.mayBePadding || setsField);
  if (!area.isShared() && !isCopy)
    return taint.consume(access.op.b, 1U << lane, Use::Store,
                         sinkAt(access.site, access.firstThread));
  if (area.definedness && !area.isWrittenByHost())
    area.definedness->undefineAt(address - area.address, undefinedBytesOf(value, access.bytes));
  for (unsigned done = 0; area.isShared() && done < access.bytes; done += kWordBytes)
    stored[(address + done) / kWordBytes] = value;
}

void Values::update(const Access &access, Area &area, unsigned lane, ByteMask bytes) {
  const uint64_t offset = access.addresses[lane] - area.address;
  const bool readsOld =
      access.op.operation.action != model::Action::AmoSwap || access.op.d != simx::kDiscardReg;
  if (readsOld && (area.definedness->undefinedAt(offset, access.bytes) & bytes) != 0)
    report(originOf(access, lane), nullptr, 0, Use::Atomic);
  area.definedness->defineAt(offset, bytes);
}

/// Without a `useSite`, the origin is an atomic update.
void Values::report(const Origin &origin, const Site *useSite, ThreadId user, Use use) {
  if (origin.cause == Origin::Cause::Race)
    return races.report({"read", *origin.site, origin.thread}, origin.address, origin.rival,
                        HistoryPage::Writes);

  if (origin.cause != Origin::Cause::AbsentLane && !launch.settings.findsUninitialised)
    return;
  // Triton computes on all lanes, and its maths functions branch and look up tables.
  if (origin.cause == Origin::Cause::MaskedLane && (use == Use::Branch || use == Use::Address))
    return;

  const Site *reader = origin.reader ? origin.reader : useSite;
  const Site &site = origin.cause == Origin::Cause::Unset && reader ? *reader : *origin.site;
  launch.reporter.report(
      {origin.cause == Origin::Cause::AbsentLane ? Kind::WarpMask : Kind::Uninitialised, site},
      [&] {
        Finding finding = describeOrigin(origin, site, useSite == nullptr);
        if (useSite)
          finding.events.insert(finding.events.begin() + 1,
                                launch.event(kUseNames[static_cast<size_t>(use)], *useSite, user));
        return finding;
      });
}

Finding Values::describeOrigin(const Origin &origin, const Site &site, bool isUpdate) {
  const auto event = [&](std::string action) {
    return launch.event(std::move(action), site, origin.thread);
  };
  switch (origin.cause) {
  case Origin::Cause::AbsentLane:
    return {
        .message =
            "shuffle reads lane " + std::to_string(origin.address) + ", which takes no part in it",
        .events = {event("shuffle")},
        .hint =
            "the value from a lane that has exited, is elsewhere or does not exist is undefined"};
  case Origin::Cause::Unset:
    return {.message = "read of an uninitialised local variable",
            .events = {event("read"), {"declared", origin.site->place()}}};
  case Origin::Cause::MaskedLane:
    return {.message =
                "the lanes that a load masks off are uninitialised, and their values are used",
            .events = {event("masked load")},
            .hint = "`other` gives those lanes a value"};
  default:
    const std::string action = describeAccess(isUpdate ? "atomic update" : "read", origin.bytes);
    const Object object = areas.describe(site, origin.address);
    return {.message = action + " finds uninitialised memory in " + describe(object),
            .events = {event(action)},
            .object = object};
  }
}

} // namespace vx::check
