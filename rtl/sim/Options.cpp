#include "rtl/sim/Options.h"

#include "support/Environment.h"

#include <bit>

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

unsigned readPowerOfTwo(const char *name, unsigned lowest, unsigned highest, unsigned fallback,
                        const std::string &remark = "") {
  const std::optional<uint64_t> number = parseNumber(variable(name), fallback);
  if (!number || *number < lowest || *number > highest || !std::has_single_bit(*number))
    refuse(name, "a power of two from " + std::to_string(lowest) + " to " +
                     std::to_string(highest) + remark);
  return *number;
}

unsigned cacheSize(const char *name, unsigned built) {
  return readPowerOfTwo(name, 1, built, built, ", the size that was built");
}

DramTiming dramTiming() {
  constexpr const char *kBanks = "VORTEX_RTLSIM_DRAM_BANKS";
  constexpr const char *kRowBytes = "VORTEX_RTLSIM_DRAM_ROW_BYTES";
  constexpr const char *kRowMiss = "VORTEX_RTLSIM_DRAM_ROW_MISS";
  DramTiming timing;
  timing.latency = readNumber("VORTEX_RTLSIM_DRAM_LATENCY", 1, 10000, timing.latency);
  timing.bytesPerCycle = readNumber("VORTEX_RTLSIM_DRAM_BANDWIDTH", 1, 64, timing.bytesPerCycle);
  timing.banks = readNumber(kBanks, 0, 1024, timing.banks);
  timing.rowBytes = readPowerOfTwo(kRowBytes, 64, 65536, timing.rowBytes);
  timing.rowMissCycles = readNumber(kRowMiss, 0, 10000, timing.rowMissCycles);
  if (timing.banks == 0 && !(variable(kRowBytes).empty() && variable(kRowMiss).empty()))
    refuse(kBanks, "a number from 1 to 1024 when rows are described");
  return timing;
}

SchedulingPolicy schedulingPolicy() {
  constexpr const char *kName = "VORTEX_RTLSIM_SCHEDULER";
  const std::string_view name = variable(kName);
  if (name == "greedy")
    return SchedulingPolicy::Greedy;
  if (!name.empty() && name != "round-robin")
    refuse(kName, "round-robin or greedy");
  return SchedulingPolicy::RoundRobin;
}

} // namespace

Options Options::fromEnvironment(CacheSizes built) {
  Options options;
  options.lockstep = readNumber("VORTEX_RTLSIM_LOCKSTEP", 0, 1, 0) != 0;
  options.waveform = waveformOptions();
  options.dram = dramTiming();
  options.caches = {.icache = cacheSize("VORTEX_RTLSIM_ICACHE_KIB", built.icache),
                    .dcache = cacheSize("VORTEX_RTLSIM_DCACHE_KIB", built.dcache),
                    .l2 = cacheSize("VORTEX_RTLSIM_L2_KIB", built.l2)};
  options.policy = schedulingPolicy();
  options.powerUpSeed = readNumber("VORTEX_RTLSIM_RANDOM_STATE", 0, INT32_MAX, 0);
  if (options.lockstep && options.powerUpSeed != 0)
    refuse("VORTEX_RTLSIM_RANDOM_STATE", "0 in lockstep");
  return options;
}

} // namespace vx::rtl
