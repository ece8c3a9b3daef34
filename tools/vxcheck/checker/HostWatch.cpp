#include "tools/vxcheck/checker/HostWatch.h"

#include "support/Ranges.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include <sys/mman.h>
#include <unistd.h>

namespace vx::check {
namespace {

using isa::NoteKind;

/// Each costs two system calls for every later command.
constexpr size_t kMaxWatched = 32;
constexpr Touch kWrites[] = {Write, StrongWrite};
constexpr Touch kAccesses[] = {Write, StrongWrite, Read};

const uint64_t kPageBytes = sysconf(_SC_PAGESIZE);
const pid_t kProcess = getpid();
/// Never destroyed, since static destructors may trap.
std::function<bool(uint64_t)> *trapHandler = nullptr;
struct sigaction programsAction;

void protectPages(uint64_t begin, uint64_t end, int protection) {
  mprotect(reinterpret_cast<void *>(begin), end - begin, protection);
}

void onSegfault(int number, siginfo_t *info, void *context) {
  const int error = errno;
  const bool isOurs =
      info->si_code == SEGV_ACCERR && (*trapHandler)(reinterpret_cast<uint64_t>(info->si_addr));
  errno = error;
  if (isOurs)
    return;
  if (programsAction.sa_handler == SIG_DFL || programsAction.sa_handler == SIG_IGN) {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  } else if (programsAction.sa_flags & SA_SIGINFO) {
    programsAction.sa_sigaction(number, info, context);
  } else {
    programsAction.sa_handler(number);
  }
}

/// The program may have put a handler of its own in our place since the last time.
void catchSegfaults() {
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  if (current.sa_sigaction == onSegfault)
    return;
  struct sigaction ours{};
  ours.sa_sigaction = onSegfault;
  ours.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &ours, &programsAction);
}

/// CUDA's plain atomic functions are atomic only on the device. Other strong writes may be meant
/// for the host.
bool excludesHost(Touch touch, const Run &run) {
  return !isStrong(touch) ||
         (run.site->has(NoteKind::Relaxed) && !run.site->has(NoteKind::SystemAtomic));
}

std::vector<std::pair<uint64_t, uint64_t>> unionOf(const BufferUse &use,
                                                   std::span<const Touch> touches) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (const Touch touch : touches)
    for (const Run &run : use.runs[touch])
      if (excludesHost(touch, run))
        ranges.emplace_back(run.begin, run.end);
  std::ranges::sort(ranges);
  std::vector<std::pair<uint64_t, uint64_t>> merged;
  for (const auto &[begin, end] : ranges) {
    if (merged.empty() || merged.back().second < begin)
      merged.emplace_back(begin, end);
    merged.back().second = std::max(merged.back().second, end);
  }
  return merged;
}

} // namespace

HostWatch::HostWatch(Reporter &reporter, std::function<bool(uint64_t)> onTrap)
    : reporter(reporter) {
  trapHandler = new std::function(std::move(onTrap));
}

void HostWatch::add(const std::shared_ptr<const BufferUse> &use) {
  const bool wasArmed = armed;
  setArmed(false);
  addPages(use, kAccesses, PROT_READ);
  addPages(use, kWrites, PROT_NONE);
  while (watched.size() > kMaxWatched)
    watched.pop_front();
  setArmed(wasArmed);
}

void HostWatch::addPages(const std::shared_ptr<const BufferUse> &use,
                         std::span<const Touch> touches, int protection) {
  const Buffer &buffer = *use->buffer;
  const bool isImage = buffer.use == isa::MemoryUse::Image;
  size_t added = 0;
  for (const auto &[first, last] : unionOf(*use, touches)) {
    // Nothing else lies in a buffer's last page, since a guard follows it.
    const bool ownsLastPage = isImage || last == buffer.address + buffer.size;
    const uint64_t begin = isImage ? first - first % kPageBytes : roundUp(first, kPageBytes);
    const uint64_t end = ownsLastPage ? roundUp(last, kPageBytes) : last - last % kPageBytes;
    if (begin >= end || (added != 0 && watched.back().end >= end))
      continue;
    watched.push_back({begin, end, protection, use});
    auto &[lowest, highest] = everWatched.try_emplace(&buffer, begin, end).first->second;
    lowest = std::min(lowest, begin);
    highest = std::max(highest, end);
    if (++added == kMaxWatched / 4)
      return;
  }
}

void HostWatch::setArmed(bool isArmed) {
  if (std::exchange(armed, isArmed) != isArmed)
    protect(isArmed);
}

void HostWatch::protect(bool isOn) {
  if (isOn && !watched.empty())
    catchSegfaults();
  // Where they overlap, the stricter comes last.
  for (const int protection : {PROT_READ, PROT_NONE})
    for (const Pages &pages : watched)
      if (pages.protection == protection)
        protectPages(pages.begin, pages.end, isOn ? protection : PROT_READ | PROT_WRITE);
}

template <class Predicate> void HostWatch::drop(Predicate isDropped) {
  if (std::ranges::none_of(watched, isDropped))
    return;
  const bool wasArmed = armed;
  setArmed(false);
  std::erase_if(watched, isDropped);
  setArmed(wasArmed);
}

void HostWatch::forget(const Knowledge &knownToHost) {
  drop([&](const Pages &pages) { return pages.use->command->isIn(knownToHost); });
}

void HostWatch::forget(const Buffer &buffer) {
  drop([&](const Pages &pages) { return pages.use->buffer.get() == &buffer; });
  everWatched.erase(&buffer);
}

bool HostWatch::explain(uint64_t address) {
  const auto holds = [&](const Pages &pages) {
    return pages.begin <= address && address < pages.end;
  };
  // Only a write traps on a readable page. On another, the direction is not known.
  const bool mayBeRead = std::ranges::any_of(
      watched, [&](const Pages &pages) { return holds(pages) && pages.protection == PROT_NONE; });
  const int protection = mayBeRead ? PROT_NONE : PROT_READ;
  // The child of a fork has a copy of the memory.
  for (auto pages = watched.rbegin(); getpid() == kProcess && pages != watched.rend(); ++pages)
    if (holds(*pages) && pages->protection == protection && report(*pages, address))
      break;
  drop(holds);
  return std::ranges::any_of(everWatched, [&](const auto &entry) {
    return entry.second.first <= address && address < entry.second.second;
  });
}

bool HostWatch::report(const Pages &pages, uint64_t address) {
  const BufferUse &use = *pages.use;
  const bool isWrite = pages.protection == PROT_READ;
  for (const Touch touch : isWrite ? std::span<const Touch>(kAccesses) : kWrites) {
    const auto run = std::ranges::upper_bound(use.runs[touch], address, {}, &Run::end);
    if (run == use.runs[touch].end() || address < run->begin || !excludesHost(touch, *run))
      continue;
    const HostStack stack = HostStack::captureNative();
    reporter.reportAnywhere(Kind::HostRace, stack.digest(), use.identify(*run), [&] {
      const Object object = use.buffer->describe(address);
      const std::string action = isWrite ? "write by the host" : "access by the host";
      Finding finding{.message = action + " races with a " + use.describe(touch) + ", in " +
                                 describe(object),
                      .events = {Event::onHost(action, stack.portable())},
                      .object = object,
                      .hint = "launches and asynchronous copies return before they are done; "
                              "cudaStreamSynchronize waits for them"};
      use.addTo(finding, touch, *run);
      return finding;
    });
    return true;
  }
  return false;
}

} // namespace vx::check
