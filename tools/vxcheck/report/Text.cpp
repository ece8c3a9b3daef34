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

/// In a library without lines, the launch is the nearest that the user has to a place.
const Place *headlinePlace(const Entry &entry) {
  const Place *first = entry.events.empty() ? nullptr : &entry.events.front().place;
  const Place *launch = entry.launches.empty() ? nullptr : &entry.launches.front().place;
  return (!first || first->line == 0) && launch && launch->line != 0 ? launch : first;
}

bool hasLine(const Entry &entry) {
  const Place *place = headlinePlace(entry);
  return place && place->line != 0;
}

std::string formatAt(const Place *place) {
  return place && (place->line != 0 || place->pc != 0) ? " at " + formatPlace(*place) : "";
}

void printEvents(llvm::raw_ostream &out, llvm::ArrayRef<Event> events,
                 tools::SourceFiles &sources) {
  const Event *shown = nullptr;
  for (const Event &event : events) {
    const Place &place = event.place;
    out << "  " << describe(event) << formatAt(&place) << "\n";
    const bool isShown =
        shown && shown->place.line == place.line && shown->place.file == place.file;
    if (const std::string_view line = sources.line(place.file, place.line);
        !line.empty() && !isShown)
      out << "    | " << line << "\n";
    if (!shown || shown->callers != event.callers)
      out << tools::formatCallers(event.callers, 4);
    shown = &event;
  }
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
  out << (hasLine(entry) ? formatPlace(*headlinePlace(entry)) : "vxcheck")
      << ": error: " << entry.message << " [" << infoOf(entry.kind).id << "]\n";
  if (!entry.kernel.empty())
    out << "  in kernel '" << entry.kernel << "'\n";
  printEvents(out, entry.events, sources);
  if (const std::optional<Object> &object = entry.object) {
    out << "  the " << (object->name.empty() && object->space != "local" ? "memory" : "variable")
        << " begins at " << formatAddress(object->address);
    if (entry.kind != Kind::Leak && entry.kind != Kind::InvalidFree)
      out << ", and the access is at offset " << object->offset;
    out << "\n";
  }
  printEvents(out, entry.launches, sources);
  if (!entry.hint.empty())
    out << "  note: " << entry.hint << "\n";
  return text + "\n";
}

std::string formatSuppressions(const Report &report) {
  std::string text;
  std::set<std::string_view> written;
  for (const Entry &entry : report.entries)
    for (const std::string &suppression : entry.suppressions)
      if (written.insert(suppression).second)
        text += "# " + entry.message + "\n" + suppression + "\n";
  return text;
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
  if (report.skippedLaunches != 0)
    out << "; " << countOf(report.skippedLaunches, "launch") << " left out";
  if (!report.suppressed.empty())
    out << "; " << countOf(report.suppressed.size(), "finding") << " suppressed";
  if (report.seed)
    out << "; --seed=" << *report.seed << " repeats this order";
  out << "\n";
  for (const Entry &entry : report.entries)
    out << "  " << infoOf(entry.kind).id << formatAt(headlinePlace(entry)) << ": "
        << formatCount(entry) << "\n";

  if (!llvm::all_of(report.entries, hasLine))
    out << "vxcheck: note: build with -g for source lines\n";
  return text;
}

} // namespace vx::check
