// Heat that spreads over a plate, for the examples that give each half of it to a device.
#pragma once

#include "../check.h"

#include <vector>

constexpr int kWidth = 64;
constexpr int kRows = 16; // Of each half, which has one more above and one more below.
constexpr int kSteps = 20;
constexpr size_t kRowBytes = kWidth * sizeof(float);

using Plate = std::vector<float>;

/// The row of a half that the other one needs.
inline float *seamOf(float *grid, int half) { return grid + (half == 0 ? kRows : 1) * kWidth; }
/// Where a half keeps its copy of the other's seam.
inline float *haloOf(float *grid, int half) { return grid + (half == 0 ? kRows + 1 : 0) * kWidth; }

__host__ __device__ inline float mean(const float *cell) {
  return (cell[-1] + cell[1] + cell[-kWidth] + cell[kWidth]) / 4;
}

// The edges of the plate keep their temperatures.
static __global__ void spread(const float *before, float *after) {
  const int cell = (blockIdx.x + 1) * kWidth + threadIdx.x;
  if (threadIdx.x > 0 && threadIdx.x < kWidth - 1)
    after[cell] = mean(before + cell);
}

inline Plate startingPlate() {
  Plate plate((2 * kRows + 2) * kWidth);
  for (size_t cell = 0; cell < plate.size(); ++cell)
    plate[cell] = cell * cell % 101;
  return plate;
}

/// A copy of one half on the current device.
inline float *upload(const Plate &plate, int half) {
  float *grid;
  CHECK(cudaMalloc(&grid, (kRows + 2) * kRowBytes));
  CHECK(cudaMemcpy(grid, &plate[half * kRows * kWidth], (kRows + 2) * kRowBytes,
                   cudaMemcpyHostToDevice));
  return grid;
}

inline void download(Plate &plate, int half, const float *grid) {
  CHECK(cudaMemcpy(&plate[(half * kRows + 1) * kWidth], grid + kWidth, kRows * kRowBytes,
                   cudaMemcpyDeviceToHost));
}

/// Compares a result with the host's own, and gives the program's exit status.
inline int report(const Plate &plate) {
  Plate expected = startingPlate();
  for (int round = 0; round < kSteps; ++round) {
    const Plate before = expected;
    for (int row = 1; row <= 2 * kRows; ++row)
      for (int column = 1; column < kWidth - 1; ++column)
        expected[row * kWidth + column] = mean(&before[row * kWidth + column]);
  }

  int wrong = 0;
  for (size_t cell = 0; cell < plate.size(); ++cell)
    wrong += plate[cell] != expected[cell];
  std::printf("halo exchange: %d of %zu cells wrong after %d steps\n", wrong, plate.size(), kSteps);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
