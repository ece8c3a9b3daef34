// flags: -lmpfr
// The approximate maths functions against MPFR. In double they must meet CUDA's error bounds, and
// in float come within one place of the correctly rounded result, which is no more than CUDA allows
// any.
//
// The program checks itself. With a number of samples as its argument, the program prints the
// largest errors that it finds.
#include "Exact.h"
#include "Support.h"

#include <random>

#define MPFR(name, ...) Exact::of(mpfr_##name, __VA_ARGS__)

const Exact kSqrtPi = MPFR(sqrt, Exact::of(mpfr_const_pi));
const Exact kSqrtTwo = MPFR(sqrt, Exact(2));

Exact exactErfcx(const Exact &x) {
  if (x.rounded<double>() > 1e4)
    return (1.0 - 0.5 / (x * x) * (1.0 - 1.5 / (x * x))) / (x * kSqrtPi);
  return MPFR(exp, x * x) * MPFR(erfc, x);
}

/// Newton's method, from the result under test: a wrong one would move far.
Exact exactErfinv(const Exact &x, const Exact &complement, Exact y) {
  if (!(complement.rounded<double>() > 0 && (1.0 + x).rounded<double>() > 0))
    return MPFR(atanh, x.rounded<double>() == 1 && complement.rounded<double>() < 0 ? 2 : x);
  for (int step = 0; step < 2; ++step) {
    const Exact error = x.rounded<double>() < 0.5 ? x - MPFR(erf, y) : MPFR(erfc, y) - complement;
    y = y + error * MPFR(exp, y * y) * kSqrtPi / 2.0;
  }
  return y;
}

Exact exactErfcinv(const Exact &c, const Exact &guess) { return exactErfinv(1.0 - c, c, guess); }

Exact exactLgamma(const Exact &x) {
  int sign;
  return MPFR(lgamma, &sign, x);
}

Exact exactBesselI(int order, const Exact &x) {
  Exact term = order == 0 ? Exact(1) : x / 2.0;
  Exact sum = 0;
  for (double k = 1; k < 40 + fmin(fabs(x.rounded<double>()), 800); ++k) {
    sum = sum + term;
    term = term * x * x / (4 * k * (k + order));
  }
  return sum;
}

/// CUDA bounds only the absolute error from here on.
constexpr double kBesselOscillates = 8;

template <class T> __device__ T sineOfPair(T x) {
  T sine, cosine;
  sincos(x, &sine, &cosine);
  return cosine == cos(x) ? sine : NAN;
}

#define IN_TYPE(name, ...) (sizeof(T) == 4 ? name##f(__VA_ARGS__) : name(__VA_ARGS__))

