// All that the checked processes have found, with the repeats folded.
#pragma once

#include "tools/common/Attach.h"
#include "tools/common/DeviceFrames.h"
#include "tools/common/HostFrames.h"
#include "tools/vxcheck/report/Suppressions.h"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace vx::check {

/// A finding, as it was first seen. The host's part in it is among its events.
struct Entry : Finding {
  /// How often it was seen; for a leak, how many allocations.
  uint64_t count = 1;
  /// Of all the leaked allocations.
  uint64_t leakedBytes = 0;
  /// What it would take to suppress it, in each kernel that it was seen in.
  std::set<std::string> suppressions = {};
};

struct Report {
  std::vector<std::string> command;
  tools::Outcome outcome;
  std::optional<uint64_t> seed;
  uint64_t launches = 0;
  uint64_t skippedLaunches = 0;
  std::deque<Entry> entries;
  std::deque<Entry> suppressed;
  std::vector<std::string> warnings;
};

/// Builds a report from records. Two findings are one if they are of one kind, at the same lines.
class Collector {
public:
  /// `onEntry` hears of each new entry that is not suppressed.
  Collector(Report &report, Suppressions &suppressions, std::function<void(const Entry &)> onEntry)
      : report(report), suppressions(suppressions), onEntry(std::move(onEntry)) {}

  void receive(const tools::Process &process, uint32_t tag, std::string_view bytes);
  /// Once the program has ended, and can no longer look at its errors.
  void finish();

private:
  struct ProcessState {
    /// In the order in which it sent them.
    std::vector<Entry *> entries;
    std::deque<tools::DeviceFrames> images;
    std::vector<FailedCall> failedCalls;
  };

  void add(ProcessState &process, Finding finding);
  void locate(const ProcessState &process, Finding &finding);
  void locate(const ProcessState &process, Event &event);

  Report &report;
  Suppressions &suppressions;
  const std::function<void(const Entry &)> onEntry;
  tools::HostFrames hostFrames;
  std::map<std::vector<std::string>, Entry *> byKey;
  std::map<size_t, ProcessState> processes;
};

} // namespace vx::check
