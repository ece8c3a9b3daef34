// How a warp's instructions get executed: interpreted, with or without an observer, or translated.
#pragma once

#include "simx/engine/Warp.h"

#include <utility>

namespace vx::simx {

class Runner {
public:
  virtual ~Runner() = default;

  /// `keepsCode` is false if the context has just dropped its instructions and patterns.
  virtual void beginLaunch(bool /*keepsCode*/) {}
  /// Runs the warp until it stops running or is out of fuel. Throws a WarpFault.
  virtual void run(Warp &warp) = 0;
  /// Runs one instruction, which has been decoded.
  virtual void runOne(Warp &warp) { step(warp); }
};

template <class Observer> class InterpretingRunner final : public Runner {
public:
  explicit InterpretingRunner(Observer observer = {}) : observer(std::move(observer)) {}

  void run(Warp &warp) override {
    while (warp.canRun())
      interpret(warp, observer);
  }

  void runOne(Warp &warp) override {
    observer.beforeInstruction(warp, *warp.next);
    step(warp);
  }

private:
  Observer observer;
};

} // namespace vx::simx
