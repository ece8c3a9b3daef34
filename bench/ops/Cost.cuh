// What a piece of work costs in a counter: instructions, cycles or seconds.
#pragma once

#include "../simx/Timing.cuh"

#include <vortex2.h>

#include <string>

inline double readingOf(const std::string &counter) {
  constexpr uint32_t kCycles = 0xB00, kWarpInstructions = 0xB02, kAllCores = 0xFFFFFFFF;
  if (counter == "seconds")
    return secondsOn(CLOCK_PROCESS_CPUTIME_ID);
  vx_device_h device;
  uint64_t count = 0;
  require(vx_device_open(0, &device), "vx_device_open");
  require(counter == "cycles"
              ? vx_device_mpm_query(device, 0, kCycles, 0, &count)
              : vx_device_mpm_query(device, 0, kWarpInstructions, kAllCores, &count),
          "vx_device_mpm_query");
  return count;
}

/// Seconds are the best of five.
template <class Work> double costOf(const std::string &counter, Work work) {
  double least = INFINITY;
  for (int tries = counter == "seconds" ? 5 : 1; tries > 0; --tries) {
    const double before = readingOf(counter);
    work();
    require(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    least = std::min(least, readingOf(counter) - before);
  }
  return least;
}
