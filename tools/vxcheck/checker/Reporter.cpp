#include "tools/vxcheck/checker/Reporter.h"

#include <utility>

namespace vx::check {
namespace {

constexpr uint32_t tagOf(Record record) { return static_cast<uint32_t>(record); }

} // namespace

Reporter::Key Reporter::keyOf(Kind kind, const Site &site, const Site *other) {
  const uint64_t otherId = other ? other->id : 0;
  return {kind, std::max(site.id, otherId), std::min(site.id, otherId)};
}

bool Reporter::countRepeat(Kind kind, const Site &site, const Site *other) {
  const auto found = entries.find(keyOf(kind, site, other));
  if (found == entries.end())
    return false;
  if (found->second.unsentRepeats++ == 0)
    repeated.push_back(&found->second);
  return true;
}

void Reporter::add(Kind kind, const Site &site, const Site *other, Finding finding) {
  finding.kind = kind;
  finding.kernel = kernel;
  Entry &entry = entries[keyOf(kind, site, other)];
  if (kind == Kind::Uninitialised) {
    held.push_back({&entry, site.sourceKey(), std::move(finding)});
    return;
  }
  if (kind == Kind::Race && other)
    racingSources.insert({site.sourceKey(), other->sourceKey()});
  entry.index = write(finding);
}

void Reporter::endLaunch() {
  for (const auto &[entry, source, finding] : held)
    if (!racingSources.contains(source))
      entry->index = write(finding);
  for (Entry *entry : repeated) {
    const uint64_t count = std::exchange(entry->unsentRepeats, 0);
    if (entry->index)
      records.write(tagOf(Record::Repeats),
                    tools::Encoder().number(*entry->index).number(count).bytes());
  }
  records.write(tagOf(Record::Launch), {});
  held.clear();
  repeated.clear();
  racingSources.clear();
}

void Reporter::send(const Finding &finding) { write(finding); }

uint64_t Reporter::write(const Finding &finding) {
  const std::lock_guard lock(mutex);
  records.write(tagOf(Record::Finding), encode(finding));
  return sentCount++;
}

void Reporter::warn(const std::string &text) {
  const std::lock_guard lock(mutex);
  if (warnings.insert(text).second)
    records.write(tagOf(Record::Warning), text);
}

} // namespace vx::check
