// All that is known of one run. Every report is made from this alone, and the source files.
#pragma once

#include "tools/common/Attach.h"
#include "tools/vxprof/Totals.h"

#include <deque>
#include <map>

namespace vx::prof {

inline constexpr std::array<std::string_view, 5> kCopyNames = {
    "host to device", "device to host", "device to device", "host to host", "fill"};

/// Stands for the function of the few instructions with which every warp begins and ends.
inline constexpr const char *kStartUpCode = "start-up code";

/// A source line, or for code that has none, a function.
struct Place {
  std::string file{};
  uint32_t line = 0;
  std::string function{};

  auto operator<=>(const Place &) const = default;
};

struct Line {
  Place place;
  Totals totals;
  std::vector<Site> sites; ///< By address.
};

struct Cache {
  std::string name;
  uint64_t hits = 0;
  uint64_t misses = 0;
};

/// All launches of one kernel of one image.
struct Kernel {
  std::string symbol;
  std::string signature;
  /// These two are unlike those of any other kernel of the run. The label fits into a table.
  std::string name;
  std::string label;
  std::shared_ptr<const tools::Symbols> symbols; ///< May be null.
  /// False if the user chose other kernels. It is then only timed.
  bool isCounted = true;

  uint64_t launches = 0;
  uint64_t faultedLaunches = 0;
  /// Its process ended first, so only a part of its work is counted.
  uint64_t unfinishedLaunches = 0;
  std::map<LaunchShape, uint64_t> shapes;
  uint64_t nanoseconds = 0;

  Totals totals;
  LaneHistogram lanes{};
  std::vector<Line> lines; ///< The hottest first.

  // Only from a device that models time.
  uint64_t cycles = 0;
  std::vector<Counter> counters;

  std::vector<Counter> stalls() const;
  std::vector<Cache> caches() const;
  uint64_t linkedAddress(const Site &site) const {
    return symbols ? symbols->linkedAddress(site.offset) : site.offset;
  }
};

struct Copies {
  uint64_t count = 0;
  uint64_t bytes = 0;
  uint64_t nanoseconds = 0;
};

/// A row of the timeline: one queue of one process.
struct Track {
  uint64_t pid = 0;
  std::string process;
  unsigned stream = 0; ///< From 0 in each process, in the order of first use.
  bool hasDeviceTime = false;
};

/// A launch or a copy.
struct Event {
  uint32_t track = 0;
  uint64_t begin = 0; ///< In nanoseconds from the run's first event.
  uint64_t end = 0;

  const Kernel *kernel = nullptr; ///< Null for a copy.
  LaunchShape shape{};
  uint64_t instructions = 0;
  uint64_t cycles = 0;
  /// Why it did not end well, or empty.
  std::string_view problem{};

  CopyKind copyKind = CopyKind::Fill;
  uint64_t bytes = 0;

  std::string_view name() const {
    return kernel ? kernel->name : kCopyNames[static_cast<size_t>(copyKind)];
  }
};

struct Profile {
  static constexpr size_t kMaxEvents = 1'000'000;

  std::vector<std::string> command;
  tools::Outcome outcome;
  /// Its backend is empty if no process opened one.
  DeviceOpened device;

  std::vector<std::unique_ptr<Kernel>> kernels; ///< The hottest first.
  std::array<Copies, kCopyNames.size()> copies;

  std::vector<Track> tracks;
  std::deque<Event> events; ///< By their beginnings.
  uint64_t droppedEvents = 0;

  bool hasCycles() const { return device.clockMhz != 0; }
  /// What makes a kernel or a line hot: cycles where there are any, and otherwise instructions.
  uint64_t costOf(const Kernel &kernel) const {
    return hasCycles() ? kernel.cycles : kernel.totals.instructions;
  }
  uint64_t costOf(const Totals &totals) const {
    return hasCycles() ? totals.cycles : totals.instructions;
  }
};

} // namespace vx::prof
