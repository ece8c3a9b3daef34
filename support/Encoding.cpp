#include "support/Encoding.h"

namespace vx {
namespace {

// Numbers are in LEB128.
constexpr unsigned kDigitBits = 7;
constexpr uint8_t kMoreDigits = 1 << kDigitBits;

} // namespace

Encoder &Encoder::number(uint64_t value) {
  for (; value >= kMoreDigits; value >>= kDigitBits)
    buffer += static_cast<char>(value | kMoreDigits);
  buffer += static_cast<char>(value);
  return *this;
}

Encoder &Encoder::text(std::string_view value) {
  number(value.size());
  buffer += value;
  return *this;
}

uint64_t Decoder::number() {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !rest.empty(); shift += kDigitBits) {
    const auto digit = static_cast<uint8_t>(rest.front());
    rest.remove_prefix(1);
    value |= static_cast<uint64_t>(digit % kMoreDigits) << shift;
    if (digit < kMoreDigits)
      break;
  }
  return value;
}

std::string_view Decoder::text() {
  const uint64_t size = number();
  const std::string_view value = rest.substr(0, size);
  rest.remove_prefix(value.size());
  return value;
}

} // namespace vx
