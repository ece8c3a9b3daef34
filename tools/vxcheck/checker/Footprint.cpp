#include "tools/vxcheck/checker/Footprint.h"

namespace vx::check {
namespace {

/// With more runs than this, neighbours merge even if different lines have made them.
constexpr size_t kMaxExactRuns = 16 << 10;
constexpr size_t kMaxRuns = 64 << 10;
constexpr uint64_t kMaxDigestedBytes = 64 << 10;

bool areAlike(const Site *a, const Site *b) {
  return a == b || (a->sourceKey() == b->sourceKey() &&
                    a->has(isa::NoteKind::Relaxed) == b->has(isa::NoteKind::Relaxed));
}

} // namespace

void Footprint::add(Touch touch, Run run) {
  std::vector<Run> &list = runs[touch];
  if (!list.empty() && list.back().end == run.begin &&
      (list.size() > kMaxExactRuns || areAlike(list.back().site, run.site)))
    list.back().end = run.end;
  else if (list.size() < kMaxRuns)
    list.push_back(run);
}

void Footprint::digestWrites() {
  for (Run &run : runs[Write]) {
    const auto *bytes =
        reinterpret_cast<const char *>(buffer->host + (run.begin - buffer->address));
    run.digest =
        std::hash<std::string_view>()({bytes, std::min(run.end - run.begin, kMaxDigestedBytes)});
  }
}

size_t Footprint::runCount() const {
  size_t count = 0;
  for (const std::vector<Run> &list : runs)
    count += list.size();
  return count;
}

} // namespace vx::check
