// Draws the Mandelbrot set. Each thread leaves its loop at a different time, so warps diverge. The
// arithmetic is in fixed point, which lets the host check every pixel exactly.

#include "check.h"

constexpr int kColumns = 72;
constexpr int kRows = 25;
constexpr int kMaxSteps = 100;
constexpr long long kOne = 1 << 24;

__host__ __device__ char shade(int column, int row) {
  const long long real = (3 * column - 2 * kColumns - 12) * kOne / kColumns;
  const long long imaginary = (row - kRows / 2) * kOne / 11;
  long long x = 0;
  long long y = 0;
  for (int step = 0; step < kMaxSteps; ++step) {
    const long long xx = x * x / kOne;
    const long long yy = y * y / kOne;
    if (xx + yy > 4 * kOne)
      return " ..,,::--=++**#"[step < 17 ? step * step / 20 : 14];
    y = 2 * x * y / kOne + imaginary;
    x = xx - yy + real;
  }
  return '@';
}

__global__ void draw(char *picture) {
  picture[blockIdx.x * kColumns + threadIdx.x] = shade(threadIdx.x, blockIdx.x);
}

int main() {
  char picture[kRows][kColumns];
  char *devicePicture = nullptr;
  CHECK(cudaMalloc(&devicePicture, sizeof picture));
  draw<<<kRows, kColumns>>>(devicePicture);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(picture, devicePicture, sizeof picture, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(devicePicture));

  int wrong = 0;
  for (int row = 0; row < kRows; ++row) {
    std::printf("|%.*s|\n", kColumns, picture[row]);
    for (int column = 0; column < kColumns; ++column)
      wrong += picture[row][column] != shade(column, row);
  }
  std::printf("%s: %d of %d pixels differ from the host's\n", wrong ? "FAIL" : "PASS", wrong,
              kRows * kColumns);
  return wrong != 0;
}
