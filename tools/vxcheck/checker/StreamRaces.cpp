#include "tools/vxcheck/checker/StreamRaces.h"

namespace vx::check {
namespace {

// Older ones are forgotten.
constexpr size_t kMaxUses = 256;
constexpr size_t kMaxRuns = 512 << 10;

/// Of a later and an earlier use. Only the first pair that overlaps is reported.
constexpr std::pair<Touch, Touch> kConflicts[] = {
    {Read, Write},        {Write, Read},       {Write, Write},
    {Read, StrongWrite},  {StrongWrite, Read}, {Write, StrongWrite},
    {StrongWrite, Write}, {Write, StrongRead}, {StrongRead, Write}};

bool leaveSameBytes(const Run &a, const Run &b) {
  return a.begin == b.begin && a.end == b.end && a.digest == b.digest;
}

std::optional<std::pair<Run, Run>>
findOverlap(std::span<const Run> first, std::span<const Run> second, bool excusesSameValues) {
  while (!first.empty() && !second.empty()) {
    const Run &a = first.front();
    const Run &b = second.front();
    if (a.begin < b.end && b.begin < a.end && !(excusesSameValues && leaveSameBytes(a, b)))
      return std::pair(a, b);
    std::span<const Run> &behind = a.end < b.end ? first : second;
    behind = behind.subspan(1);
  }
  return std::nullopt;
}

void compare(const BufferUse &later, const BufferUse &earlier, bool findsSameValues,
             Reporter &reporter) {
  for (const auto &[own, other] : kConflicts) {
    const auto overlap =
        findOverlap(later.runs[own], earlier.runs[other], own == other && !findsSameValues);
    if (!overlap)
      continue;
    const auto &[ownRun, otherRun] = *overlap;
    return reporter.reportAnywhere(
        Kind::StreamRace, later.identify(ownRun), earlier.identify(otherRun), [&] {
          const Object object = later.buffer->describe(std::max(ownRun.begin, otherRun.begin));
          Finding finding{.message = later.describe(own) + " races with a " +
                                     earlier.describe(other) + " in another stream, in " +
                                     describe(object),
                          .object = object,
                          .hint = "cudaEventRecord in one stream and cudaStreamWaitEvent in the "
                                  "other order their work"};
          later.addTo(finding, own, ownRun);
          earlier.addTo(finding, other, otherRun);
          return finding;
        });
  }
}

} // namespace

void StreamRaces::add(const std::shared_ptr<const BufferUse> &use, const Knowledge &settled,
                      bool findsSameValues, Reporter &reporter) {
  while (!uses.empty() &&
         (uses.front()->command->isIn(settled) || uses.size() >= kMaxUses || runCount > kMaxRuns)) {
    runCount -= uses.front()->runCount();
    uses.pop_front();
  }
  const CommandPlace &own = *use->command;
  for (const std::shared_ptr<const BufferUse> &earlier : uses) {
    const CommandPlace &other = *earlier->command;
    if (other.queue != own.queue && !other.isIn(own.clock) && !own.isIn(other.clock))
      compare(*use, *earlier, findsSameValues, reporter);
  }
  uses.push_back(use);
  runCount += use->runCount();
}

} // namespace vx::check
