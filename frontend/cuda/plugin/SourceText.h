// A source file as tokens, with edits to make to it.
#pragma once

#include "clang/Basic/LangOptions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace vx {

/// The tokens are those of Clang's lexer, but each character of a punctuator stands alone, since
/// only a parser can tell what >>> is. Macros are not expanded. Each token is a slice of the text,
/// which must outlive this, and be followed by a null.
class SourceText {
public:
  SourceText(llvm::StringRef text, const clang::LangOptions &language);

  size_t size() const { return tokens.size(); }
  /// Empty outside the file, so that a pattern may look either way without checking.
  llvm::StringRef operator[](size_t index) const { return index < size() ? tokens[index] : ""; }
  bool matches(size_t index, llvm::ArrayRef<llvm::StringRef> pattern) const;

  /// The token that holds a byte, or else the next.
  size_t tokenAt(size_t offset) const;
  /// The bracket that closes this one, or the number of tokens.
  size_t closerOf(size_t index) const;
  /// The last token of the line that holds a token.
  size_t lastOnLine(size_t index) const;
  /// True if the token's line starts with '#'.
  bool isInDirective(size_t index) const;
  /// The text from one token to another, both included.
  llvm::StringRef span(size_t first, size_t last) const;

  /// `part` is a slice of the text. Of two edits that overlap, one is dropped.
  void replace(llvm::StringRef part, std::string replacement);
  void insertBefore(size_t index, std::string addition);
  void insertAfter(size_t index, std::string addition);
  /// The offsets of the edits since the last call.
  std::vector<size_t> takeNewEdits() { return std::exchange(newEdits, {}); }
  bool isEdited() const { return !edits.empty(); }
  std::string edited() const;

private:
  struct Edit {
    size_t length;
    std::string replacement;
  };

  llvm::StringRef text;
  std::vector<llvm::StringRef> tokens;
  std::map<size_t, Edit> edits;
  std::vector<size_t> newEdits;
};

bool isWord(llvm::StringRef token);

} // namespace vx
