// Compares many operations with a real GPU, on many inputs, in a line each.
//
// Every thread of a kernel evaluates the same list of DIGEST(expression) on operands of its own.
// The host prints each expression with a hash of its results; with any argument, the results
// themselves.
#pragma once

#include "Support.h"

#include <cstdint>
#include <cstring>
#include <type_traits>

constexpr int kDigestBlocks = 8;
constexpr int kDigestBlockThreads = 256;
constexpr int kDigestThreads = kDigestBlocks * kDigestBlockThreads;

struct DigestRow {
  char expression[96];
  uint64_t results[kDigestThreads];
};

__host__ __device__ inline uint64_t scramble(uint64_t seed) {
  seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 + 0x9E3779B97F4A7C15;
  seed = (seed ^ seed >> 27) * 0x94D049BB133111EB;
  return seed ^ seed >> 31;
}

/// The bits of a result. CUDA leaves the payload of a float's or a double's NaN open.
template <class T> __host__ __device__ uint64_t resultBits(T value) {
  if constexpr (std::is_floating_point_v<T>)
    if (value != value)
      return ~uint64_t{0};
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

class Digest {
public:
  __host__ __device__ Digest(DigestRow *rows, int thread) : next(rows), thread(thread) {}
  __device__ explicit Digest(DigestRow *rows)
      : Digest(rows, blockIdx.x * blockDim.x + threadIdx.x) {}

  __host__ __device__ uint64_t random(int operand) const { return scramble(thread * 16 + operand); }

  /// The first 1024 threads take every pair of the edge cases as operands 0 and 1.
  template <class T>
  __host__ __device__ T operand(int index, const T (&edges)[32], T otherwise) const {
    if (thread >= 32 * 32)
      return otherwise;
    return edges[(index == 0 ? thread : index == 1 ? thread / 32 : random(index)) % 32];
  }

  __host__ __device__ __noinline__ void add(const char *expression, uint64_t bits) {
    for (size_t i = 0; thread == 0 && expression[i] != '\0' && i + 1 < sizeof next->expression; ++i)
      next->expression[i] = expression[i];
    next++->results[thread] = bits;
  }

private:
  DigestRow *next;
  int thread;
};

#define DIGEST(...) digest.add(#__VA_ARGS__, resultBits(__VA_ARGS__))
#define DIGEST_MODES(name, ...)                                                                    \
  DIGEST(name##_rn(__VA_ARGS__)), DIGEST(name##_rz(__VA_ARGS__)), DIGEST(name##_rd(__VA_ARGS__)),  \
      DIGEST(name##_ru(__VA_ARGS__))

constexpr int kMaxDigestRows = 256;

inline std::vector<DigestRow> runDigest(void (*kernel)(DigestRow *)) {
  DeviceArray<DigestRow> rows(kMaxDigestRows);
  kernel<<<kDigestBlocks, kDigestBlockThreads>>>(rows.data());
  return rows.fetch();
}

template <void (*kEvaluate)(Digest)> __global__ void digestKernel(DigestRow *rows) {
  kEvaluate(Digest(rows));
}

inline std::vector<DigestRow> runDigestOnHost(void (*evaluate)(Digest)) {
  std::vector<DigestRow> rows(kMaxDigestRows);
  for (int thread = 0; thread < kDigestThreads; ++thread)
    evaluate(Digest(rows.data(), thread));
  return rows;
}

/// Names on standard error the expressions whose results differ.
inline bool agree(const std::vector<DigestRow> &host, const std::vector<DigestRow> &device) {
  bool allAgree = true;
  for (int row = 0; row < kMaxDigestRows; ++row) {
    if (memcmp(&host[row], &device[row], sizeof(DigestRow)) != 0) {
      fprintf(stderr, "host and device differ in %s\n", host[row].expression);
      allAgree = false;
    }
  }
  return allAgree;
}

inline void printDigest(const char *title, const std::vector<DigestRow> &rows, bool inFull) {
  printf("# %s\n", title);
  for (const DigestRow &row : rows) {
    if (row.expression[0] == '\0')
      break;
    uint64_t hash = 0;
    for (int thread = 0; thread < kDigestThreads; ++thread) {
      hash = scramble(hash + row.results[thread]);
      if (inFull)
        printf("%s @%d %llx\n", row.expression, thread,
               static_cast<unsigned long long>(row.results[thread]));
    }
    printf("%08x %s\n", static_cast<unsigned>(hash), row.expression);
  }
}
