// Findings in the style of a compiler's errors, so that editors can jump to them.

#include "tools/vxcheck/report/Formats.h"

#include "llvm/ADT/STLExtras.h"

namespace vx::check {
namespace {

std::string formatPlace(const Place &place) {
  if (place.line != 0)
    return tools::printable(tools::displayPath(place.file)) + ":" + std::to_string(place.line);
  return (place.function.empty() ? "pc " : place.function + ", pc ") + formatAddress(place.pc);
}

std::string formatHeading(const Entry &entry) {
  const bool hasLine = !entry.events.empty() && entry.events.front().place.line != 0;
  return hasLine ? formatPlace(entry.events.front().place) : "vxcheck";
}

std::string formatCount(const Entry &entry) {
  if (entry.kind == Kind::Leak)
    return countOf(entry.count, "allocation") + ", " + countOf(entry.leakedBytes, "byte");
  return countOf(entry.count, "time");
}

} // namespace

std::string describe(const Event &event) {
  if (!event.thread || !event.block)
    return event.action;
  return "block " + formatIndex(*event.block) + ", thread " + formatIndex(*event.thread) + ": " +
         event.action;
}

std::string formatEntry(const Entry &entry, tools::SourceFiles &sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << formatHeading(entry) << ": error: " << entry.message << " [" << infoOf(entry.kind).id
      << "]\n";
  if (!entry.kernel.empty())
    out << "  in kernel '" << entry.kernel << "'\n";
  const Place *shown = nullptr;
  for (const Event &event : entry.events) {
    const Place &place = event.place;
    out << "  " << describe(event) << " at " << formatPlace(place) << "\n";
    const bool isShown = shown && shown->line == place.line && shown->file == place.file;
    if (const std::string_view line = sources.line(place.file, place.line);
        !line.empty() && !isShown)
      out << "    | " << line << "\n";
    shown = &place;
  }
  if (const std::optional<Object> &object = entry.object) {
    out << "  the " << (object->name.empty() && object->space != "local" ? "memory" : "variable")
        << " begins at " << formatAddress(object->address);
    if (entry.kind != Kind::Leak && entry.kind != Kind::InvalidFree)
      out << ", and the access is at offset " << object->offset;
    out << "\n";
  }
  if (!entry.hint.empty())
    out << "  note: " << entry.hint << "\n";
  return text + "\n";
}

std::string formatSummary(const Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string &warning : report.warnings)
    out << "vxcheck: warning: " << warning << "\n";
  if (report.outcome.exitStatus != 0)
    out << "vxcheck: the program " << report.outcome.describe() << "\n";
  if (report.outcome.attachedProcesses == 0)
    return text;

  out << "vxcheck: "
      << (report.entries.empty() ? "no findings" : countOf(report.entries.size(), "finding"))
      << " in " << countOf(report.launches, "launch");
  if (report.seed)
    out << "; --seed=" << *report.seed << " repeats this order";
  out << "\n";
  for (const Entry &entry : report.entries)
    out << "  " << infoOf(entry.kind).id
        << (entry.events.empty() ? "" : " at " + formatPlace(entry.events.front().place)) << ": "
        << formatCount(entry) << "\n";

  const auto lacksLine = [](const Entry &entry) {
    return entry.events.empty() || entry.events.front().place.line == 0;
  };
  if (llvm::any_of(report.entries, lacksLine))
    out << "vxcheck: note: build with -g for source lines\n";
  return text;
}

} // namespace vx::check
