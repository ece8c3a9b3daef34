#include "runtime/vortex/VisibleDevices.h"

#include "runtime/vortex/Failure.h"
#include "support/Messages.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <ranges>
#include <string_view>

namespace vx {
namespace {

/// The number with which the text begins, after any spaces.
std::optional<uint32_t> parseNumber(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const char *last = text.data() + text.size();
  uint32_t number = 0;
  const std::errc error = std::from_chars(std::to_address(text.begin()), last, number).ec;
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

/// As in CUDA, the list ends before the first entry that names no device, and a device that is
/// named twice hides all.
std::vector<uint32_t> parseList(std::string_view list, uint32_t count) {
  std::vector<uint32_t> chosen;
  for (const auto entry : std::views::split(list, ',')) {
    const std::optional<uint32_t> number = parseNumber({entry.begin(), entry.end()});
    if (!number || *number >= count)
      break;
    if (std::ranges::count(chosen, *number) != 0)
      return {};
    chosen.push_back(*number);
  }
  return chosen;
}

std::vector<uint32_t> readEnvironment() {
  // Alone, CUDA_VISIBLE_DEVICES is likely to be meant for the machine's real GPUs.
  const char *setting = std::getenv("VORTEX_DEVICES");
  if (!setting || !*setting)
    return {0};
  const uint32_t count = parseNumber(setting).value_or(0);
  if (count < 1 || count > kMaxDevices) {
    reportError("VORTEX_DEVICES is '%s', but must be a number from 1 to %u", setting, kMaxDevices);
    throw Failure{VX_ERR_DEVICE_LOST};
  }
  if (const char *list = std::getenv("CUDA_VISIBLE_DEVICES"))
    return parseList(list, count);
  std::vector<uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

} // namespace

const std::vector<uint32_t> &visibleDevices() {
  // It is never destroyed, so static destructors may use it.
  static const auto *const visible = new std::vector<uint32_t>(readEnvironment());
  return *visible;
}

} // namespace vx
