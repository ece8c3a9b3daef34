// The launches, blocks and warps that are on the device now, and how the stub gets to see them.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxgdb/Protocol.h"

#include <deque>
#include <memory>
#include <utility>

namespace vx::debug {

/// The engine's name for one of gdb's registers other than the pc.
constexpr simx::Reg regOf(unsigned number) { return number < kPcRegister ? number : number - 1; }

struct ResidentWarp {
  simx::Warp *warp = nullptr;
  uint64_t number = 0;
  bool hasRetired = false; ///< Its barriers hear of that only after its turn.

  /// It waits for the next stop, and `hits` are the lanes that are at a breakpoint.
  bool isHeld = false;
  LaneMask hits = 0;
  /// The lanes that the user has seen in front of its next instruction.
  LaneMask shown = 0;
  unsigned gatheringTurns = 0;

  /// For an inactive lane, the instruction that set it aside.
  Lanes<uint64_t> leftAt{};
  std::unique_ptr<RegisterTable> registers;
  bool hasRunSinceStop = true;

  Activity activity() const;
  uint64_t pcOf(unsigned lane) const;
  void write(const RegisterWrite &change) const;
};

struct ResidentLaunch {
  const char *kernel = "";
  const model::Grid *grid = nullptr;
  /// By the scheduler's resident; one that is free has no warps in use.
  struct Block {
    bool isInUse = false;
    std::vector<ResidentWarp> warps;
  };
  std::deque<Block> blocks = {};

  void forEachWarp(auto visit) {
    for (Block &block : blocks)
      if (block.isInUse)
        for (ResidentWarp &warp : block.warps)
          visit(warp);
  }

  /// Brings the warps' register tables up to date.
  LaunchState describe();
};

} // namespace vx::debug
