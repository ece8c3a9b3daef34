// Elementary functions of a float. They have no branches and call no library, so a loop that uses
// them vectorises. Needs floats.h.

#define VX_LN2 0.693147180559945309417
#define VX_LOG2_E 1.44269504088896340736
#define VX_LOG10_E 0.434294481903251827651
#define VX_LOG10_2 0.301029995663981195214

// The part of a constant that a float cannot hold.
#define VX_REST(constant) ((float)((constant) - (float)(constant)))

VX_INLINE float vx_horner(float x, const float *coefficients, int count) {
  float sum = coefficients[count - 1];
#pragma clang loop unroll(full)
  for (int i = count - 2; i >= 0; --i)
    sum = __builtin_fmaf(sum, x, coefficients[i]);
  return sum;
}

// The constant term comes first.
#define VX_POLYNOMIAL(x, ...)                                                                      \
  vx_horner(x, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

// Lets NaN through.
VX_INLINE float vx_clamp(float x, float low, float high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

// An exponential as 2^exponent * (1 + fraction).
typedef struct {
  int32_t exponent;
  float fraction;
} vx_exponential;

// Adding this to a small number leaves the nearest integer in the sum's low bits.
#define VX_ROUNDER 0x1.8p23f

// 2^n * e^r, given n + VX_ROUNDER and |r| <= ln(2) / 2. The series is Taylor's.
VX_INLINE vx_exponential vx_exponential_of(float biased_n, float r) {
  float series = VX_POLYNOMIAL(r, 1 / 2.f, 1 / 6.f, 1 / 24.f, 1 / 120.f, 1 / 720.f, 1 / 5040.f);
  int32_t exponent = vx_f32_bits(biased_n) - vx_f32_bits(VX_ROUNDER);
  return (vx_exponential){exponent, __builtin_fmaf(r * r, series, r)};
}

VX_INLINE vx_exponential vx_natural_exponential(float x) {
  float biased_n = __builtin_fmaf(x, (float)VX_LOG2_E, VX_ROUNDER);
  float n = biased_n - VX_ROUNDER;
  float r = __builtin_fmaf(n, -VX_REST(VX_LN2), __builtin_fmaf(n, (float)-VX_LN2, x));
  return vx_exponential_of(biased_n, r);
}

// Scaling in two steps reaches both the subnormal numbers and infinity.
VX_INLINE float vx_value_of(vx_exponential e) {
  float half_way = vx_power_of_two(e.exponent >> 1);
  float scaled = __builtin_fmaf(e.fraction, half_way, half_way);
  return scaled * vx_power_of_two(e.exponent - (e.exponent >> 1));
}

VX_INLINE float vx_expf(float x) {
  return vx_value_of(vx_natural_exponential(vx_clamp(x, -105, 89)));
}

VX_INLINE float vx_exp2f(float x) {
  x = vx_clamp(x, -151, 129);
  float biased_n = x + VX_ROUNDER;
  return vx_value_of(vx_exponential_of(biased_n, (x - (biased_n - VX_ROUNDER)) * (float)VX_LN2));
}

VX_INLINE float vx_expm1f(float x) {
  vx_exponential e = vx_natural_exponential(vx_clamp(x, -20, 89));
  // Half of the result is computed first, because 2^128 is no float.
  float half = vx_power_of_two(e.exponent - 1);
  return __builtin_fabsf(x) < 0x1p-25f ? x : 2 * __builtin_fmaf(e.fraction, half, half - 0.5f);
}

VX_INLINE float vx_tanhf(float x) {
  float grown = vx_expm1f(2 * vx_clamp(__builtin_fabsf(x), 0, 10));
  return __builtin_copysignf(grown / (grown + 2), x);
}

// ln(x) * per_unit. With x as 2^n * m and m near 1, that is n * per_doubling + ln(m) * per_unit.
VX_INLINE float vx_logarithm(float x, double per_doubling, double per_unit) {
  bool is_subnormal = x < 0x1p-126f;
  uint32_t bits = vx_f32_bits(is_subnormal ? x * 0x1p23f : x);
  int32_t doublings = (int32_t)(bits - vx_f32_bits(0.70710678f)) >> 23;
  float n = is_subnormal ? doublings - 23 : doublings;
  float f = vx_f32_of(bits - ((uint32_t)doublings << 23)) - 1;

  // ln(1 + f) is 2 atanh(s), whose first term, 2s, equals f - s * f.
  float s = f / (2 + f);
  float series = s * s * VX_POLYNOMIAL(s * s, 2 / 3.f, 2 / 5.f, 2 / 7.f, 2 / 9.f);
  float natural = __builtin_fmaf(s, series - f, f);
  float small = __builtin_fmaf(natural, (float)per_unit, n * VX_REST(per_doubling));
  float result = __builtin_fmaf(n, (float)per_doubling, small);

  result = x < __builtin_inff() ? result : x;
  result = x < 0 ? __builtin_nanf("") : result;
  return x == 0 ? -__builtin_inff() : result;
}

VX_INLINE float vx_logf(float x) { return vx_logarithm(x, VX_LN2, 1); }
VX_INLINE float vx_log2f(float x) { return vx_logarithm(x, 1, VX_LOG2_E); }
VX_INLINE float vx_log10f(float x) { return vx_logarithm(x, VX_LOG10_2, VX_LOG10_E); }

VX_INLINE float vx_log1pf(float x) {
  float sum = 1 + x;
  float lost = (x - (sum - 1)) / sum;
  float result = vx_logf(sum) + (lost == lost ? lost : 0);
  return x == 0 ? x : result;
}

// The part of x / 2pi after the point, in units of 2^-64, for x >= 1/2.
//
// x is an integer of 24 bits times 2^e. The bits of 1 / 2pi above the e-th place add whole turns,
// and those more than 128 places lower add nothing, so one window on them serves for any x.
VX_INLINE uint64_t vx_turns(float x) {
  static const uint64_t inverse_of_two_pi[] = {0, 0x28be60db9391054a, 0x7f09d5f47d4d3770,
                                               0x36d8a5664f10e410, 0x7f9458eaf7aef158};
  uint64_t integer = (vx_f32_bits(x) & 0x7fffff) | 0x800000;
  uint32_t place = (vx_f32_bits(x) >> 23) - 150 + 64;
  const uint64_t *words = inverse_of_two_pi + place / 64;
  uint64_t shift = place % 64;
  uint64_t high = words[0] << shift | words[1] >> 1 >> (63 - shift);
  uint64_t low = words[1] << shift | words[2] >> 1 >> (63 - shift);
  return integer * high + (integer * (low >> 32) >> 32);
}

// sin(x + quarters * pi / 2), for x >= 0.
VX_INLINE float vx_sine(float x, uint32_t quarters) {
  bool is_small = x < 0.75f;
  uint64_t turns = vx_turns(is_small ? 1 : x);
  double beyond_quarter = (double)(int64_t)(turns << 2) * (0x1p-65 * 3.14159265358979323846);
  float r = is_small ? x : (float)beyond_quarter;
  quarters += is_small ? 0 : (uint32_t)((turns + (UINT64_C(1) << 61)) >> 62);

  float r2 = r * r;
  float odd = VX_POLYNOMIAL(r2, -1 / 6.f, 1 / 120.f, -1 / 5040.f, 1 / 362880.f);
  float sine = __builtin_fmaf(r * r2, odd, r);
  float cosine = VX_POLYNOMIAL(r2, 1, -1 / 2.f, 1 / 24.f, -1 / 720.f, 1 / 40320.f, -1 / 3628800.f);
  float result = vx_f32_of(vx_f32_bits(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 30);
  return x < __builtin_inff() ? result : __builtin_nanf("");
}

VX_INLINE float vx_sinf(float x) {
  return vx_f32_of(vx_f32_bits(vx_sine(__builtin_fabsf(x), 0)) ^ (vx_f32_bits(x) & 0x80000000));
}

VX_INLINE float vx_cosf(float x) { return vx_sine(__builtin_fabsf(x), 1); }

// The polynomials interpolate erf(x) / x - 1 below 1, and ln(erfc(x)) from 1 to 4, at Chebyshev's
// points.
VX_INLINE float vx_erff(float x) {
  float size = vx_clamp(__builtin_fabsf(x), 0, 4);
  float near = VX_POLYNOMIAL(size * size, 0.128379166f, -0.37612626f, 0.112835944f, -0.0268542115f,
                             0.00518908724f, -0.00080168643f, 7.87587487e-05f);
  float far = VX_POLYNOMIAL(size - 1, -1.84960556f, -2.63896799f, -0.843100846f, -0.0415904559f,
                            0.0101048602f, -0.00208173203f, 0.000336385943f, -3.84546474e-05f,
                            2.63924403e-06f, -7.58268754e-08f);
  float tail = vx_value_of(vx_natural_exponential(far));
  return __builtin_copysignf(size < 1 ? __builtin_fmaf(size, near, size) : 1 - tail, x);
}
