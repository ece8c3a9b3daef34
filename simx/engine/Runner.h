// How a warp's instructions get interpreted: plainly, with an observer, or by a tool.
#pragma once

#include "simx/engine/Warp.h"

#include <utility>

namespace vx::simx {

class Runner {
public:
  virtual ~Runner() = default;

  /// Runs the warp until it stops running or is out of fuel. Throws a WarpFault.
  virtual void run(Warp &warp) = 0;
};

template <class Observer> class InterpretingRunner final : public Runner {
public:
  explicit InterpretingRunner(Observer observer = {}) : observer(std::move(observer)) {}

  void run(Warp &warp) override {
    while (warp.canRun())
      interpret(warp, observer);
  }

private:
  Observer observer;
};

} // namespace vx::simx
