// A table of text for a terminal.
#pragma once

#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace vx::prof {

class Table {
public:
  using Row = std::vector<std::string>;

  /// A heading may have two lines. The first column is set left and the others right, but for a
  /// last one of prose.
  explicit Table(Row headings, bool endsInProse = false)
      : headings(std::move(headings)), endsInProse(endsInProse) {}

  void add(Row row) { rows.push_back(std::move(row)); }

  /// Prints nothing if there are no rows. A long first cell takes a line of its own.
  void print(llvm::raw_ostream &out, llvm::StringRef title) const;

private:
  std::vector<size_t> measure(llvm::ArrayRef<Row> lines) const;
  void printLine(llvm::raw_ostream &out, const Row &line, llvm::ArrayRef<size_t> widths) const;

  Row headings;
  bool endsInProse;
  std::vector<Row> rows;
};

} // namespace vx::prof
