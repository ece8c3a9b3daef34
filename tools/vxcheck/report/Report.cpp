#include "tools/vxcheck/report/Report.h"

#include "tools/common/Records.h"
#include "tools/vxcheck/report/DiscardedResults.h"

#include "llvm/ADT/STLExtras.h"

namespace vx::check {
namespace {

std::string keyOf(const Place &place) {
  return place.line != 0 ? place.file + ":" + std::to_string(place.line)
                         : place.function + ":" + std::to_string(place.pc);
}

std::vector<std::string> keyOf(const Finding &finding) {
  const size_t sides = isRace(finding.kind) ? 2 : 1;
  std::vector<std::string> key;
  for (const Event &event : llvm::ArrayRef(finding.events).take_front(sides))
    key.push_back(keyOf(event.place));
  llvm::sort(key);
  key.emplace_back(infoOf(finding.kind).id);
  // One line may overrun several arrays, or both read and write out of bounds.
  if (finding.kind == Kind::OutOfBounds || finding.kind == Kind::UseAfterFree)
    key.push_back(finding.message.substr(0, finding.message.find(' ')));
  if (finding.kind == Kind::IgnoredError)
    key.push_back(finding.message);
  // In a library without lines, only the launch tells two findings apart.
  if (!finding.launches.empty() && !finding.events.empty() &&
      finding.events.front().place.line == 0)
    key.push_back(keyOf(finding.launches.front().place));
  if (finding.object)
    key.push_back(finding.object->space + finding.object->name);
  return key;
}

/// Names and paths come from the user's files, and go to a terminal.
void makeReadable(Finding &finding) {
  finding.message = tools::printable(finding.message);
  finding.kernel = tools::printable(tools::displayName(finding.kernel));
  if (finding.object)
    finding.object->name = tools::printable(finding.object->name);
  for (Event &event : llvm::concat<Event>(finding.events, finding.launches)) {
    event.action = tools::printable(event.action);
    event.place.function = tools::printable(tools::displayName(event.place.function));
  }
}

} // namespace

void Collector::receive(const tools::Process &sender, uint32_t tag, std::string_view bytes) {
  ProcessState &process = processes[sender.number];
  Decoder decoder(bytes);
  switch (Record{tag}) {
  case Record::Finding: {
    Finding finding;
    decoder.get(finding);
    if (static_cast<size_t>(finding.kind) < std::size(kKinds))
      add(process, std::move(finding));
    break;
  }
  case Record::Repeats:
    if (const uint64_t index = decoder.number(); index < process.entries.size())
      process.entries[index]->count += decoder.number();
    break;
  case Record::Warning:
    if (const std::string text = tools::printable(bytes);
        !llvm::is_contained(report.warnings, text))
      report.warnings.push_back(text);
    break;
  case Record::Launch:
    ++report.launches;
    break;
  case Record::SkippedLaunch:
    ++report.skippedLaunches;
    break;
  case Record::DebugFile:
    process.images.emplace_back(std::string(bytes));
    break;
  case Record::FailedCall:
    decoder.get(process.failedCalls.emplace_back());
    break;
  case Record::LastErrorRead:
    std::erase_if(process.failedCalls, [thread = decoder.number()](const FailedCall &call) {
      return call.thread == thread && call.isLastError;
    });
    break;
  }
}

void Collector::finish() {
  for (auto &[number, process] : processes) {
    for (const FailedCall &call : process.failedCalls) {
      if (!isResultDiscarded(call.stack))
        continue;
      const std::string function = hostFrames.findEntryPoint(call.stack);
      const bool isLaunch = function.starts_with("cudaLaunchKernel");
      const std::string subject = isLaunch           ? "a launch"
                                  : function.empty() ? "a CUDA call"
                                                     : function;
      add(process,
          {.kind = Kind::IgnoredError,
           .message = subject + " fails with " + call.error + ", and the program ignores that",
           .events = {Event::onHost("call", call.stack)},
           .hint = isLaunch
                       ? "the kernel has not run; cudaGetLastError() after a launch gives its error"
                       : ""});
    }
  }
  for (const std::string &origin : suppressions.unused())
    report.warnings.push_back("the suppression at " + tools::printable(origin) +
                              " covers no finding");
}

void Collector::locate(const ProcessState &process, Event &event) {
  Place &place = event.place;
  if (place.debugFile != 0 && place.debugFile <= process.images.size())
    event.callers =
        process.images[place.debugFile - 1].callersOf(place.pc, place.line, place.calls);
  const tools::HostFrames::Callers host = hostFrames.find(std::exchange(event.host, {}));
  if (host.frames.empty())
    return;
  const SourceFrame &first = host.frames.front();
  place = {first.file, first.line, first.function, host.offset};
  event.callers.assign(std::next(host.frames.begin()), host.frames.end());
}

void Collector::locate(const ProcessState &process, Finding &finding) {
  const size_t ownEvents = finding.events.size();
  if (finding.object) {
    finding.events.push_back(Event::onHost("freed", finding.object->freedBy));
    finding.events.push_back(Event::onHost("allocated", finding.object->allocatedBy));
  }
  for (Event &event : llvm::concat<Event>(finding.events, finding.launches))
    locate(process, event);

  const auto isNowhere = [](const Event &event) { return event.place.function.empty(); };
  finding.events.erase(
      std::remove_if(finding.events.begin() + ownEvents, finding.events.end(), isNowhere),
      finding.events.end());
  std::erase_if(finding.launches, isNowhere);
}

void Collector::add(ProcessState &process, Finding finding) {
  locate(process, finding);
  makeReadable(finding);
  const bool isSuppressed = suppressions.cover(finding);
  std::vector<std::string> key = keyOf(finding);
  if (isSuppressed)
    key.emplace_back("suppressed");

  Entry *&entry = byKey[key];
  const bool isNew = entry == nullptr;
  const uint64_t leakedBytes =
      finding.kind == Kind::Leak && finding.object ? finding.object->size : 0;
  const std::string suppression = suppressions.suggestFor(finding);
  if (isNew)
    entry = &(isSuppressed ? report.suppressed : report.entries)
                 .emplace_back(Entry{std::move(finding)});
  else
    ++entry->count;
  entry->leakedBytes += leakedBytes;
  entry->suppressions.insert(suppression);
  process.entries.push_back(entry);
  if (isNew && !isSuppressed)
    onEntry(*entry);
}

} // namespace vx::check
