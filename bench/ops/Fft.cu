// Transforms batches of complex floats with cuFFT and with FFTW, checks that they agree, and prints
// a Markdown row of the CPU time that each took for one signal.
#include "../simx/Timing.cuh"

#include <cufft.h>
#include <fftw3.h>

#include <random>

constexpr int kElements = 1 << 22;
constexpr int kTries = 10;

template <class Work> double bestSecondsOf(Work work) {
  Time best;
  for (int tries = 0; tries < kTries; ++tries)
    best.keepBest(timeOf(work));
  return best.cpu;
}

int main(int, char **argv) {
  const int n = std::atoi(argv[1]);
  const int batch = kElements / n;
  cufftComplex *in, *out, *expected;
  for (cufftComplex **array : {&in, &out, &expected})
    require(cudaMallocManaged(array, kElements * sizeof *in), "cudaMallocManaged");

  cufftHandle plan;
  require(cufftPlan1d(&plan, n, CUFFT_C2C, batch), "cufftPlan1d");
  const fftwf_plan peer = fftwf_plan_many_dft(
      1, &n, batch, reinterpret_cast<fftwf_complex *>(in), nullptr, 1, n,
      reinterpret_cast<fftwf_complex *>(expected), nullptr, 1, n, FFTW_FORWARD, FFTW_MEASURE);
  std::mt19937 random;
  std::uniform_real_distribution<float> part(-1, 1);
  std::generate_n(in, kElements, [&] { return cufftComplex{part(random), part(random)}; });

  const double ours = bestSecondsOf([&] {
    require(cufftExecC2C(plan, in, out, CUFFT_FORWARD), "cufftExecC2C");
    require(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  });
  const double theirs = bestSecondsOf([&] { fftwf_execute(peer); });
  const auto agree = [](cufftComplex a, cufftComplex b) { return cuCabsf(cuCsubf(a, b)) < 1e-3F; };
  require(!std::equal(out, out + n * batch, expected, agree), "the comparison");
  std::printf("| %d | %d | %.1f | %.1f | %.2f |\n", n, batch, 1e6 * ours / batch,
              1e6 * theirs / batch, theirs / ours);
}
