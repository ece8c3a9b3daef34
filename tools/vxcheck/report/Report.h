// All that the checked processes have found, with the repeats folded.
#pragma once

#include "tools/common/Attach.h"
#include "tools/vxcheck/Finding.h"
#include "tools/vxcheck/report/HostSymbols.h"

#include <deque>
#include <functional>
#include <map>

namespace vx::check {

/// A finding, as it was first seen. The host's part in it is among its events.
struct Entry : Finding {
  /// How often it was seen; for a leak, how many allocations.
  uint64_t count = 1;
  /// Of all the leaked allocations.
  uint64_t leakedBytes = 0;
};

struct Report {
  std::vector<std::string> command;
  tools::Outcome outcome;
  std::optional<uint64_t> seed;
  uint64_t launches = 0;
  std::deque<Entry> entries;
  std::vector<std::string> warnings;
};

/// Builds a report from records. Two findings are one if they are of one kind, at the same lines.
class Collector {
public:
  explicit Collector(Report &report) : report(report) {}

  /// Returns the entry that the record has added, if any.
  const Entry *receive(const tools::Process &process, uint32_t tag, std::string_view bytes);

private:
  const Entry *add(const tools::Process &process, Finding finding);

  Report &report;
  HostSymbols hostSymbols;
  std::map<std::vector<std::string>, Entry *> byKey;
  /// By process, in the order in which it sent them.
  std::map<size_t, std::vector<Entry *>> received;
};

} // namespace vx::check
