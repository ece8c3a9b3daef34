#include "tools/vxcheck/checker/Races.h"

namespace vx::check {
namespace {

using isa::NoteKind;
using Plane = HistoryPage::Plane;

/// Of many accesses in no order, two are kept: those that lie furthest apart, so that a thread that
/// races with any of them most likely races with one of these.
inline void remember(Stamp *pair, Stamp access, const BlockOrder &order) {
  const ThreadId thread = access.thread();
  if (order.precedes(pair[0], thread)) {
    pair[0] = access;
    return;
  }
  const auto distanceTo = [&](ThreadId other) {
    if (!order.owns(pair[0].thread()) || !order.owns(other))
      return order.owns(pair[0].thread()) ? 2 : 0;
    return (pair[0].thread() ^ other) < kLanes ? 0 : 1;
  };
  if (!pair[1] || distanceTo(thread) >= distanceTo(pair[1].thread()) ||
      order.precedes(pair[1], thread))
    pair[1] = access;
}

struct Distance {
  const char *party;
  const char *hint;
};

constexpr const char *kAsyncHint = "a copy is complete once its own thread has waited for it, and "
                                   "other threads then need a barrier";
constexpr Distance kSameThread{"the same thread", kAsyncHint};
constexpr Distance kSameWarp{"another lane",
                             "the lanes of a warp need not run in step; __syncwarp() orders them"};
constexpr Distance kSameBlock{"another warp", "__syncthreads() orders the warps of a block"};
constexpr Distance kSameGrid{"another block",
                             "blocks are ordered only by the end of a kernel, a grid sync, or "
                             "__threadfence() and then an atomic that the other block reads"};

const Distance &distanceBetween(ThreadId a, ThreadId b, ThreadId blockLanes) {
  if ((a ^ b) < kLanes)
    return a == b ? kSameThread : kSameWarp;
  return a / blockLanes == b / blockLanes ? kSameBlock : kSameGrid;
}

std::string actionOf(const Site &site, Plane plane, bool isStrong) {
  if (site.has(NoteKind::Volatile))
    return plane == Plane::Reads ? "volatile read" : "volatile write";
  if (site.has(NoteKind::AsyncStore))
    return "asynchronous copy";
  if (site.has(NoteKind::BlockAtomic))
    return "block-wide atomic";
  if (isStrong)
    return "atomic access";
  return plane == Plane::Reads ? "read" : "write";
}

} // namespace

Races::Visit Races::visitOf(const Access &access, Area &area, const BlockOrder &order,
                            bool isStrong) {
  return {access, area, order,
          Stamp(access.firstThread, order.now(), isStrong, launch.numberOf(access.site))};
}

inline bool Races::areBothStrong(const Visit &visit, Stamp own, Stamp other) {
  return own.isStrong() && other.isStrong() &&
         (!visit.access.notes.has(NoteKind::BlockAtomic) || visit.order.owns(other.thread()));
}

template <Role kRole>
inline void Races::checkGranule(const Visit &visit, HistoryPage &page, unsigned lane,
                                uint64_t offset) {
  const Stamp own = visit.firstLane.ofLane(lane);
  const auto compare = [&](Plane plane) {
    const Stamp *stamps = page.find(plane, offset);
    for (unsigned index = 0; stamps && index < HistoryPage::widthOf(plane); ++index)
      if (!visit.order.precedes(stamps[index], own.thread()) &&
          !areBothStrong(visit, own, stamps[index])) [[unlikely]]
        conflict(visit, lane, offset, stamps[index], plane);
  };

  compare(Plane::Writes);
  if (kRole != Role::Read && kRole != Role::StrongRead)
    compare(Plane::Reads);
  if (kRole == Role::Read || kRole == Role::Write || visit.access.notes.has(NoteKind::BlockAtomic))
    compare(Plane::StrongWrites);

  if constexpr (kRole == Role::Write) {
    *page.get(Plane::Writes, offset) = own;
  } else if constexpr (kRole == Role::Ticket) {
    Stamp *pair = page.get(Plane::StrongWrites, offset);
    pair[0] = own;
    pair[1] = {};
  } else {
    remember(page.get(kRole == Role::StrongWrite ? Plane::StrongWrites : Plane::Reads, offset), own,
             visit.order);
  }
}

template <Role kRole> void Races::checkLanes(const Visit &visit, LaneMask lanes) {
  const unsigned bytes = visit.access.bytes;
  for (const unsigned lane : SetBits(lanes)) {
    const uint64_t offset = visit.access.addresses[lane] - visit.area.address;
    HistoryPage &page = visit.area.history.pageFor(offset, bytes);
    for (unsigned done = 0; done < bytes; done += page.granuleBytes())
      checkGranule<kRole>(visit, page, lane, offset + done);
  }
}

void Races::check(const Access &access, Area &area, LaneMask lanes, Role role,
                  const BlockOrder &order) {
  const Visit visit = visitOf(access, area, order, role != Role::Read && role != Role::Write);
  // Of lanes that all read one address, two stand for the rest.
  const bool isBroadcast = !access.writes() && access.warp.regs.form[access.op.a] == simx::kUniform;
  if (isBroadcast && lanes != 0)
    lanes = 1U << simx::lowestLane(lanes) | 1U << simx::highestLane(lanes);

  // clang-format off
  switch (role) {
  case Role::Read:        return checkLanes<Role::Read>(visit, lanes);
  case Role::Write:       return checkLanes<Role::Write>(visit, lanes);
  case Role::StrongRead:  return checkLanes<Role::StrongRead>(visit, lanes);
  case Role::StrongWrite: return checkLanes<Role::StrongWrite>(visit, lanes);
  case Role::Ticket:      return checkLanes<Role::Ticket>(visit, lanes);
  }
  // clang-format on
}

void Races::checkByte(const Access &access, Area &area, unsigned lane, uint64_t address,
                      const BlockOrder &order) {
  const uint64_t offset = address - area.address;
  checkGranule<Role::StrongWrite>(visitOf(access, area, order, true),
                                  area.history.pageFor(offset, 1), lane, offset);
}

Stamp Races::rivalOfRead(const Access &access, Area &area, unsigned lane, const BlockOrder &order) {
  const uint64_t offset = access.addresses[lane] - area.address;
  HistoryPage &page = area.history.pageFor(offset, access.bytes);
  for (const Plane plane : {Plane::Writes, Plane::StrongWrites})
    if (const Stamp *write = page.find(plane, offset);
        write && !order.precedes(*write, access.firstThread + lane))
      return *write;
  return {};
}

Stamp Races::asyncCopyTo(Area &area, uint64_t address) {
  if (!area.isShared() || !launch.findsRaces)
    return {};
  const uint64_t offset = address - area.address;
  const Stamp *write = area.history.pageFor(offset, sizeof(uint64_t)).find(Plane::Writes, offset);
  return write && launch.siteOf(*write).has(NoteKind::AsyncStore) ? *write : Stamp();
}

/// Whether a store writes what is there already, or what an earlier lane is about to put there.
bool Races::keepsValue(const Visit &visit, unsigned lane) const {
  const Access &access = visit.access;
  const uint64_t address = access.addresses[lane];
  uint64_t old = visit.area.load(address, access.bytes);
  for (const unsigned earlier : SetBits(access.warp.mask & simx::lowBits(lane)))
    if (access.addresses[earlier] == address)
      old = access.warp.peek(access.op.b, earlier);
  return ((old ^ access.warp.peek(access.op.b, lane)) & simx::lowBits(8 * access.bytes)) == 0;
}

[[gnu::noinline]] void Races::conflict(const Visit &visit, unsigned lane, uint64_t offset,
                                       Stamp rival, Plane plane) {
  const Access &access = visit.access;
  const bool areBothStores =
      access.op.operation.action == simx::Action::Store && plane == Plane::Writes;
  if (areBothStores && !launch.settings.findsSameValueRaces && keepsValue(visit, lane))
    return;
  if (launch.reporter.countRepeat(Kind::Race, access.site, &launch.siteOf(rival)))
    return;
  const std::string action = actionOf(access.notes, access.writes() ? Plane::Writes : Plane::Reads,
                                      visit.firstLane.isStrong());
  report({action, access.site, access.firstThread + lane}, visit.area.address + offset, rival,
         plane);
}

void Races::report(const Side &side, uint64_t address, Stamp rival, Plane plane) {
  const Site &rivalSite = launch.siteOf(rival);
  launch.reporter.report(Kind::Race, side.site, &rivalSite, [&] {
    const Object object = areas.describe(side.site, address);
    const std::string rivalAction = actionOf(rivalSite, plane, rival.isStrong());
    const Distance &distance = distanceBetween(side.thread, rival.thread(), launch.blockLanes());
    const char *article = rivalAction.starts_with('a') ? "an " : "a ";
    return Finding{.message = side.action + " races with " + article + rivalAction + " by " +
                              distance.party + ", in " + describe(object),
                   .events = {launch.event(side.action, side.site, side.thread),
                              launch.event("earlier " + rivalAction, rivalSite, rival.thread())},
                   .object = object,
                   .hint = rivalSite.has(NoteKind::AsyncStore) ? kAsyncHint : distance.hint};
  });
}

} // namespace vx::check
