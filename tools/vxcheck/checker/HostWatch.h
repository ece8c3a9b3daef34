// Catches the host at memory that a command has used, before the program has waited for that.
//
// While the device is idle, such pages are protected, and the host's access traps. A system call
// would fail there instead. So a page is protected only if every access that could trap is a race,
// and sound programs never notice. __managed__ variables share their pages and are the exception.
#pragma once

#include "tools/vxcheck/checker/Command.h"
#include "tools/vxcheck/checker/Reporter.h"

#include <functional>

namespace vx::check {

/// The process has one. Its owner's lock guards it.
class HostWatch {
public:
  /// `onTrap` is called in a signal handler, and must take that lock and call `explain`.
  HostWatch(Reporter &reporter, std::function<bool(uint64_t address)> onTrap);

  void add(const std::shared_ptr<const BufferUse> &use);
  void forget(const Knowledge &knownToHost);
  void forget(const Buffer &buffer);
  /// The pages are protected only while this is true.
  void setArmed(bool isArmed);

  /// Reports the access if it is a race, and lets it go on. False if the trap is none of ours.
  bool explain(uint64_t address);

private:
  struct Pages {
    uint64_t begin;
    uint64_t end;
    int protection;
    std::shared_ptr<const BufferUse> use;
  };

  void addPages(const std::shared_ptr<const BufferUse> &use, std::span<const Touch> touches,
                int protection);
  void protect(bool isOn);
  template <class Predicate> void drop(Predicate isDropped);
  bool report(const Pages &pages, uint64_t address);

  Reporter &reporter;
  /// Oldest first.
  std::deque<Pages> watched;
  bool armed = false;
  /// The span of each live buffer that has ever been protected. A trap may arrive after its cause
  /// has gone.
  std::map<const Buffer *, std::pair<uint64_t, uint64_t>> everWatched;
};

} // namespace vx::check
