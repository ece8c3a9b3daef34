#include "frontend/cuda/plugin/SourceText.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

namespace vx {

using llvm::StringRef;

SourceText::SourceText(StringRef text, const clang::LangOptions &language) : text(text) {
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const StringRef spelling(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (!clang::tok::getPunctuatorSpelling(token.getKind())) {
      tokens.push_back(spelling);
      continue;
    }
    // A line's continuation may lie within it.
    for (const char &character : spelling)
      if (character != '\\' && !clang::isWhitespace(character))
        tokens.emplace_back(&character, 1);
  }
}

bool SourceText::matches(size_t index, llvm::ArrayRef<StringRef> pattern) const {
  return llvm::all_of(pattern, [&](StringRef expected) { return (*this)[index++] == expected; });
}

size_t SourceText::tokenAt(size_t offset) const {
  const char *place = text.begin() + offset;
  return llvm::partition_point(tokens, [&](StringRef token) { return token.end() <= place; }) -
         tokens.begin();
}

size_t SourceText::closerOf(size_t index) const {
  for (int depth = 0; index < size(); ++index) {
    depth += llvm::is_contained({"(", "[", "{"}, tokens[index]) -
             llvm::is_contained({")", "]", "}"}, tokens[index]);
    if (depth == 0)
      break;
  }
  return index;
}

size_t SourceText::lastOnLine(size_t index) const {
  while (index + 1 < size() && !span(index, index + 1).contains('\n'))
    ++index;
  return index;
}

bool SourceText::isInDirective(size_t index) const {
  while (index > 0 && !span(index - 1, index).contains('\n'))
    --index;
  return tokens[index] == "#";
}

StringRef SourceText::span(size_t first, size_t last) const {
  return {tokens[first].begin(), static_cast<size_t>(tokens[last].end() - tokens[first].begin())};
}

void SourceText::replace(StringRef part, std::string replacement) {
  const size_t offset = part.begin() - text.begin();
  // What spans lines gives way to as many.
  replacement.append(
      part.count('\n') - std::min(part.count('\n'), StringRef(replacement).count('\n')), '\n');
  if (edits.try_emplace(offset, Edit{part.size(), std::move(replacement)}).second)
    newEdits.push_back(offset);
}

void SourceText::insertBefore(size_t index, std::string addition) {
  replace(tokens[index].take_front(0), std::move(addition));
}

void SourceText::insertAfter(size_t index, std::string addition) {
  replace(tokens[index].take_back(0), std::move(addition));
}

std::string SourceText::edited() const {
  std::string result;
  size_t done = 0;
  for (const auto &[offset, edit] : edits) {
    if (offset < done)
      continue;
    result += text.slice(done, offset);
    result += edit.replacement;
    done = offset + edit.length;
  }
  return result += text.substr(done);
}

bool isWord(StringRef token) {
  return !token.empty() && clang::isAsciiIdentifierStart(token[0], /*AllowDollar=*/true);
}

} // namespace vx
