// Compares an access with the history of its addresses, and adds it there.
//
// Two accesses race if they touch one byte, neither happens before the other, one writes, and they
// are not both strong. Strong are atomics, volatile stores, and volatile loads that decide a
// branch. Any other volatile load is of data, and no safer than a plain one.
#pragma once

#include "tools/vxcheck/checker/Areas.h"
#include "tools/vxcheck/checker/Order.h"

namespace vx::check {

enum class Role : uint8_t {
  Read,
  Write,
  StrongRead,
  StrongWrite,
  /// An atomic update whose result is used. Its thread knows that those before it are done.
  Ticket,
};

class Races {
public:
  Races(CheckedLaunch &launch, Areas &areas) : launch(launch), areas(areas) {}

  /// A plain write must not have been done yet.
  void check(const Access &access, Area &area, LaneMask lanes, Role role, const BlockOrder &order);
  /// For one byte that a narrow atomic has changed.
  void checkByte(const Access &access, Area &area, unsigned lane, unsigned byte,
                 const BlockOrder &order);
  /// The write, if any, that a read races with. The read is neither reported nor remembered.
  Stamp rivalOfRead(const Access &access, Area &area, unsigned lane, const BlockOrder &order);

  /// The last write to the byte, if that was by cp.async.
  Stamp asyncCopyTo(Area &area, uint64_t address);

  struct Side {
    std::string action;
    const Site &site;
    ThreadId thread;
  };
  void report(const Side &side, uint64_t address, Stamp rival, HistoryPage::Plane plane);

private:
  struct Visit {
    const Access &access;
    Area &area;
    BlockOrder::View order;
    Stamp firstLane;
  };

  /// The part of each lane's access that is checked.
  struct Bytes {
    unsigned skipped;
    unsigned count;
  };

  Visit visitOf(const Access &access, Area &area, const BlockOrder &order, bool isStrong);
  LaneMask tellingLanes(const Access &access, LaneMask lanes);
  template <Role kRole> void checkLanes(const Visit &visit, LaneMask lanes, Bytes bytes);
  void conflict(const Visit &visit, unsigned lane, uint64_t offset, Stamp rival,
                HistoryPage::Plane plane);
  bool keepsValue(const Visit &visit, unsigned lane) const;

  CheckedLaunch &launch;
  Areas &areas;
  /// 0 where it is not known yet.
  std::vector<LaneMask> tellingByPattern;
};

} // namespace vx::check
