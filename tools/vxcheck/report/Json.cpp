// The two formats for machines: our own JSON, and SARIF 2.1.0 for code scanning services.

#include "tools/vxcheck/report/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace vx::check {
namespace {

namespace json = llvm::json;

std::string print(json::Object object) {
  return llvm::formatv("{0:2}\n", json::Value(std::move(object)));
}

json::Array printable(const std::vector<std::string> &texts) {
  return json::Array(
      llvm::map_range(texts, [](const std::string &text) { return tools::printable(text); }));
}

template <class T> json::Value orNull(bool isKnown, T value) {
  return isKnown ? json::Value(std::move(value)) : nullptr;
}

/// Adds where it happened, and in which thread.
void addEvent(json::Object &object, const Event &event) {
  const Place &place = event.place;
  object["file"] = orNull(place.line != 0, tools::printable(place.file));
  object["line"] = orNull(place.line != 0, place.line);
  object["function"] = orNull(!place.function.empty(), place.function);
  object["pc"] = orNull(place.pc != 0, formatAddress(place.pc));
  object["block"] = event.block ? json::Value(json::Array(*event.block)) : nullptr;
  object["thread"] = event.thread ? json::Value(json::Array(*event.thread)) : nullptr;
}

json::Value toJson(const std::optional<Object> &object) {
  if (!object)
    return nullptr;
  return json::Object{{"space", object->space},
                      {"name", orNull(!object->name.empty(), object->name)},
                      {"address", formatAddress(object->address)},
                      {"size", object->size},
                      {"offset", object->offset}};
}

json::Array toJson(llvm::ArrayRef<Event> events) {
  json::Array array;
  for (const Event &event : events) {
    json::Array callers;
    for (const SourceFrame &caller : event.callers)
      callers.push_back(json::Object{{"file", tools::printable(caller.file)},
                                     {"line", caller.line},
                                     {"function", tools::printable(caller.function)}});
    json::Object object{{"action", event.action}, {"callers", std::move(callers)}};
    addEvent(object, event);
    array.push_back(std::move(object));
  }
  return array;
}

json::Value toJson(const Entry &entry) {
  json::Object object{{"kind", std::string(infoOf(entry.kind).id)},
                      {"message", entry.message},
                      {"kernel", orNull(!entry.kernel.empty(), entry.kernel)},
                      {"count", entry.count},
                      {"allocation", toJson(entry.object)},
                      {"hint", orNull(!entry.hint.empty(), entry.hint)},
                      {"events", toJson(entry.events)},
                      {"launches", toJson(entry.launches)}};
  addEvent(object, entry.events.empty() ? Event() : entry.events.front());
  return object;
}

/// Relative to the working directory if the file is below it, as services want it.
std::string uriOf(const std::string &file) {
  const std::string path = tools::displayPath(file);
  std::string uri = llvm::sys::path::is_absolute(path) ? "file://" : "";
  for (const char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

json::Object sarifText(std::string text) { return json::Object{{"text", std::move(text)}}; }

json::Object sarifLocation(const Event &event) {
  const Place &place = event.place;
  json::Object location{{"message", sarifText(describe(event))}};
  if (place.line != 0)
    location["physicalLocation"] =
        json::Object{{"artifactLocation", json::Object{{"uri", uriOf(place.file)}}},
                     {"region", json::Object{{"startLine", place.line}}}};
  if (!place.function.empty())
    location["logicalLocations"] =
        json::Array{json::Object{{"fullyQualifiedName", place.function}, {"kind", "function"}}};
  return location;
}

json::Object sarifStack(const Event &event) {
  json::Array frames{json::Object{{"location", sarifLocation(event)}}};
  for (const auto &[file, line, function] : event.callers)
    frames.push_back(json::Object{
        {"location", sarifLocation({"call", {file, line, tools::printable(function)}})}});
  return json::Object{{"message", sarifText(describe(event))}, {"frames", std::move(frames)}};
}

json::Value sarifResult(const Entry &entry) {
  json::Array locations;
  json::Array related;
  json::Array stacks;
  for (const Event &event : llvm::concat<const Event>(entry.events, entry.launches)) {
    json::Object location = sarifLocation(event);
    location["id"] = locations.size() + related.size();
    (locations.empty() ? locations : related).push_back(std::move(location));
    if (!event.callers.empty())
      stacks.push_back(sarifStack(event));
  }
  const std::string kernel = entry.kernel.empty() ? "" : ", in kernel '" + entry.kernel + "'";
  return json::Object{{"ruleId", std::string(infoOf(entry.kind).id)},
                      {"ruleIndex", static_cast<int>(entry.kind)},
                      {"level", "error"},
                      {"message", sarifText(entry.message + kernel)},
                      {"locations", std::move(locations)},
                      {"relatedLocations", std::move(related)},
                      {"stacks", std::move(stacks)},
                      {"occurrenceCount", entry.count}};
}

json::Object sarifInvocation(const Report &report) {
  json::Array notifications;
  for (const std::string &warning : report.warnings)
    notifications.push_back(json::Object{{"level", "warning"}, {"message", sarifText(warning)}});
  return json::Object{{"executionSuccessful", report.outcome.attachedProcesses != 0},
                      {"arguments", printable(report.command)},
                      {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

std::string formatJson(const Report &report) {
  return print(
      json::Object{{"version", 1},
                   {"command", printable(report.command)},
                   {"exitStatus", report.outcome.exitStatus},
                   {"processes", report.outcome.attachedProcesses},
                   {"launches", report.launches},
                   {"skippedLaunches", report.skippedLaunches},
                   {"suppressed", report.suppressed.size()},
                   {"seed", report.seed ? json::Value(*report.seed) : nullptr},
                   {"warnings", printable(report.warnings)},
                   {"findings", json::Array(llvm::map_range(report.entries, [](const Entry &entry) {
                      return toJson(entry);
                    }))}});
}

std::string formatSarif(const Report &report) {
  json::Array rules;
  for (const KindInfo &kind : kKinds)
    rules.push_back(json::Object{{"id", std::string(kind.id)},
                                 {"shortDescription", sarifText(std::string(kind.summary))}});
  json::Object driver{{"name", "vxcheck"}, {"version", VXCC_VERSION}, {"rules", std::move(rules)}};
  json::Object run{{"tool", json::Object{{"driver", std::move(driver)}}},
                   {"invocations", json::Array{sarifInvocation(report)}},
                   {"results", json::Array(llvm::map_range(report.entries, sarifResult))}};
  return print(json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                            {"version", "2.1.0"},
                            {"runs", json::Array{std::move(run)}}});
}

} // namespace vx::check
