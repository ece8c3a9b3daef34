// Random programs drawn from the instruction table, for comparing two implementations.
//
// A program has nested divergent branches and loops, calls, traps, barriers, and accesses of many
// shapes to global memory, shared memory and the stack. It ends, does not fault, reads nothing that
// it has not written, and keeps its warps out of each other's memory. So its final data, which
// includes every register, does not depend on where or in which order the warps run.
#pragma once

#include "isa/model/Operation.h"
#include "tests/isa/machine-code/TestLaunch.h"

#include <cstdlib>
#include <random>

namespace vx::test {

struct StreamOptions {
  /// Roughly how many instructions there are between prologue and epilogue, up to about 10,000.
  unsigned length = 300;
  /// The program is then far shorter, and its instructions depend more on each other.
  bool hasFewRegisters = false;
  /// Whether it reads fflags. If not, simx takes its fast path for floating point.
  bool readsFloatFlags = true;
  /// Whether it has sc, which hardware may fail for no reason that the program can see.
  bool hasStoreConditional = true;
  /// Whether it has warp products, each of which takes some hundred instructions to set up.
  bool hasWarpProducts = false;
  /// One instruction in this many has unchecked operands and will probably fault; 0 for none.
  unsigned faultRarity = 0;
};

/// The same seed and options give the same launch.
TestLaunch randomStream(uint64_t seed, const StreamOptions &options = {});

/// Bits that are awkward as an integer or as a float of the given width: near zero, near a limit,
/// near a tie in rounding, or not a number.
uint64_t awkwardValue(std::mt19937_64 &random, unsigned bits);

/// A word of a warp product's factors. One element in `awkwardRarity` is awkward, and the others
/// are near enough in size for every bit of their sum to matter.
uint32_t factorWord(std::mt19937_64 &random, model::Action product, unsigned awkwardRarity);

/// For running more cases than a test does by default.
inline uint64_t numberFromEnvironment(const char *name, uint64_t fallback) {
  const char *text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

} // namespace vx::test
