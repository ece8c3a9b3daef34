// Runs the warps of one launch on simx's interpreter, and shows each instruction to the checks.
#pragma once

#include "simx/device/Watcher.h"
#include "tools/vxcheck/checker/Accesses.h"
#include "tools/vxcheck/checker/Random.h"

namespace vx::check {

class Checker {
public:
  /// With `random`, warps miss turns and have short ones.
  Checker(CheckedLaunch &launch, Buffers &buffers, Watchdog &watchdog, Random *random)
      : launch(launch), program(*launch.program), watchdog(watchdog), random(random),
        accesses(launch, buffers, watchdog) {}

  void startBlock(CheckedBlock &starting, uint64_t number);
  /// The warps that run next are this block's.
  void enterBlock(CheckedBlock &entered);
  void finishBlock() { block->barriers.finish(); }

  simx::Gate *gate = nullptr; ///< A debugger's.
  void run(simx::Warp &warp);
  std::vector<Footprint> footprints() const { return accesses.areas.footprints(); }

private:
  template <class Steps> void takeTurn(simx::Warp &warp, Steps steps);
  simx::Op *step(simx::Warp &warp, simx::Op &op, const std::vector<Mark> *marks);
  simx::Op *executeChecked(simx::Warp &warp, simx::Op &op);
  bool readsConstant(const simx::Warp &warp, const simx::Op &op) const;
  simx::Op *jump(simx::Warp &warp, simx::Op &op);
  void noteUnset(const simx::Warp &warp, const Mark &mark, const Site &site);
  void executeMark(const simx::Warp &warp, const Mark &mark);
  void meet(const simx::Warp &warp, const Mark &mark, const Site &site);
  void fence(const simx::Warp &warp, const simx::Op &op);
  void taintShuffle(const simx::Warp &warp, const simx::Op &op);
  void reportFault(const simx::Warp &warp, const model::WarpFault &fault);
  const Site &placeOf(const Site &site) const;

  CheckedLaunch &launch;
  Program &program;
  Watchdog &watchdog;
  Random *random;
  Accesses accesses;
  CheckedBlock *block = nullptr;
  CheckedWarp *checked = nullptr;
};

} // namespace vx::check
