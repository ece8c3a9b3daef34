#include "tools/vxcheck/checker/Reporter.h"

#include "tools/vxcheck/checker/Debugging.h"

#include <utility>

namespace vx::check {

Reporter::Key Reporter::keyOf(const Topic &topic) const {
  const uint64_t otherId = topic.other ? topic.other->id : 0;
  return {topic.kind, std::max(topic.site.id, otherId), std::min(topic.site.id, otherId),
          source.entry, topic.isWithinWarp};
}

bool Reporter::countRepeat(const Topic &topic) {
  if (source.isSkipped)
    return true;
  const auto found = entries.find(keyOf(topic));
  if (found == entries.end())
    return false;
  if (found->second.unsentRepeats++ == 0)
    repeated.push_back(&found->second);
  return true;
}

void Reporter::add(const Topic &topic, Finding finding) {
  finding.kind = topic.kind;
  finding.kernel = source.kernel;
  if (source.launchedBy)
    finding.launches.push_back(Event::onHost("launched", source.launchedBy->portable()));
  if (topic.kind == Kind::Race && topic.other)
    racingSources.insert({topic.site.sourceKey(), topic.other->sourceKey()});
  showInKernel(finding);
  Entry &entry = entries[keyOf(topic)];
  if (topic.kind == Kind::Uninitialised || topic.isWithinWarp)
    held.push_back({&entry, topic.site.sourceKey(), std::move(finding)});
  else
    entry.index = write(finding);
}

void Reporter::endLaunch(const Source &launch) {
  for (const auto &[entry, place, finding] : held)
    if (finding.kind == Kind::Race || !racingSources.contains(place))
      entry->index = write(finding);
  for (Entry *entry : repeated) {
    const uint64_t count = std::exchange(entry->unsentRepeats, 0);
    if (entry->index)
      send(Record::Repeats, Encoder().number(*entry->index).number(count).bytes());
  }
  if (!launch.isSkipped)
    send(Record::Launch);
  held.clear();
  repeated.clear();
  racingSources.clear();
}

bool Reporter::sendRepeat(const Key &key) {
  const std::lock_guard lock(mutex);
  const auto found = sentFromAnywhere.find(key);
  if (found != sentFromAnywhere.end())
    send(Record::Repeats, Encoder().number(found->second).number(1).bytes());
  return found != sentFromAnywhere.end();
}

void Reporter::sendFirst(const Key &key, Finding finding) {
  finding.kind = std::get<Kind>(key);
  showOnHost(finding);
  const uint64_t index = write(finding);
  const std::lock_guard lock(mutex);
  sentFromAnywhere.emplace(key, index);
}

void Reporter::send(Record record, std::string_view bytes) {
  records.write(static_cast<uint32_t>(record), bytes);
}

uint32_t Reporter::sendDebugFile(std::string_view file) {
  const std::lock_guard lock(mutex);
  send(Record::DebugFile, file);
  return ++debugFileCount;
}

uint64_t Reporter::write(const Finding &finding) {
  const std::lock_guard lock(mutex);
  send(Record::Finding, Encoder().put(finding).bytes());
  return sentCount++;
}

void Reporter::warn(const std::string &text) {
  const std::lock_guard lock(mutex);
  if (warnings.insert(text).second)
    send(Record::Warning, text);
}

} // namespace vx::check
