// A table that a kernel fills: a row for each case, and a column for each thread. The program
// prints a digest of each row, or every value if it is given an argument.
//
// The function that lists the cases runs twice: on the device for values, and on the host for
// names.
#pragma once

#include "../../../runtime/device/Digest.h"

#include <string>

template <class To, class From> __host__ __device__ To bitsAs(From from) {
  To to{};
  memcpy(static_cast<void *>(&to), &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

struct Row {
  std::string name;
  int valuesPerThread;
};

inline std::vector<Row> rows;

class Results {
public:
  Results() = default;
  __device__ explicit Results(uint64_t *table)
      : next(table + blockIdx.x * blockDim.x + threadIdx.x), threads(gridDim.x * blockDim.x) {}

  template <class T> __device__ void put(T value) {
    *next = resultBits(value);
    next += threads;
  }

private:
  uint64_t *next = nullptr;
  unsigned threads = 0;
};

/// The statements must put `count` values into `results`.
#ifdef __CUDA_ARCH__
#define CASE(name, count, ...)                                                                     \
  {                                                                                                \
    __VA_ARGS__;                                                                                   \
  }
#else
#define CASE(name, count, ...) rows.push_back({name, count});
#endif

/// Calls `launch` with room for the rows, and prints them.
template <class Launch> void report(size_t threads, bool printsValues, Launch launch) {
  size_t count = 0;
  for (const Row &row : rows)
    count += row.valuesPerThread * threads;
  const DeviceArray<uint64_t> table(count);
  launch(table.data());
  const std::vector<uint64_t> values = table.fetch();

  const uint64_t *value = values.data();
  for (const Row &row : rows) {
    uint64_t digest = 0;
    for (size_t i = 0; i < row.valuesPerThread * threads; ++i, ++value) {
      digest = scramble(digest ^ *value);
      if (printsValues)
        printf("%llx ", static_cast<unsigned long long>(*value));
    }
    printf("%08x %s\n", static_cast<unsigned>(digest), row.name.c_str());
  }
}