// F(the call, the exact result, the bound for double, the interesting range of x). In the exact
// result, `got` is the result under test. CUDA gives jn and yn no bound in places, so theirs is
// ours.
#define FUNCTIONS(F)                                                                               \
  F(sin(x), MPFR(sin, x), 2, -10, 10)                                                              \
  F(cos(x), MPFR(cos, x), 2, -10, 10)                                                              \
  F(tan(x), MPFR(tan, x), 2, -10, 10)                                                              \
  F(sineOfPair(x), MPFR(sin, x), 2, -10, 10)                                                       \
  F(sinpi(x), MPFR(sinpi, x), 2, -3, 3)                                                            \
  F(cospi(x), MPFR(cospi, x), 2, -3, 3)                                                            \
  F(asin(x), MPFR(asin, x), 2, -1, 1)                                                              \
  F(acos(x), MPFR(acos, x), 2, -1, 1)                                                              \
  F(atan(x), MPFR(atan, x), 2, -4, 4)                                                              \
  F(atan2(x, y), MPFR(atan2, x, y), 2, -4, 4)                                                      \
  F(sinh(x), MPFR(sinh, x), 2, -712, 712)                                                          \
  F(cosh(x), MPFR(cosh, x), 1, -712, 712)                                                          \
  F(tanh(x), MPFR(tanh, x), 1, -3, 3)                                                              \
  F(asinh(x), MPFR(asinh, x), 3, -4, 4)                                                            \
  F(acosh(x), MPFR(acosh, x), 3, 1, 4)                                                             \
  F(atanh(x), MPFR(atanh, x), 2, -1, 1)                                                            \
  F(exp(x), MPFR(exp, x), 1, -750, 712)                                                            \
  F(exp2(x), MPFR(exp2, x), 1, -1080, 1030)                                                        \
  F(exp10(x), MPFR(exp10, x), 1, -330, 310)                                                        \
  F(expm1(x), MPFR(expm1, x), 1, -40, 712)                                                         \
  F(log(x), MPFR(log, x), 1, 0, 3)                                                                 \
  F(log2(x), MPFR(log2, x), 1, 0, 3)                                                               \
  F(log10(x), MPFR(log10, x), 1, 0, 3)                                                             \
  F(log1p(x), MPFR(log1p, x), 1, -1, 3)                                                            \
  F(pow(x, y), MPFR(pow, x, y), 2, 0, 150)                                                         \
  F(pow(x, -7), MPFR(pow_si, x, -7), 2, -4, 4)                                                     \
  F(cbrt(x), MPFR(cbrt, x), 1, -9, 9)                                                              \
  F(IN_TYPE(hypot, x, y), MPFR(hypot, x, y), 2, -4, 4)                                             \
  F(IN_TYPE(rhypot, x, y), 1.0 / MPFR(hypot, x, y), 1, -4, 4)                                      \
  F(IN_TYPE(norm3d, x, y, x), MPFR(hypot, x, MPFR(hypot, x, y)), 2, -4, 4)                         \
  F(IN_TYPE(rnorm4d, x, y, y, x), 1.0 / (kSqrtTwo * MPFR(hypot, x, y)), 1, -4, 4)                  \
  F(erf(x), MPFR(erf, x), 2, -5, 5)                                                                \
  F(erfc(x), MPFR(erfc, x), 5, -5, 28)                                                             \
  F(tgamma(x), MPFR(gamma, x), 10, -190, 175)                                                      \
  F(lgamma(x), exactLgamma(x), 4, -40, 40)                                                         \
  F(j0(x), MPFR(j0, x), 7, -40, 40)                                                                \
  F(j1(x), MPFR(j1, x), 7, -40, 40)                                                                \
  F(jn(9, x), MPFR(jn, 9, x), 9, -40, 40)                                                          \
  F(y0(x), MPFR(y0, x), 7, 0, 40)                                                                  \
  F(y1(x), MPFR(y1, x), 7, 0, 40)                                                                  \
  F(yn(9, x), MPFR(yn, 9, x), 9, 0, 40)                                                            \
  F(cyl_bessel_i0(x), exactBesselI(0, x), 6, -60, 60)                                              \
  F(cyl_bessel_i1(x), exactBesselI(1, x), 6, -60, 716)                                             \
  ALSO_ON_HOST(F)

#define ALSO_ON_HOST(F)                                                                            \
  F(rsqrt(x), MPFR(rec_sqrt, x), 1, 0, 9)                                                          \
  F(rcbrt(x), 1.0 / MPFR(cbrt, x), 1, -9, 9)                                                       \
  F(sinpi(-x), MPFR(sinpi, 0.0 - x), 2, -99, 99)                                                   \
  F(cospi(-x), MPFR(cospi, x), 2, -99, 99)                                                         \
  F(erfcx(x), exactErfcx(x), 4, -27, 27)                                                           \
  F(erfinv(x), exactErfinv(x, 1.0 - x, got), 5, -1, 1)                                             \
  F(erfcinv(x), exactErfcinv(x, got), 6, 0, 2)                                                     \
  F(normcdf(x), MPFR(erfc, (0.0 - x) / kSqrtTwo) / 2.0, 5, -39, 9)                                 \
  F(normcdfinv(x), 0.0 - kSqrtTwo * exactErfcinv(2.0 * x, (0.0 - got) / kSqrtTwo), 8, 0, 1)

struct Function {
  const char *call;
  Exact (*exact)(const Exact &x, const Exact &y, const Exact &got);
  double bound, low, high;
};

