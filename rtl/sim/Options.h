// The environment variables that steer rtlsim. docs/environment.md describes them.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace vx::rtl {

struct DramTiming {
  uint64_t latency = 40;
  uint64_t bytesPerCycle = 32;
  /// With none, every access takes the same time.
  uint64_t banks = 0;
  uint64_t rowBytes = 2048;
  /// What it takes a bank to close one row and open another.
  uint64_t rowMissCycles = 12;
};

/// In KiB.
struct CacheSizes {
  unsigned icache = 0;
  unsigned dcache = 0;
  unsigned l2 = 0;
};

/// As policy_e in vx_core_pkg.sv.
enum class SchedulingPolicy : uint8_t { RoundRobin, Greedy };

struct WaveformOptions {
  std::string path;   ///< Empty for no waveform.
  std::string kernel; ///< Only the kernels whose names hold this.
  uint64_t firstCycle = 0;
  uint64_t lastCycle = std::numeric_limits<uint64_t>::max();

  bool covers(std::string_view kernelName) const {
    return !path.empty() && kernelName.find(kernel) != std::string_view::npos;
  }
  bool covers(uint64_t cycle) const { return firstCycle <= cycle && cycle <= lastCycle; }
};

struct Options {
  bool lockstep = false;
  /// Unless 0, registers and memories power up with random bits instead of zeros.
  int powerUpSeed = 0;
  WaveformOptions waveform;
  DramTiming dram;
  CacheSizes caches;
  SchedulingPolicy policy = SchedulingPolicy::RoundRobin;

  /// Throws std::invalid_argument, naming the variable, if a value makes no sense.
  static Options fromEnvironment(CacheSizes built);
};

} // namespace vx::rtl
