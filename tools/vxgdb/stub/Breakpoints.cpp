#include "tools/vxgdb/stub/Breakpoints.h"

#include <algorithm>

namespace vx::debug {

void Breakpoints::insert(uint64_t address, std::vector<std::string> conditions, Thread focus) {
  inserted[address] = {std::move(conditions), focus};
  lifted.erase(address);
}

void Breakpoints::remove(uint64_t address) {
  if (inserted.erase(address) != 0)
    lifted.insert(address);
}

bool Breakpoints::takeLifted(uint64_t address) {
  return std::exchange(lifted, {}).contains(address);
}

void Breakpoints::watch(Watchpoint watchpoint, Thread focus) {
  constexpr uint64_t kPrivateBytes =
      isa::kSharedWindowBase + isa::kSharedWindowBytes - isa::kStackWindowBase;
  if (watchpoint.address - isa::kStackWindowBase < kPrivateBytes)
    watchpoint.block = focus.block();
  watchpoints.push_back(watchpoint);
  for (auto &[address, breakpoint] : inserted)
    breakpoint.precedesWatchpoint = true;
}

void Breakpoints::unwatch(const Watchpoint &watchpoint) {
  std::erase_if(watchpoints, [&](const Watchpoint &other) {
    return other.address == watchpoint.address && other.size == watchpoint.size &&
           other.access == watchpoint.access;
  });
}

void Breakpoints::keepOnlyIn(const Libraries &libraries) {
  std::erase_if(inserted, [&](const auto &entry) { return !libraries.find(entry.first); });
}

bool Breakpoints::awaits(Thread thread) const {
  return thread.warp != 0 && std::ranges::any_of(inserted, [&](const auto &entry) {
           const auto &[address, breakpoint] = entry;
           return !users.contains(address) && !breakpoint.precedesWatchpoint &&
                  breakpoint.focus.warp == thread.warp;
         });
}

void Breakpoints::addTo(Orders &orders) const {
  orders.watchpoints = watchpoints;
  for (const auto &[address, breakpoint] : inserted) {
    const auto found = users.find(address);
    if (found == users.end()) {
      if (breakpoint.focus.warp != 0)
        orders.breakpoints.push_back({.address = address, .owner = breakpoint.focus});
      continue;
    }
    const auto &[isConditional, filter] = found->second;
    orders.breakpoints.push_back({address, breakpoint.conditions, isConditional});
    if (breakpoint.conditions.empty() && !filter.empty())
      orders.breakpoints.back().conditions = {filter};
  }
}

} // namespace vx::debug
