#include "tools/vxprof/Table.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>

namespace vx::prof {
namespace {

constexpr size_t kMaxNameWidth = 52;
constexpr size_t kGap = 2;

size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width >= 0 ? width : text.size();
}

} // namespace

std::vector<size_t> Table::measure(llvm::ArrayRef<Row> lines) const {
  std::vector<size_t> widths(headings.size());
  for (const Row &line : lines)
    for (size_t column = 0; column < line.size(); ++column)
      if (const size_t width = widthOf(line[column]); column != 0 || width <= kMaxNameWidth)
        widths[column] = std::max(widths[column], width);
  return widths;
}

void Table::printLine(llvm::raw_ostream &out, const Row &line,
                      llvm::ArrayRef<size_t> widths) const {
  std::string text = line.front();
  if (widthOf(text) > widths.front())
    out << std::exchange(text, "") << '\n';
  text.append(widths.front() - widthOf(text), ' ');
  for (size_t column = 1; column < line.size(); ++column) {
    const bool isProse = endsInProse && column + 1 == widths.size();
    text.append(kGap + (isProse ? 0 : widths[column] - widthOf(line[column])), ' ');
    text += line[column];
  }
  if (const llvm::StringRef trimmed = llvm::StringRef(text).rtrim(); !trimmed.empty())
    out << trimmed << '\n';
}

void Table::print(llvm::raw_ostream &out, llvm::StringRef title) const {
  if (rows.empty())
    return;
  std::vector<Row> lines(2);
  for (const llvm::StringRef heading : headings) {
    const auto [upper, lower] = heading.split('\n');
    lines[0].emplace_back(lower.empty() ? "" : upper);
    lines[1].emplace_back(lower.empty() ? upper : lower);
  }
  lines.insert(lines.end(), rows.begin(), rows.end());

  out << '\n';
  if (!title.empty())
    out << "== " << title << " ==\n";
  const std::vector<size_t> widths = measure(lines);
  for (const Row &line : lines)
    printLine(out, line, widths);
}

} // namespace vx::prof
