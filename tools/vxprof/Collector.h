// Folds the library's messages, as they come, into a Profile. Its memory grows with the code that
// has run and with the timeline, but not with how long the kernels take.
#pragma once

#include "tools/vxprof/Profile.h"

namespace vx::prof {

class Collector {
public:
  void receive(const tools::Process &process, uint32_t tag, std::string_view bytes);

  /// Once the program has ended. Leaves the command and the outcome to the caller.
  Profile finish() &&;

private:
  struct KernelCounts {
    Kernel *kernel = nullptr;
    uint32_t declaredSharedBytes = 0;
    std::map<uint64_t, Site> sites; ///< By offset.
  };

  struct OpenLaunch {
    KernelCounts *counts;
    Event event;
  };

  struct ProcessState {
    std::map<uint64_t, uint32_t> tracks;    ///< By queue.
    std::map<uint64_t, OpenLaunch> running; ///< Likewise.
    bool hasDeviceTime = false;
  };

  void handle(const tools::Process &process, const DeviceOpened &message);
  void handle(const tools::Process &process, const LaunchBegan &message);
  void handle(const tools::Process &process, const Counts &message);
  void handle(const tools::Process &process, const LaunchEnded &message);
  void handle(const tools::Process &process, const Copied &message);

  void addUnfinished(OpenLaunch &launch);
  uint32_t trackOf(const tools::Process &process, uint64_t queue);
  void addEvent(const Event &event);
  void groupByLine(const KernelCounts &counts) const;
  void orderEvents();

  Profile profile;
  std::map<std::pair<const tools::Symbols *, std::string>, KernelCounts> kernels;
  std::map<size_t, ProcessState> processes;
};

} // namespace vx::prof
