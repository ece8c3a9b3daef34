// Heat spreads over a plate whose halves lie on two devices. After each step, each device sends the
// row at the seam to the other, which keeps it as a halo. Events order the steps, so the host waits
// only at the end. Run it with VORTEX_DEVICES=2.

#include "../check.h"

#include <utility>
#include <vector>

constexpr int kWidth = 64;
constexpr int kRows = 16; // Of each half, which has one more above and one more below.
constexpr int kSteps = 20;
constexpr size_t kRowBytes = kWidth * sizeof(float);

__host__ __device__ float mean(const float *cell) {
  return (cell[-1] + cell[1] + cell[-kWidth] + cell[kWidth]) / 4;
}

// The edges of the plate keep their temperatures.
__global__ void spread(const float *before, float *after) {
  const int cell = (blockIdx.x + 1) * kWidth + threadIdx.x;
  if (threadIdx.x > 0 && threadIdx.x < kWidth - 1)
    after[cell] = mean(before + cell);
}

struct Half {
  float *before;
  float *after;
  cudaStream_t stream;
  cudaEvent_t sent;
};

Half makeHalf(int device, const float *rows) {
  Half half;
  CHECK(cudaSetDevice(device));
  CHECK(cudaStreamCreate(&half.stream));
  CHECK(cudaEventCreateWithFlags(&half.sent, cudaEventDisableTiming));
  for (float **grid : {&half.before, &half.after}) {
    CHECK(cudaMalloc(grid, (kRows + 2) * kRowBytes));
    CHECK(cudaMemcpy(*grid, rows, (kRows + 2) * kRowBytes, cudaMemcpyHostToDevice));
  }
  CHECK(cudaDeviceSynchronize());
  return half;
}

void step(Half (&halves)[2]) {
  for (int device : {0, 1}) {
    const Half &own = halves[device];
    const int seamRow = device == 0 ? kRows : 1;
    const int haloRow = device == 0 ? 0 : kRows + 1;
    CHECK(cudaSetDevice(device));
    spread<<<kRows, kWidth, 0, own.stream>>>(own.before, own.after);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyPeerAsync(halves[1 - device].after + haloRow * kWidth, 1 - device,
                              own.after + seamRow * kWidth, device, kRowBytes, own.stream));
    CHECK(cudaEventRecord(own.sent, own.stream));
  }
  for (int device : {0, 1}) {
    CHECK(cudaStreamWaitEvent(halves[device].stream, halves[1 - device].sent));
    std::swap(halves[device].before, halves[device].after);
  }
}

std::vector<float> solveOnHost(std::vector<float> plate) {
  for (int round = 0; round < kSteps; ++round) {
    const std::vector<float> before = plate;
    for (int row = 1; row <= 2 * kRows; ++row)
      for (int column = 1; column < kWidth - 1; ++column)
        plate[row * kWidth + column] = mean(&before[row * kWidth + column]);
  }
  return plate;
}

int main() {
  int devices = 0;
  CHECK(cudaGetDeviceCount(&devices));
  if (devices < 2) {
    std::fprintf(stderr, "this example needs two devices; set VORTEX_DEVICES=2\n");
    return EXIT_FAILURE;
  }

  std::vector<float> plate((2 * kRows + 2) * kWidth);
  for (size_t cell = 0; cell < plate.size(); ++cell)
    plate[cell] = cell * cell % 101;
  const std::vector<float> expected = solveOnHost(plate);

  Half halves[2] = {makeHalf(0, &plate[0]), makeHalf(1, &plate[kRows * kWidth])};
  for (int round = 0; round < kSteps; ++round)
    step(halves);
  for (int device : {0, 1}) {
    CHECK(cudaStreamSynchronize(halves[device].stream));
    CHECK(cudaMemcpy(&plate[(device * kRows + 1) * kWidth], halves[device].before + kWidth,
                     kRows * kRowBytes, cudaMemcpyDeviceToHost));
  }
  for (const Half &half : halves) {
    CHECK(cudaFree(half.before));
    CHECK(cudaFree(half.after));
    CHECK(cudaEventDestroy(half.sent));
    CHECK(cudaStreamDestroy(half.stream));
  }

  int wrong = 0;
  for (size_t cell = 0; cell < plate.size(); ++cell)
    wrong += plate[cell] != expected[cell];
  std::printf("halo exchange: %d of %zu cells wrong after %d steps\n", wrong, plate.size(), kSteps);
  return wrong != 0;
}
