// Times a piece of work on both clocks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

/// Seconds of wall time, and of CPU time summed over the process's threads.
struct Time {
  double wall = INFINITY;
  double cpu = INFINITY;

  void keepBest(Time other) {
    wall = std::min(wall, other.wall);
    cpu = std::min(cpu, other.cpu);
  }
};

inline double secondsOn(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

template <class Work> Time timeOf(Work work) {
  const Time start{secondsOn(CLOCK_MONOTONIC), secondsOn(CLOCK_PROCESS_CPUTIME_ID)};
  work();
  return {secondsOn(CLOCK_MONOTONIC) - start.wall, secondsOn(CLOCK_PROCESS_CPUTIME_ID) - start.cpu};
}

/// For the calls of CUDA, OpenCL and Vortex, which all return 0 on success.
inline void require(int status, const char *what) {
  if (status == 0)
    return;
  std::fprintf(stderr, "%s failed with status %d\n", what, status);
  std::exit(1);
}
