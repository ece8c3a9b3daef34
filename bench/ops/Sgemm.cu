// sgemm COUNTER SIDE: multiplies two square matrices with cuBLAS and with the naive kernel, checks
// that they agree, and prints a Markdown row of what each cost. COUNTER is instructions, cycles or
// seconds.
#include "../PlainSgemm.cuh"
#include "../simx/Timing.cuh"

#include <cublas_v2.h>
#include <vortex2.h>

#include <string>

double readingOf(const std::string &counter) {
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

int main(int, char **argv) {
  const std::string counter = argv[1];
  const int n = std::stoi(argv[2]);
  float *a, *b, *naive, *c;
  for (float **array : {&a, &b, &naive, &c})
    require(cudaMallocManaged(array, n * n * sizeof(float)), "cudaMallocManaged");
  // Small integers, so that every sum is exact.
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 13 - 6;
    b[i] = i % 7 - 3;
  }
  cublasHandle_t handle;
  require(cublasCreate(&handle), "cublasCreate");

  const auto costOf = [&](auto work) {
    double least = INFINITY;
    for (int tries = counter == "seconds" ? 5 : 1; tries > 0; --tries) {
      const double before = readingOf(counter);
      work();
      require(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
      least = std::min(least, readingOf(counter) - before);
    }
    return least;
  };
  const double ofNaive = costOf(
      [&] { naiveSgemm<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, naive, n); });
  const double ofCublas = costOf([&] {
    const float one = 1, zero = 0;
    // Row-major matrices are their own transposes, so the factors change places.
    require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n),
            "cublasSgemm");
  });
  require(!std::equal(c, c + n * n, naive), "the comparison");

  const int decimals = counter == "seconds" ? 2 : 0;
  std::printf("%d | %.*f | %.*f | %.2f |\n", n, decimals, ofCublas, decimals, ofNaive,
              ofCublas / ofNaive);
}
