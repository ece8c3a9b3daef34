// Runs the blocks of launches under the checker, all on the calling thread.
#pragma once

#include "isa/backend/Backend.h"
#include "simx/engine/Commons.h"
#include "tools/vxcheck/Settings.h"
#include "tools/vxcheck/checker/Buffers.h"
#include "tools/vxcheck/checker/Random.h"
#include "tools/vxcheck/checker/Reporter.h"

namespace vx::simx {
class Block;
} // namespace vx::simx

namespace vx::check {

class Scheduler {
public:
  Scheduler(const Settings &settings, Reporter &reporter, Buffers &buffers);
  ~Scheduler();

  isa::Fault run(const isa::DeviceShape &shape, const isa::Launch &launch,
                 std::shared_ptr<Program> program);
  /// Of all launches.
  const simx::Counters &counters() const { return totals; }

private:
  class Run;
  class Relay;

  const Settings &settings;
  Reporter &reporter;
  Buffers &buffers;
  Random random;
  simx::Commons commons;
  model::Mapping coreStacks;
  simx::Counters totals;
  /// Most launches need one block at a time. It is kept, and runs on each launch's checker in turn.
  std::unique_ptr<Relay> relay;
  std::unique_ptr<simx::Block> spareBlock;
};

} // namespace vx::check
