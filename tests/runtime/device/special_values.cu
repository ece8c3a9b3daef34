// What the approximate maths functions give at zeros, infinities, poles and the ends of their
// domains. Results are reduced to a sign and a kind; math_accuracy.cu checks their digits.
#include "FloatEdges.h"

template <class T> __device__ __noinline__ char kind(T x) {
  if (isnan(x))
    return 'n';
  const char letter = x == 0 ? 'z' : isinf(x) ? 'i' : 'f';
  return signbit(x) ? letter - 'a' + 'A' : letter;
}

#define KIND(...) digest.add(#__VA_ARGS__, kind(__VA_ARGS__))

template <class T> __global__ void evaluate(DigestRow *rows) {
  Digest digest(rows);
  const T edges[32] = {0,     -0.0,     1,         -1,     0.5,     -0.5,     1.5,       -1.5,
                       2,     -2,       2.5,       -2.5,   3,       -3,       4,         -4,
                       0.25,  -0.75,    9,         -9,     1000,    -1000,    -1000.5,   1001,
                       -1001, T(1e-10), T(-1e-10), 0x1p70, -0x1p70, INFINITY, -INFINITY, NAN};
  const T a = digest.operand<T>(0, edges, 1), b = digest.operand<T>(1, edges, 1);
  const int n = int(digest.random(2) % 7) - 2;
  KIND(sin(a)), KIND(cos(a)), KIND(tan(a)), KIND(asin(a)), KIND(acos(a)), KIND(atan(a)),
      KIND(atan2(a, b));
  KIND(sinh(a)), KIND(cosh(a)), KIND(tanh(a)), KIND(asinh(a)), KIND(acosh(a)), KIND(atanh(a));
  KIND(sinpi(a)), KIND(cospi(a)), KIND(exp(a)), KIND(exp2(a)), KIND(exp10(a)), KIND(expm1(a));
  KIND(log(a)), KIND(log2(a)), KIND(log10(a)), KIND(log1p(a)), KIND(pow(a, b)),
      KIND(T(pow(T(float(a) * 0x1p-8F), n % 2)));
  KIND(cbrt(a)), KIND(rcbrt(a)), KIND(rsqrt(a)), KIND(hypot(a, b));
  KIND(erf(a)), KIND(erfc(a)), KIND(erfcx(a)), KIND(erfinv(a)), KIND(erfcinv(a)), KIND(normcdf(a)),
      KIND(normcdfinv(a));
  KIND(tgamma(a)), KIND(lgamma(a)), KIND(cyl_bessel_i0(a)), KIND(cyl_bessel_i1(a));
  // The phase at a huge argument is beyond CUDA's error bound.
  const T x = fabs(a) == T(0x1p70) ? 1 : a;
  // NVIDIA's jn and yn depart from their own manual at zero.
  const T inner = x == 0 || isinf(x) ? 1 : x;
  KIND(j0(x)), KIND(j1(x)), KIND(jn(n, inner)), KIND(y0(x)), KIND(y1(x)), KIND(yn(n, inner));
  if constexpr (sizeof(T) == 4) {
    KIND(rhypotf(a, b)), KIND(norm3df(a, b, 0)), KIND(rnorm4df(a, 0, b, 0));
    KIND(__expf(a)), KIND(__logf(a)), KIND(__powf(a, b)), KIND(__fdividef(a, b)),
        KIND(__fdividef(a, 2e38F + b));
  } else {
    KIND(rhypot(a, b)), KIND(norm3d(a, b, 0)), KIND(rnorm4d(a, 0, b, 0));
  }
}

int main(int argc, char **) {
  printDigest("float", runDigest(evaluate<float>), argc > 1);
  printDigest("double", runDigest(evaluate<double>), argc > 1);
}
