// The one way to look at a launch's instructions. A watcher runs the warps in the interpreter's
// place, and hears what the block scheduler does. Each worker has its own for each launch.
#pragma once

#include "simx/engine/Warp.h"

#include <exception>
#include <span>

namespace vx::simx {

/// How the block scheduler shares a worker's time. Times are in warp instructions.
struct Pacing {
  /// How long a block that is making progress runs before the next has its turn.
  uint64_t slice = 256 << 10;
  /// If no block finishes, another starts after so long: at first, and at the latest.
  uint64_t shortestPatience = 256 << 10;
  uint64_t longestPatience = 4 << 20;
  /// So many blocks run side by side in any case.
  unsigned residents = 1;
  /// Blocks start in the order that Watcher::pick gives.
  bool shuffles = false;
};

/// A debugger's say in which instructions run.
class Gate {
public:
  /// Comes before `warp.next` is prepared, and again if the warp then pauses. False ends the turn.
  virtual bool admits(Warp &warp) = 0;

protected:
  ~Gate() = default;
};

/// A block is known by its resident: a number from 0, which later blocks take over.
class Watcher {
public:
  virtual ~Watcher() = default;

  /// Runs the warp until it stops running or is out of fuel. Throws a WarpFault.
  virtual void run(Warp &warp) = 0;

  /// From now on `run` asks the gate before each instruction. For watchers that a debugger wraps.
  virtual void passThrough(Gate & /*gate*/) {}

  virtual Pacing pacing() const { return {}; }
  /// Which of so many blocks starts next.
  virtual uint64_t pick(uint64_t /*count*/) { return 0; }

  /// Comes just before blockStarted. The warps last until the watcher's end.
  virtual void warpsStarted(unsigned /*resident*/, std::span<Warp *const> /*warps*/) {}
  virtual void blockStarted(unsigned /*resident*/, uint64_t /*number*/) {}
  /// The warps that run next are this block's.
  virtual void blockEntered(unsigned /*resident*/) {}
  /// A block has ended or stopped the launch, with this fault or none.
  virtual void blockEnded(unsigned /*resident*/, isa::FaultKind /*fault*/) {}

  /// Whether it keeps warps from running, so that idle blocks are no reason to start more.
  virtual bool holdsWarps() const { return false; }
  /// Once each block has had a turn: whether they are known to wait, so that more should start.
  virtual bool seesSpinning() { return false; }
  virtual void noteRelief() {}
  /// They do, and no more can start. Returns whether to stop the launch.
  virtual bool givesUpOn(std::span<const unsigned> /*residents*/) { return false; }

  /// The simulator itself cannot go on with the launch.
  virtual void noteFailure(const std::exception & /*error*/) {}
};

/// Shows each instruction to an observer, before it runs.
template <class Observer> class ObservingWatcher final : public Watcher {
public:
  explicit ObservingWatcher(Observer observer) : observer(observer) {}

  void run(Warp &warp) override {
    while (warp.canRun())
      interpret(warp, observer);
  }

private:
  Observer observer;
};

} // namespace vx::simx
