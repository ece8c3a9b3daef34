#include "tools/vxcheck/report/Report.h"

#include "tools/common/Records.h"
#include "tools/common/Sources.h"

#include "llvm/ADT/STLExtras.h"

namespace vx::check {
namespace {

std::string keyOf(const Place &place) {
  return place.line != 0 ? place.file + ":" + std::to_string(place.line)
                         : place.function + ":" + std::to_string(place.pc);
}

std::vector<std::string> keyOf(const Finding &finding) {
  const size_t sides = finding.kind == Kind::Race ? 2 : 1;
  std::vector<std::string> key;
  for (const Event &event : llvm::ArrayRef(finding.events).take_front(sides))
    key.push_back(keyOf(event.place));
  llvm::sort(key);
  key.emplace_back(infoOf(finding.kind).id);
  // One line may overrun several arrays, or both read and write out of bounds.
  if (finding.kind == Kind::OutOfBounds || finding.kind == Kind::UseAfterFree)
    key.push_back(finding.message.substr(0, finding.message.find(' ')));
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
  for (Event &event : finding.events)
    event.place.function = tools::printable(tools::displayName(event.place.function));
}

} // namespace

const Entry *Collector::receive(const tools::Process &process, uint32_t tag,
                                std::string_view bytes) {
  switch (Record{tag}) {
  case Record::Finding:
    return add(process, decodeFinding(bytes));
  case Record::Repeats: {
    tools::Decoder decoder(bytes);
    const std::vector<Entry *> &entries = received[process.number];
    if (const uint64_t index = decoder.number(); index < entries.size())
      entries[index]->count += decoder.number();
    break;
  }
  case Record::Warning:
    if (const std::string text = tools::printable(bytes);
        !llvm::is_contained(report.warnings, text))
      report.warnings.push_back(text);
    break;
  case Record::Launch:
    ++report.launches;
    break;
  }
  return nullptr;
}

const Entry *Collector::add(const tools::Process &process, Finding finding) {
  if (finding.object) {
    if (const std::optional<Place> place = hostSymbols.findCaller(finding.object->freedBy))
      finding.events.push_back({"freed", *place});
    if (const std::optional<Place> place = hostSymbols.findCaller(finding.object->allocatedBy))
      finding.events.push_back({"allocated", *place});
  }
  makeReadable(finding);

  Entry *&entry = byKey[keyOf(finding)];
  const bool isNew = entry == nullptr;
  const uint64_t leakedBytes =
      finding.kind == Kind::Leak && finding.object ? finding.object->size : 0;
  if (isNew)
    entry = &report.entries.emplace_back(Entry{std::move(finding)});
  else
    ++entry->count;
  entry->leakedBytes += leakedBytes;
  received[process.number].push_back(entry);
  return isNew ? entry : nullptr;
}

} // namespace vx::check
