#include "tools/vxcheck/checker/Races.h"

#include <utility>

namespace vx::check {
namespace {

using isa::NoteKind;
using Plane = HistoryPage::Plane;

constexpr Plane planeOf(Role role) {
  if (role == Role::Read || role == Role::StrongRead)
    return Plane::Reads;
  return role == Role::Write ? Plane::Writes : Plane::StrongWrites;
}

/// Of many accesses in no order, two are kept: those that lie furthest apart, so that a thread that
/// races with any of them most likely races with one of these.
[[gnu::always_inline]] inline void remember(Stamp *pair, Stamp access,
                                            const BlockOrder::View &order) {
  const ThreadId thread = access.thread();
  const Stamp first = pair[0];
  if (order.precedes(first, thread)) {
    pair[0] = access;
    return;
  }
  const auto distanceTo = [&](ThreadId other) {
    if (!order.owns(other))
      return 2;
    return (first.thread() ^ other) < kLanes ? 0 : 1;
  };
  const Stamp second = pair[1];
  if (!order.owns(first.thread()) || order.precedes(second, thread) ||
      distanceTo(thread) >= distanceTo(second.thread()))
    pair[1] = access;
}

/// An update that is a compare-and-swap loop has read before it wrote, and is done with both.
void forgetStrong(Stamp *pair) {
  if (pair[1].isStrong())
    pair[1] = {};
  if (pair[0].isStrong())
    pair[0] = std::exchange(pair[1], {});
}

/// The planes of one page that an access looks at, by their first stamps.
struct PageView {
  uint64_t offset = ~uint64_t{0};
  unsigned shift = 0;
  std::array<Stamp *, 3> planes{};

