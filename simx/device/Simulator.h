// The simulated GPU. It runs its launches on the thread that libvortex lends it, and on as many
// others as it can use.
#pragma once

#include "simx/device/Worker.h"

#include <cstdio>

namespace vx::simx {

/// Translated code keeps to the instructions that the engine may use. Nothing if those are too few.
std::optional<jit::Host> translationHostOf(const Engine &engine);

class Simulator : public isa::Backend, public isa::FrameSource {
public:
  /// Throws std::runtime_error, with a message for the user.
  explicit Simulator(Options options);

  isa::DeviceShape shape() const override { return options.shape; }
  void submit(const isa::Launch &launch) override;
  void advance(std::vector<isa::LaunchEnd> &ended) override;
  isa::ThreadFrames framesOfFault(const isa::Launch &launch) const override;
  std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) override;
  const char *counterName(uint32_t counterClass, uint32_t csr) const override;

  /// Summed over all launches.
  Counters counters(unsigned core) const { return board.counters(core); }
  /// On all cores, and how many of them translated code has run.
  uint64_t warpInstructions() const { return board.warpInstructions(); }
  uint64_t translatedInstructions() const { return board.translatedInstructions(); }

private:
  struct FileCloser {
    void operator()(std::FILE *file) const { std::fclose(file); }
  };

  /// The answer of readsFloatFlags for a read-only region, while the epoch lasts.
  struct FlagScan {
    uint64_t epoch = 0;
    uint64_t address = 0;
    bool readsFlags = false;
  };

  void prepare(Dispatcher &dispatcher);
  bool tracksFloatFlags(const Dispatcher &dispatcher);
  Worker &worker(unsigned number);
  void help(unsigned number);

  const Options options;
  std::unique_ptr<std::FILE, FileCloser> traceFile;
  const std::shared_ptr<RegionCache> regions = std::make_shared<RegionCache>();
  std::vector<FlagScan> flagScans;
  std::map<const isa::Launch *, isa::ThreadFrames> faultFrames;
  Mapping coreStacks;
  std::unique_ptr<jit::Translations> translations; ///< Null if it only interprets.
  LaunchBoard board;
  /// That of the lent thread comes first. Each is made by the thread that first needs it.
  std::vector<std::unique_ptr<Worker>> workers;
  ThreadPool pool;
};

} // namespace vx::simx
