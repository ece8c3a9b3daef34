// Joins the files of page/ and the profile into one page.
//
// The user's text enters it in two ways only. In the title and for browsers without scripts, it is
// escaped as HTML. Otherwise it is JSON without a '<', which the scripts put into text nodes.

#include "support/tool/Files.h"
#include "tools/common/Sources.h"
#include "tools/vxprof/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

#include <set>

namespace vx::prof {
namespace {

using llvm::StringRef;
using llvm::json::OStream;

constexpr size_t kMaxPageEvents = 50'000;

void writeSources(OStream &json, const Profile &profile) {
  std::set<std::string> paths;
  for (const std::unique_ptr<Kernel> &kernel : profile.kernels)
    for (const Line &line : kernel->lines)
      if (line.place.line != 0)
        paths.insert(line.place.file);

  tools::SourceFiles sources;
  for (const std::string &path : paths) {
    json.object([&] {
      json.attribute("file", tools::printable(path));
      json.attribute("name", tools::displayPath(path));
      json.attribute("text", llvm::join(sources.lines(path), "\n"));
    });
  }
}

/// page/timeline.js names the elements.
void writeEvents(OStream &json, const Profile &profile) {
  std::map<const Kernel *, int64_t> kernelIndex{{nullptr, -1}};
  for (size_t index = 0; index < profile.kernels.size(); ++index)
    kernelIndex[profile.kernels[index].get()] = index;

  for (size_t index = 0; index < std::min(profile.events.size(), kMaxPageEvents); ++index) {
    const Event &event = profile.events[index];
    const bool isCopy = event.kernel == nullptr;
    json.value({event.track, event.begin, event.end, kernelIndex[event.kernel],
                isCopy ? event.bytes : event.instructions,
                StringRef(isCopy ? event.name() : event.problem)});
  }
}

void writeTracks(OStream &json, const Profile &profile) {
  for (const Track &track : profile.tracks)
    json.value(llvm::json::Object{
        {"pid", track.pid}, {"process", track.process}, {"stream", track.stream}});
}

std::string pageData(const Profile &profile) {
  std::string text;
  llvm::raw_string_ostream out(text);
  OStream json(out);
  json.object([&] {
    json.attributeBegin("profile");
    writeProfile(json, profile, /*withCode=*/true);
    json.attributeEnd();
    json.attributeArray("sources", [&] { writeSources(json, profile); });
    json.attributeArray("tracks", [&] { writeTracks(json, profile); });
    json.attributeArray("events", [&] { writeEvents(json, profile); });
    json.attribute("eventCount", profile.events.size() + profile.droppedEvents);
  });

  std::string escaped;
  escaped.reserve(text.size());
  for (const char c : text) {
    if (StringRef("<>&").contains(c))
      escaped += "\\u00" + llvm::utohexstr(c, /*LowerCase=*/true);
    else
      escaped += c;
  }
  return escaped;
}

std::string escapeHtml(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(text, out);
  return escaped;
}

llvm::Expected<std::string> readPart(StringRef name) {
  llvm::Expected<std::string> path = tools::findInLib("vxprof/" + name.str());
  if (!path)
    return path.takeError();
  auto file = readFile(*path);
  if (!file)
    return file.takeError();
  return (*file)->getBuffer().str();
}

} // namespace

llvm::Expected<std::string> htmlReport(const Profile &profile, StringRef text) {
  const llvm::StringMap<std::string> values{
      {"title", escapeHtml(tools::printable(llvm::join(profile.command, " ")))},
      {"text", escapeHtml(text)},
      {"data", pageData(profile)}};
  llvm::Expected<std::string> skeleton = readPart("page.html");
  if (!skeleton)
    return skeleton.takeError();

  // {{NAME}} stands for one of those values or for a file. What is put in is not looked at again.
  std::string page;
  for (StringRef rest = *skeleton; !rest.empty();) {
    const auto [literal, marked] = rest.split("{{");
    const auto [name, after] = marked.split("}}");
    page += literal;
    rest = after;
    if (const auto value = values.find(name); value != values.end()) {
      page += value->second;
    } else if (!name.empty()) {
      llvm::Expected<std::string> part = readPart(name);
      if (!part)
        return part.takeError();
      page += *part;
    }
  }
  return page;
}

} // namespace vx::prof
