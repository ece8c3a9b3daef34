// Happens-before: which accesses come before a thread's next one in every possible run.
//
// Nearly all order comes from barriers and __syncwarp, and for each of those one clock says all:
// whatever the block, or the warp, did before it is in the past. Only fences, and barriers for part
// of a block, make a thread keep Knowledge of its own.
//
// A fence releases all that its thread knows. The thread's next strong writes leave that in the
// Channels at their addresses, where a strong read acquires it. The reader needs no fence, since
// NVIDIA's own examples have none.
#pragma once

#include "isa/model/Lanes.h"
#include "tools/vxcheck/checker/Knowledge.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace vx::check {

using model::kLanes;
using model::LaneMask;
using model::Lanes;

/// What has been released at each address.
using Channels = std::unordered_map<uint64_t, Knowledge>;

enum class Scope : uint8_t { Block, Device };

class BlockOrder {
public:
  void start(ThreadId firstThread, unsigned warpCount);
  /// For when the clock has run out, and all stamps have been forgotten.
  void restartClock();

  Clock now() const { return clock; }
  ThreadId threadOf(unsigned rank, unsigned lane) const { return first + rank * kLanes + lane; }

  /// What orders accesses for the lanes of one warp. It is small enough to stay in registers while
  /// they are checked, and is valid until the next synchronisation.
  class View {
  public:
    bool owns(ThreadId thread) const { return thread - first < threadCount; }

    /// Whether the access, if it is one, happens before the next of the warp's `thread`.
    [[gnu::always_inline]] bool precedes(Stamp access, ThreadId thread) const {
      if (!access)
        return true;
      if (owns(access.thread())) {
        const bool isSameWarp = (access.thread() ^ thread) < kLanes;
        if (access.clock() < (isSameWarp ? warpClock : barrierClock) || access.thread() == thread)
          return true;
      }
      return details && details->knowsOf(access, thread);
    }

  private:
    friend BlockOrder;

    ThreadId first;
    ThreadId threadCount;
    Clock barrierClock;
    Clock warpClock;
    /// Null if the clocks say all.
    const BlockOrder *details;
  };

  View viewOf(unsigned rank) const {
    View view;
    view.first = first;
    view.threadCount = threadCount;
    view.barrierClock = barrierClock;
    view.warpClock = std::max(barrierClock, warps[rank].syncClock);
    view.details = hasKnowledge || warps[rank].hasPairs ? this : nullptr;
    return view;
  }

  bool hasAnyFence() const { return hasFenced; }
  /// Whether acquiring or releasing at any address could have an effect.
  bool usesChannels(const Channels *device) const {
    return hasFenced || (device && !device->empty());
  }

  /// Must come with each access, so that a warp can skip the synchronisation that orders nothing.
  void noteActivity(unsigned rank) { warps[rank].isActive = true; }

  void syncBlock();
  void syncWarp(unsigned rank);
  void syncLanes(unsigned rank, LaneMask lanes);
  /// For a barrier that only some warps meet at: what one brings, and then what it takes away.
  Knowledge bring(unsigned rank);
  void take(unsigned rank, const Knowledge &brought);

  void fence(unsigned rank, LaneMask lanes, Scope scope);
  /// `device` is null for an address in shared memory.
  void release(ThreadId thread, uint64_t address, Channels *device);
  void acquire(ThreadId thread, uint64_t address, const Channels *device);

private:
  template <class T> using ByScope = std::array<T, 2>;

  /// What a thread knew at its last fence. It is made into Knowledge only if it is released.
  struct Fence {
    Clock clock = 0;
    Clock warpClock = 0;
    Clock barrierClock = 0;
    Knowledge known;
  };

  struct Thread {
    Knowledge known;
    /// A channel only grows, so a thread that polls one keeps its latest state apart, unjoined.
    Knowledge polled;
    const Knowledge *polledChannel = nullptr;
    ByScope<Fence> fences;
  };

  struct Warp {
    Clock syncClock = 0;
    bool isActive = false;
    /// If so, a lane knows of what another did before pairClocks[the one][the other].
    bool hasPairs = false;
    Lanes<Lanes<Clock>> pairClocks;
    Knowledge known;
    /// The lanes that have fenced since they last synchronised with the whole warp.
    ByScope<LaneMask> fenced{};
    /// Empty until one of them needs it.
    std::vector<Thread> threads;

    /// Takes what the lanes know, each for itself.
    Knowledge gather(LaneMask lanes);
  };

  const Warp &warpOf(ThreadId thread) const { return warps[(thread - first) / kLanes]; }
  Warp &warpOf(ThreadId thread) { return warps[(thread - first) / kLanes]; }
  Thread &stateOf(ThreadId thread);
  bool knowsOf(Stamp access, ThreadId thread) const;
  void shareFences(unsigned rank, LaneMask lanes);
  void recordFence(unsigned rank, LaneMask lanes, Scope scope);
  Knowledge releasedBy(ThreadId thread, Scope scope) const;
  void acquireFrom(ThreadId thread, uint64_t address, const Channels &from);

  ThreadId first = 0;
  ThreadId threadCount = 0;
  Clock clock = 1;
  Clock barrierClock = 0;
  std::vector<Warp> warps;
  /// Whether the block, or any of its warps or threads, has some.
  bool hasKnowledge = false;
  Knowledge known;

  /// A barrier passes a fence on: afterwards any thread of the block can release what came before.
  ByScope<bool> hasFencedSinceBarrier{};
  ByScope<Knowledge> releasedAtBarrier;
  bool hasFenced = false;
  bool hasBlockFence = false;
  /// For shared memory, and for what a fence has released to the block alone.
  Channels channels;
};

} // namespace vx::check
