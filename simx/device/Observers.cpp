#include "simx/device/Observers.h"

#include "isa/instructions/Disassembler.h"

#include <cinttypes>

namespace vx::simx {
namespace {

struct Tracer {
  std::FILE *file;

  void beforeInstruction(const Warp &warp, const Op &op) const {
    const Index3 &block = warp.blockIndex;
    std::fprintf(file, "block (%u,%u,%u) warp %u mask %08x pc %" PRIx64 "  %s\n", block[0],
                 block[1], block[2], warp.placement.rank, warp.mask, op.pc,
                 isa::disassemble(op.word, op.pc).c_str());
  }
};

struct StepReporter {
  isa::StepObserver *observer;

  void beforeInstruction(const Warp &warp, const Op &op) const {
    if (!op.operation.accessesMemory())
      return observer->executed({op.pc, op.word, warp.mask});
    Lanes<uint64_t> addresses = warp.activeValues(op.a);
    for (uint64_t &address : addresses)
      address += op.immediate;
    observer->executed({op.pc, op.word, warp.mask, addresses.data()});
  }
};

} // namespace

std::unique_ptr<Watcher> makeTracer(std::FILE *file) {
  return std::make_unique<ObservingWatcher<Tracer>>(Tracer{file});
}

std::unique_ptr<Watcher> makeStepReporter(isa::StepObserver &observer) {
  return std::make_unique<ObservingWatcher<StepReporter>>(StepReporter{&observer});
}

} // namespace vx::simx
