// The floating-point functions and intrinsics whose every bit is defined.
#include "FloatEdges.h"

template <class T> __device__ void exactFunctions(Digest &digest, T a, T b, T c) {
  const int n = (int(digest.random(3) % 4400) - 2200) >> digest.random(4) % 8;
  int integer;
  T whole;
  DIGEST(floor(a)), DIGEST(ceil(a)), DIGEST(trunc(a)), DIGEST(rint(a)), DIGEST(nearbyint(a)),
      DIGEST(round(a));
  DIGEST(llrint(a)), DIGEST(lrint(a)), DIGEST(llround(a)), DIGEST(lround(a));
  DIGEST(fabs(a)), DIGEST(copysign(a, isnan(b) ? a : b)), DIGEST(fmin(a, b)), DIGEST(fmax(a, b)),
      DIGEST(fdim(a, b));
  DIGEST(sqrt(a)), DIGEST(fma(a, b, c)), DIGEST(nextafter(a, b));
  DIGEST(fmod(a, b)), DIGEST(remainder(a, b)), DIGEST(remquo(a, b, &integer));
  DIGEST(isnan(remainder(a, b)) ? 0 : integer % 8);
  DIGEST(ldexp(a, n)), DIGEST(scalbn(a, n)), DIGEST(scalbln(a, long(n) << 30)), DIGEST(logb(a)),
      DIGEST(ilogb(a));
  DIGEST(frexp(a, &integer)), DIGEST(integer), DIGEST(modf(a, &whole)), DIGEST(whole);
  DIGEST(bool(isnan(a))), DIGEST(bool(isinf(a))), DIGEST(bool(isfinite(a))),
      DIGEST(!isnan(a) && signbit(a));
}

#define OPERANDS(T)                                                                                \
  Digest digest(rows);                                                                             \
  const T a = floatOperand<T>(digest, 0), b = floatOperand<T>(digest, 1),                          \
          c = floatOperand<T>(digest, 2);                                                          \
  const long long n = (long long)digest.random(5) >> digest.random(6) % 64;                        \
  exactFunctions(digest, a, b, c)

__global__ void singles(DigestRow *rows) {
  OPERANDS(float);
  DIGEST_MODES(__fadd, a, b), DIGEST_MODES(__fsub, a, b), DIGEST_MODES(__fmul, a, b),
      DIGEST_MODES(__fdiv, a, b);
  DIGEST_MODES(__frcp, a), DIGEST_MODES(__fsqrt, a), DIGEST_MODES(__fmaf, a, b, c),
      DIGEST_MODES(__fmaf_ieee, a, b, c);
  DIGEST_MODES(__float2int, a), DIGEST_MODES(__float2uint, a), DIGEST_MODES(__float2ll, a),
      DIGEST_MODES(__float2ull, a);
  DIGEST_MODES(__int2float, n), DIGEST_MODES(__uint2float, n), DIGEST_MODES(__ll2float, n),
      DIGEST_MODES(__ull2float, n);
  DIGEST(__frsqrt_rn(a)), DIGEST(__saturatef(a)), DIGEST(__fadd_rn(__fmul_rn(a, b), c));
}

__global__ void doubles(DigestRow *rows) {
  OPERANDS(double);
  DIGEST_MODES(__dadd, a, b), DIGEST_MODES(__dsub, a, b), DIGEST_MODES(__dmul, a, b),
      DIGEST_MODES(__ddiv, a, b);
  DIGEST_MODES(__drcp, a), DIGEST_MODES(__dsqrt, a), DIGEST_MODES(__fma, a, b, c),
      DIGEST_MODES(__double2float, a);
  DIGEST_MODES(__double2int, a), DIGEST_MODES(__double2uint, a), DIGEST_MODES(__double2ll, a),
      DIGEST_MODES(__double2ull, a);
  DIGEST_MODES(__ll2double, n), DIGEST_MODES(__ull2double, n);
  DIGEST(__int2double_rn(n)), DIGEST(__uint2double_rn(n));
  DIGEST(__hiloint2double(__double2loint(a), __double2hiint(b)));
}

int main(int argc, char **) {
  printDigest("float", runDigest(singles), argc > 1);
  printDigest("double", runDigest(doubles), argc > 1);
}
