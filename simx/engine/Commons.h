// What the warps that one worker has of one launch have in common. No other worker touches it, so
// nothing in the engine needs a lock; in return a warp never moves to another worker.
#pragma once

#include "simx/engine/Engine.h"
#include "simx/engine/Window.h"

#include <vector>

namespace vx::simx {

struct Counters {
  uint64_t warpInstructions = 0;
  uint64_t threadInstructions = 0;

  Counters &operator+=(const Counters &other) {
    warpInstructions += other.warpInstructions;
    threadInstructions += other.threadInstructions;
    return *this;
  }
  Counters operator-(const Counters &other) const {
    return {warpInstructions - other.warpInstructions,
            threadInstructions - other.threadInstructions};
  }
  bool operator==(const Counters &) const = default;
};

struct Commons {
  explicit Commons(const Engine &engine) : engine(engine) {}

  /// Keeps the decoded code and the patterns where it can.
  void beginLaunch(const isa::DeviceShape &shape, const isa::Launch &launch);

  const Engine &engine;
  Grid grid;
  CodeCache code;
  PatternTable patterns;

  Form laneIdForm = kUniform;
  /// Of an address that names the same byte in each lane's stack.
  Form stackForm = kUniform;
  /// By rank and axis.
  std::vector<std::array<Patterned, 3>> threadIds;

  /// The flags cost a lane-by-lane computation, so they are kept only for code that reads them.
  bool tracksFloatFlags = false;

  /// The pattern last spilled at each depth of the stack, which a reload then tries first.
  std::array<Form, 1024> spillForms{};
  Form &spillFormAt(uint64_t address) { return spillForms[address / 8 % spillForms.size()]; }

  /// The regions that memory instructions last fell in. When there are more instructions than this
  /// they share, but those that write have odd indices and so never see a read-only region.
  std::array<Window, 2048> windows;
  uint16_t newWindow(bool writes) {
    return (2 * windowsMade++ + (writes ? 1 : 0)) % windows.size();
  }
  /// Points a window at the region that holds `address`, if there is one that it may show.
  void moveWindow(uint16_t index, uint64_t address);

  /// Of this launch.
  Counters counters;
  uint64_t translatedInstructions = 0;
  Window codeWindow; ///< The region in which it starts, if that is read-only.
  /// What mcycle and minstret read when the launch began.
  uint64_t startTime = 0;

private:
  Patterned mustIntern(const Lanes<uint64_t> &values);
  void internThreadIds();

  const std::shared_ptr<RegionCache> regions = std::make_shared<RegionCache>();
  Index3 threadIdShape{};
  size_t windowsMade = 0;
  std::vector<uint16_t> openWindows;
};

} // namespace vx::simx
