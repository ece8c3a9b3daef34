#include "tools/vxcheck/checker/Order.h"

#include <algorithm>
#include <utility>

namespace vx::check {
namespace {

using model::kAllLanes;
using model::SetBits;

constexpr Scope kScopes[] = {Scope::Block, Scope::Device};
constexpr size_t indexOf(Scope scope) { return static_cast<size_t>(scope); }

// An entry of Knowledge is for a thread, or for a whole warp or block, named by its first thread.
constexpr Knowledge::Key threadKey(ThreadId thread) { return thread << 2; }
constexpr Knowledge::Key warpKey(ThreadId thread) {
  return threadKey(thread - thread % kLanes) | 1;
}
constexpr Knowledge::Key blockKey(ThreadId firstThread) { return threadKey(firstThread) | 2; }

} // namespace

void BlockOrder::start(ThreadId firstThread, unsigned warpCount) {
  first = firstThread;
  threadCount = warpCount * kLanes;
  warps.resize(warpCount);
  restartClock();
}

void BlockOrder::restartClock() {
  clock = 1;
  barrierClock = 0;
  for (Warp &warp : warps) {
    warp.syncClock = 0;
    warp.isActive = warp.hasPairs = false;
    warp.known = {};
    warp.fenced = {};
    warp.threads.clear();
  }
  hasKnowledge = hasFenced = hasBlockFence = false;
  known = {};
  hasFencedSinceBarrier = {};
  releasedAtBarrier = {};
  channels.clear();
}

BlockOrder::Thread &BlockOrder::stateOf(ThreadId thread) {
  std::vector<Thread> &threads = warpOf(thread).threads;
  threads.resize(kLanes);
  return threads[thread % kLanes];
}

bool BlockOrder::knowsOf(Stamp access, ThreadId thread) const {
  const ThreadId other = access.thread();
  const auto covers = [&](const Knowledge &knowledge) {
    return knowledge && (access.clock() < knowledge[threadKey(other)] ||
                         access.clock() < knowledge[blockKey(other - other % threadCount)] ||
                         access.clock() < knowledge[warpKey(other)]);
  };
  const Warp &warp = warpOf(thread);
  const bool isSameWarp = (other ^ thread) < kLanes;
  if (isSameWarp && warp.hasPairs &&
      access.clock() < warp.pairClocks[thread % kLanes][other % kLanes])
    return true;
  if (covers(known) || covers(warp.known))
    return true;
  return !warp.threads.empty() && (covers(warp.threads[thread % kLanes].polled) ||
                                   covers(warp.threads[thread % kLanes].known));
}

Knowledge BlockOrder::Warp::gather(LaneMask lanes) {
  Knowledge all;
  for (const unsigned lane : SetBits(threads.empty() ? 0 : lanes)) {
    Thread &thread = threads[lane];
    all = std::exchange(thread.polled, {}) | all | std::exchange(thread.known, {});
  }
  return all;
}

void BlockOrder::syncBlock() {
  barrierClock = ++clock;
  for (Warp &warp : warps) {
    warp.isActive = warp.hasPairs = false;
    warp.fenced = {};
    if (hasKnowledge)
      known = warp.gather(kAllLanes) | std::exchange(warp.known, {}) | known;
  }
  for (const Scope scope : kScopes)
    if (std::exchange(hasFencedSinceBarrier[indexOf(scope)], false))
      releasedAtBarrier[indexOf(scope)] = known | Knowledge(blockKey(first), barrierClock);
}

void BlockOrder::syncWarp(unsigned rank) {
  Warp &warp = warps[rank];
  if (!std::exchange(warp.isActive, false))
    return;
  warp.syncClock = ++clock;
  warp.hasPairs = false;
  if (hasKnowledge)
    warp.known = warp.gather(kAllLanes) | warp.known;
  shareFences(rank, kAllLanes);
  warp.fenced = {};
}

void BlockOrder::syncLanes(unsigned rank, LaneMask lanes) {
  Warp &warp = warps[rank];
  if (!warp.isActive || std::has_single_bit(lanes))
    return;
  if (!std::exchange(warp.hasPairs, true))
    warp.pairClocks = {};
  ++clock;
  Lanes<Clock> common{};
  for (const unsigned member : SetBits(lanes))
    for (unsigned lane = 0; lane < kLanes; ++lane)
      common[lane] = std::max(common[lane], warp.pairClocks[member][lane]);
  for (const unsigned member : SetBits(lanes))
    common[member] = clock;

  const Knowledge gathered = warp.gather(lanes);
  for (const unsigned member : SetBits(lanes)) {
    warp.pairClocks[member] = common;
    if (gathered)
      warp.threads[member].known = gathered;
  }
  shareFences(rank, lanes);
}

/// Lanes that have just synchronised with one that fenced can release as if they had fenced too.
void BlockOrder::shareFences(unsigned rank, LaneMask lanes) {
  for (const Scope scope : kScopes)
    if ((warps[rank].fenced[indexOf(scope)] & lanes) != 0)
      recordFence(rank, lanes, scope);
}

Knowledge BlockOrder::bring(unsigned rank) {
  syncWarp(rank);
  return warps[rank].known | Knowledge(warpKey(threadOf(rank, 0)), ++clock);
}

void BlockOrder::take(unsigned rank, const Knowledge &brought) {
  warps[rank].known = brought | warps[rank].known;
  hasKnowledge = true;
  for (const Scope scope : kScopes)
    if (hasFencedSinceBarrier[indexOf(scope)])
      recordFence(rank, kAllLanes, scope);
}

void BlockOrder::fence(unsigned rank, LaneMask lanes, Scope scope) {
  noteActivity(rank);
  hasFenced = true;
  hasBlockFence |= scope == Scope::Block;
  hasFencedSinceBarrier[indexOf(scope)] = true;
  warps[rank].fenced[indexOf(scope)] |= lanes;
  recordFence(rank, lanes, scope);
}

void BlockOrder::recordFence(unsigned rank, LaneMask lanes, Scope scope) {
  const Warp &warp = warps[rank];
  const Knowledge common = known | warp.known;
  ++clock;
  for (const unsigned lane : SetBits(lanes)) {
    Thread &thread = stateOf(threadOf(rank, lane));
    thread.known = std::exchange(thread.polled, {}) | thread.known;
    Knowledge all = thread.known | common;
    for (unsigned other = 0; warp.hasPairs && other < kLanes; ++other)
      if (const Clock met = warp.pairClocks[lane][other])
        all |= Knowledge(threadKey(threadOf(rank, other)), met);
    thread.fences[indexOf(scope)] = {clock, warp.syncClock, barrierClock, std::move(all)};
  }
}

Knowledge BlockOrder::releasedBy(ThreadId thread, Scope scope) const {
  const Knowledge &ofBlock = releasedAtBarrier[indexOf(scope)];
  const std::vector<Thread> &threads = warpOf(thread).threads;
  if (threads.empty() || threads[thread % kLanes].fences[indexOf(scope)].clock == 0)
    return ofBlock;

  const Fence &fence = threads[thread % kLanes].fences[indexOf(scope)];
  Knowledge own(threadKey(thread), fence.clock);
  if (fence.warpClock > fence.barrierClock)
    own |= Knowledge(warpKey(thread), fence.warpClock);
  if (fence.barrierClock != 0)
    own |= Knowledge(blockKey(first), fence.barrierClock);
  return fence.known | ofBlock | own;
}

void BlockOrder::release(ThreadId thread, uint64_t address, Channels *device) {
  if (!hasFenced)
    return;
  if (const Knowledge released = releasedBy(thread, Scope::Device))
    (device ? *device : channels)[address] |= released;
  if (const Knowledge released = hasBlockFence ? releasedBy(thread, Scope::Block) : Knowledge())
    channels[address] |= released;
}

void BlockOrder::acquire(ThreadId thread, uint64_t address, const Channels *device) {
  if (!channels.empty())
    acquireFrom(thread, address, channels);
  if (device && !device->empty())
    acquireFrom(thread, address, *device);
}

void BlockOrder::acquireFrom(ThreadId thread, uint64_t address, const Channels &from) {
  const auto channel = from.find(address);
  if (channel == from.end())
    return;
  Thread &state = stateOf(thread);
  if (std::exchange(state.polledChannel, &channel->second) != &channel->second)
    state.known = state.polled | state.known;
  state.polled = channel->second;
  hasKnowledge = true;
}

} // namespace vx::check
