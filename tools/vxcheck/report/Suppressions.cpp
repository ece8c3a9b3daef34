#include "tools/vxcheck/report/Suppressions.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace vx::check {
namespace {

using llvm::StringRef;
using Key = Suppressions::Key;

/// Indexed by Key.
constexpr StringRef kKeyNames[] = {"kernel", "function", "file", "source", "caller"};

/// Only `*` is special, since names and source text are full of brackets.
bool matches(StringRef pattern, StringRef text) {
  llvm::SmallVector<StringRef> parts;
  pattern.split(parts, '*');
  if (parts.size() == 1)
    return pattern == text;
  if (!text.consume_front(parts.front()) || !text.consume_back(parts.back()))
    return false;
  for (const StringRef part : llvm::ArrayRef(parts).drop_front().drop_back()) {
    const size_t found = text.find(part);
    if (found == StringRef::npos)
      return false;
    text = text.drop_front(found + part.size());
  }
  return true;
}

/// A library outside the working directory lies elsewhere on the next machine.
std::string portablePath(const std::string &file) {
  std::string path = tools::displayPath(file);
  if (!llvm::sys::path::is_absolute(path))
    return path;
  const StringRef folder = llvm::sys::path::filename(llvm::sys::path::parent_path(path));
  return ("*/" + folder + "/" + llvm::sys::path::filename(path)).str();
}

} // namespace

llvm::Error Suppressions::load(const std::string &path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  const size_t firstRule = rules.size();
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n'))
    if (llvm::Error error = addLine(line.trim(), path + ":" + std::to_string(++number), firstRule))
      return error;
  return llvm::Error::success();
}

llvm::Error Suppressions::addLine(StringRef line, const std::string &origin, size_t firstRule) {
  if (line.empty() || line.starts_with('#'))
    return llvm::Error::success();
  if (line.starts_with('[') && line.ends_with(']')) {
    const StringRef kind = line.drop_front().drop_back().trim();
    if (llvm::none_of(kKinds, [&](const KindInfo &known) { return matches(kind, known.id); }))
      return failure(origin + ": no kind of finding is called '" + tools::printable(kind) + "'");
    rules.push_back({origin, kind.str(), {}});
    return llvm::Error::success();
  }

  const auto [name, pattern] = line.split('=');
  const auto *key = llvm::find(kKeyNames, name.trim());
  if (key == std::end(kKeyNames) || pattern.trim().empty())
    return failure(origin + ": expected '[KIND]' or 'KEY = PATTERN'\n  note: the keys are " +
                   llvm::join(llvm::ArrayRef(kKeyNames), ", "));
  if (rules.size() == firstRule)
    return failure(origin + ": '[KIND]' must come first");
  rules.back().patterns.emplace_back(static_cast<Key>(key - kKeyNames), pattern.trim().str());
  return llvm::Error::success();
}

/// A pattern has to match one of them.
std::vector<std::string> Suppressions::valuesOf(Key key, const Finding &finding,
                                                const Event &event) {
  const Place &place = event.place;
  switch (key) {
  case Key::Kernel:
    return {finding.kernel};
  case Key::Function:
    return {place.function};
  case Key::File:
    return {tools::displayPath(place.file), tools::printable(place.file)};
  case Key::Source:
    return {std::string(sources.line(place.file, place.line))};
  case Key::Caller:
    break;
  }
  std::vector<SourceFrame> frames = event.callers;
  for (const Event &launch : finding.launches) {
    frames.push_back({launch.place.file, launch.place.line, launch.place.function});
    llvm::append_range(frames, launch.callers);
  }
  std::vector<std::string> values;
  for (const SourceFrame &frame : frames)
    values.insert(values.end(), {frame.function, frame.file, tools::displayPath(frame.file)});
  return values;
}

bool Suppressions::cover(const Finding &finding) {
  std::vector<Event> sides(llvm::ArrayRef(finding.events).take_front(isRace(finding.kind) ? 2 : 1));
  sides.resize(std::max<size_t>(sides.size(), 1));
  const auto fits = [&](const Rule &rule, const Event &event) {
    return llvm::all_of(rule.patterns, [&](const auto &entry) {
      return llvm::any_of(valuesOf(entry.first, finding, event), [&](const std::string &value) {
        return matches(entry.second, StringRef(value).trim());
      });
    });
  };
  bool isCovered = false;
  for (Rule &rule : rules)
    if (matches(rule.kind, infoOf(finding.kind).id) &&
        llvm::any_of(sides, [&](const Event &event) { return fits(rule, event); }))
      isCovered = rule.isUsed = true;
  return isCovered;
}

std::vector<std::string> Suppressions::unused() const {
  std::vector<std::string> origins;
  for (const Rule &rule : rules)
    if (!rule.isUsed)
      origins.push_back(rule.origin);
  return origins;
}

std::string Suppressions::suggestFor(const Finding &finding) {
  std::string text = "[" + std::string(infoOf(finding.kind).id) + "]\n";
  const auto add = [&](Key key, StringRef pattern) {
    if (!pattern.empty())
      text += (kKeyNames[static_cast<size_t>(key)] + " = " + pattern + "\n").str();
  };
  add(Key::Kernel, finding.kernel);
  const Place place = finding.events.empty() ? Place() : finding.events.front().place;
  const std::string_view source = sources.line(place.file, place.line);
  if (place.line != 0)
    add(Key::File, portablePath(place.file));
  add(source.empty() ? Key::Function : Key::Source,
      source.empty() ? std::string_view(place.function) : source);
  return text;
}

} // namespace vx::check
