#include "rtl/sim/Options.h"

#include "support/Environment.h"

namespace vx::rtl {
namespace {

using environment::parseNumber;
using environment::readNumber;
using environment::refuse;
using environment::variable;

WaveformOptions waveformOptions() {
  WaveformOptions options;
  options.path = variable("VORTEX_RTLSIM_WAVEFORM");
  options.kernel = variable("VORTEX_RTLSIM_WAVEFORM_KERNEL");

  constexpr const char *kCycles = "VORTEX_RTLSIM_WAVEFORM_CYCLES";
  if (const std::string_view range = variable(kCycles); !range.empty()) {
    const size_t dash = range.find('-');
    const auto first = parseNumber(range.substr(0, dash), options.firstCycle);
    const auto last = parseNumber(range.substr(dash + 1), options.lastCycle);
    if (dash == std::string_view::npos || !first || !last || *first > *last)
      refuse(kCycles, "a range such as 1000-2000, 1000- or -2000");
    options.firstCycle = *first;
    options.lastCycle = *last;
  }
  if (options.path.empty() && !(options.kernel.empty() && variable(kCycles).empty()))
    refuse("VORTEX_RTLSIM_WAVEFORM", "the file to write when a kernel or cycles are chosen");
  return options;
}

} // namespace

Options Options::fromEnvironment() {
  Options options;
  options.lockstep = readNumber("VORTEX_RTLSIM_LOCKSTEP", 0, 1, 0) != 0;
  options.waveform = waveformOptions();
  options.dram.latency = readNumber("VORTEX_RTLSIM_DRAM_LATENCY", 1, 10000, options.dram.latency);
  options.dram.bytesPerCycle =
      readNumber("VORTEX_RTLSIM_DRAM_BANDWIDTH", 1, 64, options.dram.bytesPerCycle);
  options.powerUpSeed = readNumber("VORTEX_RTLSIM_RANDOM_STATE", 0, INT32_MAX, 0);
  if (options.lockstep && options.powerUpSeed != 0)
    refuse("VORTEX_RTLSIM_RANDOM_STATE", "0 in lockstep");
  return options;
}

} // namespace vx::rtl
