// The simulated GPU: runs a launch on as many host threads as it can use.
#pragma once

#include "simx/device/Helpers.h"
#include "simx/device/Options.h"
#include "simx/device/Worker.h"

#include <cstdio>

namespace vx::simx {

/// Translated code keeps to the instructions that the engine may use. Nothing if those are too few.
std::optional<jit::Host> translationHostOf(const Engine &engine);

class Simulator {
public:
  /// Throws std::runtime_error, with a message for the user.
  explicit Simulator(Options options);
  Simulator(const Simulator &) = delete;
  Simulator &operator=(const Simulator &) = delete;
  ~Simulator();

  const isa::DeviceShape &shape() const { return options.shape; }
  isa::Fault run(const isa::Launch &launch);
  /// Summed over all launches.
  Counters counters(unsigned core) const;
  /// On all cores, and how many of them translated code has run.
  uint64_t warpInstructions() const;
  uint64_t translatedInstructions() const;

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

  std::unique_ptr<Runner> makeRunner() const;
  void work(unsigned number, Dispatcher &dispatcher, const std::function<void()> &askForHelp);
  void prepareTranslations();
  void forgetTranslationsAfterFork();
  bool tracksFloatFlags(const Dispatcher &dispatcher);

  Options options;
  std::unique_ptr<std::FILE, FileCloser> traceFile;
  std::vector<FlagScan> flagScans;
  Mapping coreStacks;
  std::unique_ptr<jit::Translations> translations; ///< Null if it only interprets.
  pid_t process = 0;
  /// The calling thread's comes first. Each is made by the thread that first needs it.
  std::vector<std::unique_ptr<Worker>> workers;
  Helpers helpers;
};

} // namespace vx::simx
