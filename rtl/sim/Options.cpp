#include "rtl/sim/Options.h"

#include <charconv>
#include <cstdlib>
#include <optional>
#include <stdexcept>

namespace vx::rtl {
namespace {

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] void reject(const char *name, const std::string &wanted) {
  throw std::runtime_error(std::string(name) + " is '" + std::string(variable(name)) +
                           "', but must be " + wanted);
}

/// An empty text stands for `fallback`.
std::optional<uint64_t> parseNumber(std::string_view text, uint64_t fallback) {
  if (text.empty())
    return fallback;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return number;
}

uint64_t numberIn(const char *name, uint64_t least, uint64_t most, uint64_t fallback) {
  const std::optional<uint64_t> number = parseNumber(variable(name), fallback);
  if (!number || *number < least || *number > most)
    reject(name, "a number from " + std::to_string(least) + " to " + std::to_string(most));
  return *number;
}

WaveformOptions waveformOptions() {
  WaveformOptions options;
  options.path = variable("VORTEX_WAVEFORM");
  options.kernel = variable("VORTEX_WAVEFORM_KERNEL");

  constexpr const char *kCycles = "VORTEX_WAVEFORM_CYCLES";
  if (const std::string_view range = variable(kCycles); !range.empty()) {
    const size_t dash = range.find('-');
    const auto first = parseNumber(range.substr(0, dash), options.firstCycle);
    const auto last = parseNumber(range.substr(dash + 1), options.lastCycle);
    if (dash == std::string_view::npos || !first || !last || *first > *last)
      reject(kCycles, "a range such as 1000-2000, 1000- or -2000");
    options.firstCycle = *first;
    options.lastCycle = *last;
  }
  if (options.path.empty() && !(options.kernel.empty() && variable(kCycles).empty()))
    reject("VORTEX_WAVEFORM", "the file to write when a kernel or cycles are chosen");
  return options;
}

} // namespace

Options Options::fromEnvironment() {
  Options options;
  options.lockstep = numberIn("VORTEX_LOCKSTEP", 0, 1, 0) != 0;
  options.waveform = waveformOptions();
  options.dram.latency = numberIn("VORTEX_DRAM_LATENCY", 1, 10000, options.dram.latency);
  options.dram.bytesPerCycle = numberIn("VORTEX_DRAM_BANDWIDTH", 1, 64, options.dram.bytesPerCycle);
  return options;
}

} // namespace vx::rtl
