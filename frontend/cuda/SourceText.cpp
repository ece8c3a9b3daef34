#include "frontend/cuda/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vx {
namespace {

using llvm::StringRef;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

size_t lengthThrough(StringRef text, StringRef end, size_t from) {
  const size_t position = text.find(end, from);
  return position == StringRef::npos ? text.size() : position + end.size();
}

/// A literal that is never closed ends with its line, like an apostrophe under "#if 0".
size_t literalLength(StringRef text) {
  size_t length = 1;
  while (length < text.size() && text[length] != text[0] && text[length] != '\n')
    length += text[length] == '\\' ? 2 : 1;
  return length + (length < text.size() && text[length] == text[0]);
}

size_t blankLength(StringRef text) {
  if (text.starts_with("//"))
    return lengthThrough(text, "\n", 2);
  if (text.starts_with("/*"))
    return lengthThrough(text, "*/", 2);
  return llvm::isSpace(text[0]) || text[0] == '\\' ? 1 : 0;
}

size_t tokenLength(StringRef text) {
  if (text[0] == '"' || text[0] == '\'')
    return literalLength(text);
  if (text.starts_with("R\"")) {
    const StringRef delimiter = text.drop_front(2).split('(').first;
    return lengthThrough(text, (")" + delimiter + "\"").str(), 2);
  }
  if (llvm::isDigit(text[0]))
    return text.find_if_not([](char c) { return isWordCharacter(c) || c == '\'' || c == '.'; });
  return isWordCharacter(text[0]) ? text.find_if_not(isWordCharacter) : 1;
}

} // namespace

SourceText::SourceText(StringRef text) : text(text) {
  for (StringRef rest = text; !rest.empty();) {
    size_t length = blankLength(rest);
    if (length == 0) {
      length = tokenLength(rest);
      tokens.push_back(rest.take_front(length));
    }
    rest = rest.substr(length);
  }
}

bool SourceText::matches(size_t index, llvm::ArrayRef<StringRef> pattern) const {
  return llvm::all_of(pattern, [&](StringRef expected) { return (*this)[index++] == expected; });
}

size_t SourceText::tokenAt(unsigned line, unsigned column) const {
  StringRef rest = text;
  for (; line > 1; --line)
    rest = rest.substr(lengthThrough(rest, "\n", 0));
  const char *place = rest.substr(column - 1).begin();
  return llvm::partition_point(tokens, [&](StringRef token) { return token.end() <= place; }) -
         tokens.begin();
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
  edits.try_emplace(part.begin() - text.begin(), Edit{part.size(), std::move(replacement)});
}

void SourceText::insertBefore(size_t index, std::string addition) {
  replace(tokens[index].take_front(0), std::move(addition));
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
  return !token.empty() && isWordCharacter(token[0]) && !llvm::isDigit(token[0]);
}

} // namespace vx
