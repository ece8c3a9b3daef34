#include "simx/device/LaunchBoard.h"

#include <algorithm>
#include <utility>

namespace vx::simx {
namespace {

uint64_t openBlocks(const Dispatcher &launch) {
  return launch.hasFailed() ? 0 : launch.unclaimedBlocks();
}

} // namespace

void LaunchBoard::post(Entries entries) {
  const std::lock_guard lock(mutex);
  Entries &list = openBlocks(entries.front().dispatcher) != 0 ? running : ended;
  list.splice(list.end(), entries);
}

bool LaunchBoard::hasLaunchFor(unsigned worker) {
  const std::lock_guard lock(mutex);
  return findFor(worker) != nullptr;
}

uint64_t LaunchBoard::unclaimedBlocks() {
  const std::lock_guard lock(mutex);
  uint64_t count = 0;
  for (const Entry &entry : running)
    count += std::min<uint64_t>(openBlocks(entry.dispatcher), Options::kMaxThreads);
  return count;
}

Dispatcher *LaunchBoard::join(unsigned worker) {
  const std::lock_guard lock(mutex);
  Entry *entry = findFor(worker);
  if (entry == nullptr)
    return nullptr;
  entry->visitors.set(worker);
  ++entry->dispatcher.members;
  return &entry->dispatcher;
}

LaunchBoard::Entry *LaunchBoard::findFor(unsigned worker) {
  for (Entry &entry : running)
    if (!entry.visitors[worker] && openBlocks(entry.dispatcher) != 0)
      return &entry;
  return nullptr;
}

void LaunchBoard::leave(Dispatcher &launch, const Tally &share) {
  const std::lock_guard lock(mutex);
  const auto entry =
      std::ranges::find(running, &launch, [](Entry &known) { return &known.dispatcher; });
  entry->warpInstructions += share.warpInstructions;
  entry->translatedInstructions += share.translatedInstructions;
  total.add(share);
  if (--launch.members != 0 || openBlocks(launch) != 0)
    return;
  ended.splice(ended.end(), running, entry);
  hasEnded.notify_one();
}

LaunchBoard::Entries LaunchBoard::takeEnded(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex);
  if (ended.empty() && !running.empty() && patience.count() != 0)
    hasEnded.wait_for(lock, patience);
  return std::exchange(ended, {});
}

Counters LaunchBoard::counters(unsigned core) const {
  const std::lock_guard lock(mutex);
  return core < total.byCore.size() ? total.byCore[core] : Counters{};
}

uint64_t LaunchBoard::warpInstructions() const {
  const std::lock_guard lock(mutex);
  return total.warpInstructions;
}

uint64_t LaunchBoard::translatedInstructions() const {
  const std::lock_guard lock(mutex);
  return total.translatedInstructions;
}

} // namespace vx::simx
