#include "runtime/vortex/PrintRecords.h"

#include "isa/image/PrintBuffer.h"
#include "support/Messages.h"
#include "support/Ranges.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

namespace vx {
namespace {

constexpr size_t kItemBytes = 8;

bool isOneOf(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

/// Formats one record. Each conversion is rebuilt and given to the host's printf on its own.
class RecordFormatter {
public:
  RecordFormatter(std::span<const uint8_t> body, std::string &text) : items(body), text(text) {}

  void run() {
    format = nextString();
    while (!format.empty()) {
      text += take(format.find('%'));
      if (!format.empty())
        formatConversion();
    }
  }

private:
  void formatConversion() {
    const std::string_view start = format;
    std::string spec(take(1));
    spec += takeAnyOf("-+ #0'");
    spec += takeNumber();
    if (format.starts_with('.')) {
      take(1);
      // A negative precision counts as none.
      if (const std::string precision = takeNumber(); !precision.starts_with('-'))
        spec += "." + precision;
    }
    const std::string_view length = takeAnyOf("hlLqjzt");
    const char conversion = format.empty() ? '\0' : take(1)[0];

    if (isOneOf(conversion, "diouxX"))
      formatInteger(spec, length, conversion);
    else if (isOneOf(conversion, "aAeEfFgG"))
      append(spec + conversion, std::bit_cast<double>(nextWord()));
    else if (conversion == 'c')
      append(spec + conversion, static_cast<int>(nextWord()));
    else if (conversion == 's')
      append(spec + conversion, std::string(nextString()).c_str());
    else if (conversion == 'p')
      append(spec + conversion, reinterpret_cast<void *>(nextWord()));
    else if (conversion == 'n')
      nextWord();
    else if (conversion == '%')
      text += '%';
    else
      text += start.substr(0, start.size() - format.size());
  }

  void formatInteger(std::string spec, std::string_view length, char conversion) {
    if (length.empty() || length == "h" || length == "hh")
      append(spec.append(length) + conversion, static_cast<int>(nextWord()));
    else
      append(spec.append("ll") + conversion, static_cast<long long>(nextWord()));
  }

  template <class T> void append(const std::string &spec, T value) {
    text += formatText(spec.c_str(), value);
  }

  std::string_view take(size_t count) {
    const std::string_view taken = format.substr(0, count);
    format.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeAnyOf(std::string_view set) { return take(format.find_first_not_of(set)); }

  /// A width or a precision, with * replaced by its argument.
  std::string takeNumber() {
    if (!format.starts_with('*'))
      return std::string(takeAnyOf("0123456789"));
    take(1);
    return std::to_string(static_cast<int>(nextWord()));
  }

  void skip(size_t bytes) { items = items.subspan(std::min(bytes, items.size())); }

  uint64_t nextWord() {
    uint64_t word = 0;
    if (items.size() >= kItemBytes)
      std::memcpy(&word, items.data(), kItemBytes);
    skip(kItemBytes);
    return word;
  }

  std::string_view nextString() {
    std::string_view string(reinterpret_cast<const char *>(items.data()), items.size());
    string = string.substr(0, string.find('\0'));
    skip(roundUp(string.size() + 1, kItemBytes));
    return string;
  }

  std::span<const uint8_t> items;
  std::string_view format;
  std::string &text;
};

} // namespace

PrintedText formatPrintRecords(std::span<const uint8_t> records) {
  PrintedText printed;
  while (records.size() >= sizeof(isa::PrintRecord)) {
    isa::PrintRecord record{};
    std::memcpy(&record, records.data(), sizeof record);
    // A thread that was stopped just after its claim has left zeros, and others may follow it.
    const size_t bytes = std::max<size_t>(record.bytes, sizeof record);
    if (bytes > records.size())
      break;
    const auto body = records.subspan(sizeof record, bytes - sizeof record);
    if (record.kind == isa::PrintKind::Output)
      RecordFormatter(body, printed.output).run();
    else if (record.kind == isa::PrintKind::Assertion)
      RecordFormatter(body, printed.assertions).run();
    records = records.subspan(bytes);
  }
  return printed;
}

} // namespace vx
