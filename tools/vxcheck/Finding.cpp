#include "tools/vxcheck/Finding.h"

#include <charconv>

namespace vx::check {

std::string countOf(uint64_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
  return (std::to_string(count) + " ").append(noun).append(count == 1 ? "" : plural);
}

std::string formatIndex(const Index3 &index) {
  return "(" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + ")";
}

std::string formatAddress(uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

std::string describe(const Object &object) {
  const std::string size = " of " + countOf(object.size, "byte");
  if (!object.name.empty())
    return "the " + object.space + " variable '" + object.name + "'" + size;
  if (object.space == "shared")
    return "the block's shared memory" + size;
  return "a " + object.space + (object.space == "local" ? " variable" : " allocation") + size;
}

} // namespace vx::check
