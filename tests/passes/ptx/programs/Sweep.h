// Runs single instructions on every pair of some edge values, and on as many random values. The
// including file defines `cases`, in which a letter gives the kind of each operand.
#pragma once

#include "Results.h"

#include <algorithm>
#include <type_traits>

enum Kind { H, R, L, N, F, D, E, B, E2, B2, kKinds };

// Integers of 16, 32 and 64 bits, a bit position, float, double, half, bfloat16 and their pairs.
#define OPERAND_H(sign, value) sign "h"(value)
#define OPERAND_R(sign, value) sign "r"(value)
#define OPERAND_L(sign, value) sign "l"(value)
#define OPERAND_F(sign, value) sign "f"(value)
#define OPERAND_D(sign, value) sign "d"(value)
#define OPERAND_N OPERAND_R
#define OPERAND_E OPERAND_H
#define OPERAND_B OPERAND_H
#define OPERAND_E2 OPERAND_R
#define OPERAND_B2 OPERAND_R

template <Kind kKind>
using Bits = std::conditional_t<
    kKind == L, uint64_t,
    std::conditional_t<kKind == H || kKind == E || kKind == B, uint16_t, uint32_t>>;
template <Kind kKind>
using Type =
    std::conditional_t<kKind == F, float, std::conditional_t<kKind == D, double, Bits<kKind>>>;

constexpr int kEdges = 32;
constexpr int kSources = 3;
constexpr int kThreads = 2 * kEdges * kEdges;

/// One thread's sources.
struct Sources {
  template <Kind kKind> __device__ Type<kKind> get(int source) const {
    return bitsAs<Type<kKind>>(bits[kKind][source]);
  }

  uint64_t bits[kKinds][kSources];
};

#define SOURCE(kind, index) OPERAND_##kind("", in.get<kind>(index))
#define SWEEP(name, text, d, ...)                                                                  \
  CASE(name, 1, Type<d> result; asm(text : OPERAND_##d("=", result) : __VA_ARGS__);                \
       results.put(result))
#define TEXT(text, d, a, b, c) SWEEP(text, text, d, SOURCE(a, 0), SOURCE(b, 1), SOURCE(c, 2))
#define UNARY(name, d, a) SWEEP(name, name " %0, %1;", d, SOURCE(a, 0))
#define BINARY(name, d, a, b) SWEEP(name, name " %0, %1, %2;", d, SOURCE(a, 0), SOURCE(b, 1))
#define TERNARY(name, d, a, b, c)                                                                  \
  SWEEP(name, name " %0, %1, %2, %3;", d, SOURCE(a, 0), SOURCE(b, 1), SOURCE(c, 2))

__host__ __device__ void cases(const Sources &in, Results results);

inline uint64_t integerValue(int bits, int edge, uint64_t random) {
  const uint64_t top = uint64_t{1} << (bits - 1);
  const uint64_t edges[kEdges / 2] = {0,          1,       2,       7,      0x7F,     0x80,
                                      0xFF,       0x801,   0x7FFF,  0xFFFF, 0x800000, 0x1000001,
                                      0xFFFFFFFF, top / 2, top - 1, top};
  if (edge < 0)
    return static_cast<int64_t>(random) >> (random % 3 == 0 ? scramble(random) % 64 : 0);
  return edge % 2 == 0 ? edges[edge / 2] : ~edges[edge / 2];
}

inline uint64_t positionValue(int edge, uint64_t random) {
  const uint64_t edges[] = {0, 1, 15, 16, 31, 32, 33, 63, 64, 65, 128, 255};
  return edge < 0 ? random % 70 : edge < 12 ? edges[edge] : edge;
}

inline uint64_t floatValue(int exponentBits, int fractionBits, int edge, uint64_t random) {
  const uint64_t unit = uint64_t{1} << fractionBits;
  const uint64_t infinity = ((uint64_t{1} << exponentBits) - 1) * unit;
  const uint64_t one = (infinity / unit / 2) * unit;
  const auto power = [&](int exponent) { return std::min(one + exponent * unit, infinity - unit); };
  const uint64_t edges[kEdges / 2] = {0,
                                      1,
                                      unit - 1,
                                      unit,
                                      one - unit,
                                      one - 1,
                                      one,
                                      one + unit / 2,
                                      one + unit + unit / 4,
                                      power(7),
                                      power(16) - 1,
                                      power(31),
                                      power(63),
                                      infinity - 1,
                                      infinity,
                                      infinity + unit / 2};
  const uint64_t sign = (edge < 0 ? random >> 63 : edge % 2) * (infinity + unit);
  if (edge >= 0)
    return sign | edges[edge / 2];
  // Short fractions make halfway cases, and nearby exponents make sums that cancel.
  const uint64_t more = scramble(random);
  const int dropped = more % 3 == 0 ? (more >> 8) % fractionBits : 0;
  const int spread = more % 5 == 0 ? std::min<int>(one / unit, 160) : more % 5 == 1 ? 14 : 3;
  return sign | power((more >> 16) % (2 * spread + 1) - spread) |
         random % unit >> dropped << dropped;
}

/// `edge` is negative for a random value.
inline uint64_t sourceValue(Kind kind, int edge, uint64_t random) {
  if (kind == E2 || kind == B2) {
    const Kind half = kind == E2 ? E : B;
    return sourceValue(half, edge, random) | sourceValue(half, -1, scramble(~random)) << 16;
  }
  if (kind <= L)
    return integerValue(16 << kind, edge, random);
  if (kind == N)
    return positionValue(edge, random);
  const int sizes[][2] = {{8, 23}, {11, 52}, {5, 10}, {8, 7}};
  return floatValue(sizes[kind - F][0], sizes[kind - F][1], edge, random);
}

inline std::vector<Sources> allSources() {
  std::vector<Sources> all(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    const int edges[kSources] = {thread % kEdges, thread / kEdges,
                                 static_cast<int>(scramble(thread) % kEdges)};
    for (int kind = 0; kind < kKinds; ++kind)
      for (int source = 0; source < kSources; ++source)
        all[thread].bits[kind][source] =
            sourceValue(Kind(kind), thread < kEdges * kEdges ? edges[source] : -1,
                        scramble((thread * kKinds + kind) * kSources + source));
  }
  return all;
}

__global__ void sweep(const Sources *sources, uint64_t *table) {
  const Sources in = sources[blockIdx.x * blockDim.x + threadIdx.x];
  cases(in, Results(table));
}

int main(int argc, char **) {
  cases({}, {});
  const DeviceArray<Sources> sources(allSources());
  report(kThreads, argc > 1,
         [&](uint64_t *table) { sweep<<<kThreads / 64, 64>>>(sources.data(), table); });
}
