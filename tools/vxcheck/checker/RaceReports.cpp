// What becomes of two accesses that are in no order: most are a race, which is put into words here.

#include "tools/vxcheck/checker/Races.h"

namespace vx::check {
namespace {

using isa::NoteKind;
using Plane = HistoryPage::Plane;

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

bool areInOneWarp(ThreadId a, ThreadId b) { return (a ^ b) < kLanes; }

const Distance &distanceBetween(ThreadId a, ThreadId b, ThreadId blockLanes) {
  if (areInOneWarp(a, b))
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

/// Whether a store writes what is there already, or what an earlier lane is about to put there.
bool Races::keepsValue(const Visit &visit, unsigned lane) const {
  const Access &access = visit.access;
  const uint64_t address = access.addresses[lane];
  uint64_t old = visit.area.load(address, access.bytes);
  for (const unsigned earlier : SetBits(access.warp.mask & model::lowBits(lane)))
    if (access.addresses[earlier] == address)
      old = access.warp.peek(access.op.b, earlier);
  return ((old ^ access.warp.peek(access.op.b, lane)) & model::lowBits(8 * access.bytes)) == 0;
}

void Races::conflict(const Visit &visit, unsigned lane, uint64_t offset, Stamp rival, Plane plane) {
  const Access &access = visit.access;
  const bool isInScope =
      !access.notes.has(NoteKind::BlockAtomic) || visit.order.owns(rival.thread());
  if (visit.firstLane.isStrong() && rival.isStrong() && isInScope)
    return;
  // Within a block, such a load is at fault only if its value is used. Taint sees to that.
  const Site &reader = plane == Plane::Reads ? launch.siteOf(rival) : access.notes;
  if (reader.has(NoteKind::Replicated) && visit.order.owns(rival.thread()))
    return;
  const bool areBothStores =
      access.op.operation.action == model::Action::Store && plane == Plane::Writes;
  if (areBothStores && !launch.settings.findsSameValueRaces && keepsValue(visit, lane))
    return;
  if (launch.reporter.countRepeat({Kind::Race, access.site, &launch.siteOf(rival),
                                   areInOneWarp(access.firstThread + lane, rival.thread())}))
    return;
  const std::string action = actionOf(access.notes, access.writes() ? Plane::Writes : Plane::Reads,
                                      visit.firstLane.isStrong());
  report({action, access.site, access.firstThread + lane}, visit.area.address + offset, rival,
         plane);
}

void Races::report(const Side &side, uint64_t address, Stamp rival, Plane plane) {
  const Site &rivalSite = launch.siteOf(rival);
  launch.reporter.report(
      {Kind::Race, side.site, &rivalSite, areInOneWarp(side.thread, rival.thread())}, [&] {
        const Object object = areas.describe(side.site, address);
        const std::string rivalAction = actionOf(rivalSite, plane, rival.isStrong());
        const Distance &distance =
            distanceBetween(side.thread, rival.thread(), launch.blockLanes());
        const char *article = rivalAction.starts_with('a') ? "an " : "a ";
        return Finding{
            .message = side.action + " races with " + article + rivalAction + " by " +
                       distance.party + ", in " + describe(object),
            .events = {launch.event(side.action, side.site, side.thread),
                       launch.pastEvent("earlier " + rivalAction, rivalSite, rival.thread())},
            .object = object,
            .hint = rivalSite.has(NoteKind::AsyncStore) ? kAsyncHint : distance.hint};
      });
}

} // namespace vx::check
