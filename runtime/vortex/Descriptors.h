// Gives each launch the memory that it owns while it runs: its descriptor with its arguments, and
// buffers for printf and for its own launches. All go back to a pool, so a launch seldom maps
// anything.
#pragma once

#include "isa/image/LaunchDescriptor.h"
#include "runtime/vortex/Console.h"
#include "runtime/vortex/LaunchLists.h"

namespace vx {

struct DescribedLaunch {
  isa::Launch launch;
  Ref<Buffer> descriptor;
  Ref<Buffer> printBuffer;
  Ref<Buffer> launchList;
  Ref<Buffer> heap;
  uint64_t pin = 0;
};

/// For the thread that drives the device.
class Descriptors {
public:
  Descriptors(GlobalMemory &memory, Console &console, Limits &limits, LaunchLists &launchLists)
      : memory(memory), console(console), limits(limits), launchLists(launchLists) {}

  /// Whether the second cannot start while the first runs.
  bool excludes(const CompleteLaunch &running, const DescribedLaunch &described,
                const CompleteLaunch &next) const;

  DescribedLaunch describe(const CompleteLaunch &launch, uint64_t pendingLaunches);

  // Once it has ended, in this order.
  /// What the software form of a trap has left, if anything.
  static std::optional<isa::Fault> trapOf(const CompleteLaunch &launch,
                                          const DescribedLaunch &described);
  /// As LaunchLists::read.
  std::optional<std::vector<ChildLaunch>> childrenOf(const CompleteLaunch &launch,
                                                     const DescribedLaunch &described) const;
  Console::Findings release(const CompleteLaunch &launch, DescribedLaunch &described);

private:
  void checkOnDiscreteDevice(const CompleteLaunch &launch) const;
  Ref<Buffer> takeBlock(uint64_t argumentBytes);
  std::span<const uint8_t> argumentsOf(const CompleteLaunch &launch) const;
  isa::LaunchDescriptor makeDescriptor(const CompleteLaunch &launch, DescribedLaunch &described);

  GlobalMemory &memory;
  Console &console;
  Limits &limits;
  LaunchLists &launchLists;
  std::vector<Ref<Buffer>> spareBlocks;
};

} // namespace vx
