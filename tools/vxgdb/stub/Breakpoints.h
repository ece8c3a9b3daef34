// The breakpoints and watchpoints that gdb has inserted.
//
// gdb makes breakpoints of its own, for `finish` or to step over a call, and inserts them like the
// user's. They are meant for the thread in focus alone, so the extension says which are the user's.
#pragma once

#include "tools/vxgdb/Protocol.h"
#include "tools/vxgdb/stub/Libraries.h"

#include <map>
#include <set>

namespace vx::debug {

class Breakpoints {
public:
  struct Users {
    bool isConditional = false;
    /// Bytecode that its condition implies, for when gdb cannot compile all of that. May be empty.
    std::string filter;
  };
  std::map<uint64_t, Users> users; ///< By address.

  void insert(uint64_t address, std::vector<std::string> conditions, Thread focus);
  void remove(uint64_t address);
  bool has(uint64_t address) const { return inserted.contains(address); }
  /// Whether one has been removed there since the last call, and not put back.
  bool takeLifted(uint64_t address);

  void watch(Watchpoint watchpoint, Thread focus);
  void unwatch(const Watchpoint &watchpoint);

  /// gdb forgets those of a library that goes, without removing them.
  void keepOnlyIn(const Libraries &libraries);
  /// Whether gdb waits for this thread to reach one of its own.
  bool awaits(Thread thread) const;
  void addTo(Orders &orders) const;

private:
  struct Inserted {
    std::vector<std::string> conditions;
    Thread focus;
    /// It may be the one that ends a local variable's watchpoint, which is no step.
    bool precedesWatchpoint = false;
  };

  std::map<uint64_t, Inserted> inserted;
  std::set<uint64_t> lifted;
  std::vector<Watchpoint> watchpoints;
};

} // namespace vx::debug
