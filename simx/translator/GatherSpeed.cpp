#include "simx/translator/GatherSpeed.h"

#if defined(__x86_64__)
#include <algorithm>
#include <array>
#include <chrono>
#include <immintrin.h>

namespace vx::simx::jit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned kLoads = 8192;
constexpr unsigned kRounds = 16;
/// A gather that has been slowed takes about three times as long as single loads.
constexpr unsigned kSlowRatio = 2;

/// Each word is the index of the first.
using Table = std::array<int, 8>;

[[gnu::target("avx2")]] void loadByGathers(const Table &table) {
  for (unsigned load = 0; load < kLoads; load += table.size()) {
    __m256i words = _mm256_setzero_si256();
    asm volatile("" : "+x"(words) : : "memory");
    words = _mm256_i32gather_epi32(table.data(), words, sizeof(int));
    asm volatile("" : : "x"(words));
  }
}

void loadSingly(const Table &table) {
  const volatile int *words = table.data();
  for (unsigned load = 0; load < kLoads; load += table.size()) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < table.size(); ++lane) {
      const int word = words[words[lane]];
      asm volatile("" : : "r"(word));
    }
  }
}

Clock::duration bestTimeOf(void (*load)(const Table &)) {
  const Table table{};
  Clock::duration best = Clock::duration::max();
  for (unsigned round = 0; round < kRounds; ++round) {
    const Clock::time_point start = Clock::now();
    load(table);
    best = std::min(best, Clock::now() - start);
  }
  return best;
}

} // namespace

bool gathersQuickly() {
  static const bool isQuick = bestTimeOf(loadByGathers) < kSlowRatio * bestTimeOf(loadSingly);
  return isQuick;
}

} // namespace vx::simx::jit
#else
bool vx::simx::jit::gathersQuickly() { return false; }
#endif