  bool holds(uint64_t other) const { return (other ^ offset) < HistoryPage::kBytes; }
};

template <Role kRole> PageView viewPage(History &history, uint64_t offset, unsigned bytes) {
  HistoryPage &page = history.pageFor(offset, bytes);
  page.get(planeOf(kRole), 0);
  return {
      offset,
      page.granuleShift(),
      {page.find(Plane::Writes, 0), page.find(Plane::Reads, 0), page.find(Plane::StrongWrites, 0)}};
}

/// Whether a volatile load only looks again at a flag that its warp has polled.
bool rereadsFlag(const Access &access, Area &area) {
  if (!access.notes.has(NoteKind::Volatile) || access.lowest != access.highest)
    return false;
  const uint64_t offset = access.lowest - area.address;
  const Stamp *reads = area.history.pageFor(offset, access.bytes).find(Plane::Reads, offset);
  return reads && std::any_of(reads, reads + HistoryPage::widthOf(Plane::Reads), [&](Stamp read) {
           return read.isStrong() && read.thread() - access.firstThread < kLanes;
         });
}

} // namespace

Races::Visit Races::visitOf(const Access &access, Area &area, const BlockOrder &order,
                            bool isStrong) {
  return {access, area, order.viewOf(access.rank()),
          Stamp(access.firstThread, order.now(), isStrong, launch.numberOf(access.site))};
}

/// This loop is most of a check's time. All that it needs of the warp and the page is in locals.
template <Role kRole> void Races::checkLanes(const Visit &visit, LaneMask lanes, Bytes bytes) {
  const BlockOrder::View order = visit.order;
  const Stamp firstLane = visit.firstLane;
  const uint64_t origin = visit.area.address - bytes.skipped;
  const bool meetsStrongWrites =
      !firstLane.isStrong() || visit.access.notes.has(NoteKind::BlockAtomic);
  PageView page;

  for (const unsigned lane : SetBits(lanes)) {
    const uint64_t offset = visit.access.addresses[lane] - origin;
    if (!page.holds(offset))
      page = viewPage<kRole>(visit.area.history, offset, bytes.count);
    const Stamp own = firstLane.ofLane(lane);
    size_t granule = offset % HistoryPage::kBytes >> page.shift;
    for (const size_t end = granule + (bytes.count >> page.shift); granule != end; ++granule) {
      const auto compare = [&](Plane plane, size_t index) {
        if (const Stamp rival = page.planes[plane][index]; !order.precedes(rival, own.thread()))
            [[unlikely]]
          conflict(visit, lane, offset, rival, plane);
      };
      if (page.planes[Plane::Writes])
        compare(Plane::Writes, granule);
      if (planeOf(kRole) != Plane::Reads && page.planes[Plane::Reads]) {
        compare(Plane::Reads, 2 * granule);
        compare(Plane::Reads, 2 * granule + 1);
      }
      if (meetsStrongWrites && page.planes[Plane::StrongWrites]) {
        compare(Plane::StrongWrites, 2 * granule);
        compare(Plane::StrongWrites, 2 * granule + 1);
      }

      Stamp *kept = page.planes[planeOf(kRole)] + granule * HistoryPage::widthOf(planeOf(kRole));
      if constexpr (kRole == Role::Write || kRole == Role::Ticket)
        kept[0] = own;
      else
        remember(kept, own, order);
      if constexpr (kRole == Role::Ticket) {
        kept[1] = {};
        if (Stamp *reads = page.planes[Plane::Reads])
          forgetStrong(reads + 2 * granule);
      }
    }
  }
}

void Races::check(const Access &access, Area &area, LaneMask lanes, Role role,
                  const BlockOrder &order) {
  if (role == Role::Read && rereadsFlag(access, area))
    role = Role::StrongRead;
  const Visit visit = visitOf(access, area, order, role != Role::Read && role != Role::Write);
  const Bytes bytes{0, access.bytes};
  if (!access.writes())
    lanes = tellingLanes(access, lanes);

  // clang-format off
  switch (role) {
  case Role::Read:        return checkLanes<Role::Read>(visit, lanes, bytes);
  case Role::Write:       return checkLanes<Role::Write>(visit, lanes, bytes);
  case Role::StrongRead:  return checkLanes<Role::StrongRead>(visit, lanes, bytes);
  case Role::StrongWrite: return checkLanes<Role::StrongWrite>(visit, lanes, bytes);
  case Role::Ticket:      return checkLanes<Role::Ticket>(visit, lanes, bytes);
  }
  // clang-format on
}

/// Of lanes that read one address, the first and the last stand for the rest. Which those are
/// follows from the pattern of the addresses, so it is worked out once for each.
LaneMask Races::tellingLanes(const Access &access, LaneMask lanes) {
  if (access.lowest == access.highest)
    return 1U << model::lowestLane(lanes) | 1U << model::highestLane(lanes);
  const simx::Form form = access.warp.regs.form[access.op.a];
  if (lanes != model::kAllLanes || !simx::hasPattern(form))
    return lanes;

  if (form >= tellingByPattern.size())
    tellingByPattern.resize(form + 1);
  LaneMask &telling = tellingByPattern[form];
  for (const unsigned lane : SetBits(telling == 0 ? lanes : 0)) {
    const LaneMask peers = access.lanesWithin(access.addresses[lane], 1, 1);
    telling |= 1U << model::lowestLane(peers) | 1U << model::highestLane(peers);
  }
  return telling;
}

void Races::checkByte(const Access &access, Area &area, unsigned lane, unsigned byte,
                      const BlockOrder &order) {
  checkLanes<Role::StrongWrite>(visitOf(access, area, order, true), 1U << lane, {byte, 1});
}

Stamp Races::rivalOfRead(const Access &access, Area &area, unsigned lane, const BlockOrder &order) {
  const uint64_t offset = access.addresses[lane] - area.address;
  HistoryPage &page = area.history.pageFor(offset, access.bytes);
  for (const Plane plane : {Plane::Writes, Plane::StrongWrites})
    if (const Stamp *write = page.find(plane, offset);
        write && !order.viewOf(access.rank()).precedes(*write, access.firstThread + lane))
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

} // namespace vx::check
