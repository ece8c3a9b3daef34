#include "tools/vxgdb/stub/Packets.h"

#include "llvm/ADT/StringExtras.h"

#include <cerrno>
#include <cstdio>

#include <unistd.h>

namespace vx::debug {
namespace {

constexpr size_t kChecksumDigits = 2;

} // namespace

bool Packets::receive() {
  std::array<char, BUFSIZ> chunk{};
  const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
  if (count > 0)
    received.append(chunk.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

// A pipe damages nothing, so checksums go unread.
std::optional<std::string> Packets::take() {
  received.erase(0, received.find('$'));
  const size_t end = received.find('#');
  if (end == std::string::npos || received.size() <= end + kChecksumDigits)
    return std::nullopt;
  std::string packet = received.substr(1, end - 1);
  received.erase(0, end + 1 + kChecksumDigits);
  if (acknowledges)
    std::putchar('+');
  return packet;
}

void Packets::send(char lead, llvm::StringRef text) {
  constexpr char kEscape = '}';
  constexpr char kEscapedBit = 0x20;
  std::string body;
  for (const char character : text) {
    if (llvm::StringRef("$#*}").contains(character))
      body += {kEscape, static_cast<char>(character ^ kEscapedBit)};
    else
      body += character;
  }
  uint8_t checksum = 0;
  for (const char character : body)
    checksum += character;
  const std::string packet = lead + body + '#' + llvm::toHex(checksum, /*LowerCase=*/true);
  std::fwrite(packet.data(), 1, packet.size(), stdout);
  std::fflush(stdout);
}

uint64_t takeNumber(llvm::StringRef &text) {
  uint64_t number = 0;
  text.consumeInteger(16, number);
  text = text.substr(1);
  return number;
}

llvm::StringRef takeUntil(llvm::StringRef &text, char separator) {
  const auto [first, rest] = text.split(separator);
  text = rest;
  return first;
}

} // namespace vx::debug
