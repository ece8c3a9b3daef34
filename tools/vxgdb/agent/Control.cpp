#include "tools/vxgdb/agent/Control.h"

#include "tools/vxgdb/agent/Condition.h"

#include <algorithm>

namespace vx::debug {
namespace {

using model::contains;

/// The most that a warp gets while others wait at a breakpoint.
constexpr unsigned kGatheringTurns = 16;
/// A step that takes longer may be waiting for any other warp, so all then run.
constexpr unsigned kFollowingTurns = 512;

uint64_t blockOf(const ResidentWarp &resident) { return Thread{resident.number}.block(); }

Thread firstActiveThread(const ResidentWarp &resident) {
  return {resident.number, model::lowestLane(resident.warp->mask)};
}

} // namespace

void Control::add(ResidentLaunch &launch) {
  launches.push_back(&launch);
  link.flags.runsKernel = 1;
}

void Control::remove(ResidentLaunch &launch) {
  // A fault or the host may end it at any time.
  const auto isFollowed = [&](const ResidentLaunch::Block &block) {
    return std::ranges::any_of(block.warps, [&](auto &warp) { return &warp == following.focus; });
  };
  if (phase == Phase::Gathering ? gathering.launch == &launch
                                : std::ranges::any_of(launch.blocks, isFollowed))
    phase = Phase::Running;
  std::erase(launches, &launch);
  current = nullptr;
  currentLaunch = nullptr;
  if (!launches.empty())
    return;
  // The user may have asked for a stop at the last moment.
  link.flags.runsKernel = 0;
  attend();
  if (orders.interrupts)
    halt({Reason::Interrupt});
}

bool Control::holdsWarps() const {
  return phase == Phase::Gathering ||
         (phase == Phase::Following && following.turns < kFollowingTurns);
}

void Control::poll() {
  link.flags.hasNews = 0;
  adopt(link.ask<Orders>(Tag::Poll, 0));
  if (phase == Phase::Following && !orders.follows)
    phase = Phase::Running;
}

void Control::adopt(Orders newOrders) {
  orders = std::move(newOrders);
  mayBreakAt.reset();
  for (const Breakpoint &breakpoint : orders.breakpoints)
    mayBreakAt.set(slotOf(breakpoint.address));
}

ResidentWarp *Control::find(uint64_t number) const {
  ResidentWarp *found = nullptr;
  for (ResidentLaunch *launch : launches)
    launch->forEachWarp([&](ResidentWarp &warp) { found = warp.number == number ? &warp : found; });
  return found;
}

Thread Control::findThread(std::optional<Index3> block, std::optional<Index3> thread) const {
  Thread found = current ? firstActiveThread(*current) : Thread();
  if (currentLaunch == nullptr)
    return found;
  currentLaunch->forEachWarp([&](const ResidentWarp &resident) {
    const simx::Warp &warp = *resident.warp;
    if (found.warp == 0 && resident.activity() != Activity::Finished)
      found = firstActiveThread(resident);
    for (const unsigned lane : model::SetBits(warp.grid->lanesOf(warp.placement.rank)))
      if (warp.blockIndex == block && warp.threadIndex(lane) == thread)
        found = {resident.number, lane};
  });
  return found;
}

void Control::halt(Stop stop) {
  for (ResidentLaunch *launch : launches) {
    stop.launches.push_back(launch->describe());
    launch->forEachWarp([](ResidentWarp &warp) {
      warp.isHeld = false;
      warp.hits = warp.gatheringTurns = 0;
    });
  }
  adopt(link.ask<Orders>(Tag::Stopped, stop));

  for (const RegisterWrite &write : orders.writes)
    if (const ResidentWarp *resident = find(write.thread.warp))
      resident->write(write);
  for (const Thread &seen : {stop.thread, orders.focus})
    if (ResidentWarp *resident = find(seen.warp);
        resident && resident->activity() == Activity::Running)
      resident->shown |= resident->warp->mask & LaneMask{1} << seen.lane;

  ResidentWarp *focus = orders.follows ? find(orders.focus.warp) : nullptr;
  phase = focus ? Phase::Following : Phase::Running;
  following = {focus, focus ? focus->pcOf(orders.focus.lane) : 0};
  isCareful = true;
}

void Control::stopFor(Stop stop) {
  if (phase == Phase::Gathering)
    reportGathering();
  halt(std::move(stop));
  // A finding comes in the middle of an instruction, which now goes on.
  last.fuel = -1;
  if (current)
    current->hasRunSinceStop = true;
}

bool Control::mayRun(const ResidentWarp &resident) const {
  if (phase == Phase::Gathering)
    return currentLaunch == gathering.launch && !resident.isHeld &&
           resident.number < gathering.newestNumber + kWarpNumbersPerBlock;
  if (!holdsWarps() || &resident == following.focus)
    return true;
  return blockOf(resident) == blockOf(*following.focus) &&
         following.focus->activity() == Activity::AtBarrier;
}

void Control::updateCare() {
  isCareful = current->shown != 0 || orders.interrupts || !orders.watchpoints.empty() ||
              (phase == Phase::Following && current == following.focus);
}

bool Control::beginTurn(ResidentLaunch &launch, ResidentWarp &resident) {
  attend();
  currentLaunch = &launch;
  current = &resident;
  last.mask = resident.warp->mask;
  last.fuel.reset();
  if (!mayRun(resident))
    return false;
  resident.hasRunSinceStop = true;
  ++following.turns;
  updateCare();
  return true;
}

void Control::endTurn() {
  ResidentWarp &resident = *current;
  const simx::Warp &warp = *resident.warp;
  resident.hasRetired = warp.status == simx::WarpStatus::Retired;
  noteOutcome();
  if (phase == Phase::Following && following.focus->hasRetired)
    phase = Phase::Running;

  if (phase == Phase::Gathering) {
    resident.isHeld |= ++resident.gatheringTurns >= kGatheringTurns && !warp.canRun();
    if (hasGathered())
      reportGathering();
  } else if (orders.interrupts && !resident.hasRetired && !warp.canRun()) {
    halt({Reason::Interrupt, firstActiveThread(resident)});
  }
  current = nullptr;
}

bool Control::examine() {
  noteOutcome();
  const simx::Warp &warp = *current->warp;
  // After a stop, the orders and the focus are new.
  for (;;) {
    if (!mayRun(*current))
      return false;
    if (const std::optional<Reason> reason = endOfStep())
      halt({*reason, orders.focus});
    else if (orders.interrupts && phase != Phase::Gathering &&
             warp.next->pc == warp.grid->kernelEntry)
      halt({Reason::Interrupt, firstActiveThread(*current)});
    else
      break;
  }
  if (phase != Phase::Following && holdAtBreakpoint())
    return false;

  current->hasRunSinceStop = true;
  updateCare();
  last.pc = warp.next->pc;
  if (isCareful) {
    last.fuel = warp.fuel;
    watches.beforeInstruction(*current, orders.watchpoints);
  }
  return true;
}

void Control::noteOutcome() {
  const simx::Warp &warp = *current->warp;
  const LaneMask ran = std::exchange(last.mask, warp.mask);
  for (const unsigned lane : model::SetBits(ran & ~warp.mask))
    current->leftAt[lane] = last.pc;
  if (std::exchange(last.fuel, std::nullopt).value_or(warp.fuel) == warp.fuel)
    return;

  current->shown = 0;
  following.hasMoved |= current == following.focus && contains(ran, orders.focus.lane);
  if (std::optional<Stop> stop = watches.afterInstruction()) {
    if (phase == Phase::Gathering)
      reportGathering();
    halt(std::move(*stop));
  }
}

const Breakpoint *Control::breakpointAt(uint64_t pc) const {
  const auto found = std::ranges::find(orders.breakpoints, pc, &Breakpoint::address);
  return found != orders.breakpoints.end() ? &*found : nullptr;
}

LaneMask Control::hitsOf(const Breakpoint &breakpoint) const {
  const simx::Warp &warp = *current->warp;
  if (const Thread &owner = breakpoint.owner; owner.warp != 0)
    return owner.warp == current->number ? warp.mask & LaneMask{1} << owner.lane : 0;
  LaneMask hits = breakpoint.conditions.empty() ? warp.mask : 0;
  for (const std::string &condition : breakpoint.conditions)
    hits |= lanesMeeting(condition, warp);
  return hits;
}

std::optional<Reason> Control::endOfStep() const {
  const simx::Warp &warp = *current->warp;
  const uint64_t pc = warp.next->pc;
  if (phase != Phase::Following || current != following.focus ||
      !contains(warp.mask, orders.focus.lane) || (!following.hasMoved && pc == following.firstPc))
    return std::nullopt;
  if (const Breakpoint *breakpoint = breakpointAt(pc);
      breakpoint && contains(hitsOf(*breakpoint), orders.focus.lane))
    return Reason::Breakpoint;
  if (pc < orders.rangeBegin || pc >= orders.rangeEnd)
    return Reason::Stepped;
  return std::nullopt;
}

bool Control::holdAtBreakpoint() {
  const Breakpoint *breakpoint = breakpointAt(current->warp->next->pc);
  if (!breakpoint || (current->shown != 0 && !breakpoint->stopsEachThread))
    return false;
  current->hits = hitsOf(*breakpoint) & ~current->shown;
  if (current->hits == 0 && (phase != Phase::Gathering || current->shown != 0))
    return false;
  if (phase != Phase::Gathering)
    gathering = {currentLaunch, nextNumber};
  phase = Phase::Gathering;
  current->isHeld = true;
  return true;
}

bool Control::hasGathered() const {
  bool isAnyOnItsWay = currentLaunch != gathering.launch;
  gathering.launch->forEachWarp([&](const ResidentWarp &warp) {
    isAnyOnItsWay |= warp.activity() == Activity::Running && mayRun(warp);
  });
  return !isAnyOnItsWay;
}

/// The focus stays where it was if it can, and else goes to the first thread at a breakpoint.
void Control::reportGathering() {
  const Thread focus = orders.focus;
  const auto rankOf = [&](const ResidentWarp &warp) {
    return std::tuple(warp.hits == 0, warp.number != focus.warp, warp.number);
  };
  const ResidentWarp *chosen = nullptr;
  gathering.launch->forEachWarp([&](const ResidentWarp &warp) {
    if (!chosen || rankOf(warp) < rankOf(*chosen))
      chosen = &warp;
  });
  const bool keepsLane = chosen->number == focus.warp && contains(chosen->hits, focus.lane);
  halt({Reason::Breakpoint,
        {chosen->number, keepsLane ? focus.lane : model::lowestLane(chosen->hits)}});
}

} // namespace vx::debug
