// A source file as rough tokens, with edits to make to it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace vx {

/// A token is a word, a number, a literal, or any other single character. Comments are left out,
/// and macros are not expanded. Each token is a slice of the text, which must outlive this.
class SourceText {
public:
  explicit SourceText(llvm::StringRef text);

  size_t size() const { return tokens.size(); }
  /// Empty outside the file, so that a pattern may look either way without checking.
  llvm::StringRef operator[](size_t index) const { return index < size() ? tokens[index] : ""; }
  bool matches(size_t index, llvm::ArrayRef<llvm::StringRef> pattern) const;

  /// The first token at or after a place, counted from 1 as Clang does.
  size_t tokenAt(unsigned line, unsigned column) const;
  /// The last token of the line that holds a token.
  size_t lastOnLine(size_t index) const;
  /// True if the token's line starts with '#'.
  bool isInDirective(size_t index) const;
  /// The text from one token to another, both included.
  llvm::StringRef span(size_t first, size_t last) const;

  /// `part` is a slice of the text. Of two edits that overlap, one is dropped.
  void replace(llvm::StringRef part, std::string replacement);
  void insertBefore(size_t index, std::string addition);
  std::string edited() const;

private:
  struct Edit {
    size_t length;
    std::string replacement;
  };

  llvm::StringRef text;
  std::vector<llvm::StringRef> tokens;
  std::map<size_t, Edit> edits;
};

bool isWord(llvm::StringRef token);

} // namespace vx