#define DESCRIBE(call, exact, ...)                                                                 \
  {#call, [](const Exact &x, const Exact &y, const Exact &got) { return exact; }, __VA_ARGS__},
const Function kFunctions[] = {FUNCTIONS(DESCRIBE)};
const Function kHostFunctions[] = {ALSO_ON_HOST(DESCRIBE)};

template <class T> struct Sample {
  T x, y, result;
};

#define EVALUATE(call, ...)                                                                        \
  if (function-- == 0)                                                                             \
    return call;

template <class T> __device__ T onDevice(int function, T x, T y) {
  FUNCTIONS(EVALUATE)
  return NAN;
}

template <class T> T onHost(int function, T x) {
  ALSO_ON_HOST(EVALUATE)
  return NAN;
}

template <class T> __global__ void evaluate(int function, Sample<T> *samples) {
  Sample<T> &sample = samples[blockIdx.x * blockDim.x + threadIdx.x];
  sample.result = onDevice(function, sample.x, sample.y);
}

/// From the interesting range, from ever smaller parts of it, from beside 1, or from anywhere.
template <class T> T draw(const Function &function, std::mt19937_64 &random) {
  const double inRange = function.low + (function.high - function.low) * std::ldexp(random(), -64);
  const uint64_t bits = random();
  T anything;
  memcpy(&anything, &bits, sizeof anything);
  const T choices[] = {T(inRange), T(inRange), T(std::ldexp(inRange, -int(bits % 12))),
                       T(1 - std::ldexp(inRange, -int(bits % 60))), anything};
  return choices[random() % std::size(choices)];
}

/// The error that counts. Beside the zeros of lgamma and of the Bessel functions, CUDA bounds the
/// absolute error or none; there it is taken in places of 1.
template <class T> double errorOf(const Function &function, const Sample<T> &sample) {
  const Exact exact = function.exact(sample.x, sample.y, sample.result);
  const bool isBessel = function.call[0] == 'j' || function.call[0] == 'y';
  const bool isAbsolute =
      isBessel ? fabs(sample.x) >= kBesselOscillates
               : !strcmp(function.call, "lgamma(x)") && sample.x < -2.2637 && sample.x > -23.0001;
  if (isAbsolute && fabs(exact.rounded<double>()) < 1)
    return fabs((exact - sample.result).template rounded<double>()) /
           std::numeric_limits<T>::epsilon();
  return ulpsFrom(sample.result, exact);
}

template <class T>
double largestError(const Function &function, int index, bool isOnHost, int warps) {
  std::mt19937_64 random(index);
  std::vector<Sample<T>> samples(32 * warps);
  for (Sample<T> &sample : samples) {
    sample = {draw<T>(function, random), draw<T>(function, random), 0};
    if (isOnHost)
      sample.result = onHost(index, sample.x);
  }
  if (!isOnHost) {
    DeviceArray<Sample<T>> onDevice(samples);
    evaluate<<<warps, 32>>>(index, onDevice.data());
    samples = onDevice.fetch();
  }

  // CUDA counts from the correctly rounded result, which is up to half a place from the exact one.
  const double limit = (sizeof(T) == 4 ? 1 : function.bound) + 0.5;
  double largest = 0;
  for (const Sample<T> &sample : samples) {
    const double error = errorOf(function, sample);
    if (!(error <= limit) && error > largest)
      printf("%s in %zu bytes is off by %g at %a, %a: %a\n", function.call, sizeof(T), error,
             sample.x, sample.y, sample.result);
    largest = fmax(largest, error);
  }
  return largest;
}

template <size_t kCount>
void test(const Function (&functions)[kCount], bool isOnHost, int warps, bool printErrors) {
  for (const Function &function : functions) {
    const double single = largestError<float>(function, &function - functions, isOnHost, warps);
    const double twice = largestError<double>(function, &function - functions, isOnHost, warps);
    if (printErrors)
      printf("%-30s float %5.2f double %5.2f of %g\n", function.call, single, twice,
             function.bound);
  }
  printf("checked %zu functions on the %s\n", kCount, isOnHost ? "host" : "device");
}

int main(int argc, char **argv) {
  const int warps = (argc > 1 ? atoi(argv[1]) : 1024) / 32;
  test(kFunctions, false, warps, argc > 1);
  test(kHostFunctions, true, warps, argc > 1);
}
