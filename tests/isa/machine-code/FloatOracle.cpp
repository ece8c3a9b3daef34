#include "tests/isa/machine-code/FloatOracle.h"

#include "isa/model/Semantics.h"
#include "tests/isa/machine-code/RandomStream.h"

#include <mpfr.h>

namespace vx::test {
namespace {

using namespace model;
using isa::RoundingMode;
using Result = FloatResult;

/// Holds any sum of a double and a product of two exactly. Rounding a quotient or a root to this
/// many bits first cannot change its later rounding to 53.
constexpr mpfr_prec_t kExactPrecision = 4400;

struct Real {
  explicit Real(mpfr_prec_t precision = kExactPrecision) { mpfr_init2(value, precision); }
  Real(const Real &) = delete;
  Real &operator=(const Real &) = delete;
  ~Real() { mpfr_clear(value); }

  mpfr_t value;
};

/// Returns whether it is a signaling NaN, of which MPFR knows nothing.
bool decodeInto(mpfr_ptr real, Type type, uint64_t bits) {
  if (!isFloat(type)) {
    if (isUnsigned(type))
      mpfr_set_ui(real, extend(type, bits), MPFR_RNDN);
    else
      mpfr_set_si(real, static_cast<int64_t>(extend(type, bits)), MPFR_RNDN);
    return false;
  }
  const FloatFormat format = formatOf(type);
  const uint64_t fraction = bits & lowBits(format.fractionBits);
  const auto field = static_cast<int>((bits >> format.fractionBits) & lowBits(format.exponentBits));
  const int scale = std::max(field, 1) - format.bias() - static_cast<int>(format.fractionBits);
  if (field <= 2 * format.bias())
    mpfr_set_ui_2exp(real, fraction + (field != 0 ? 2 * format.quietBit() : 0), scale, MPFR_RNDN);
  else if (fraction == 0)
    mpfr_set_inf(real, 1);
  else
    mpfr_set_nan(real);
  mpfr_setsign(real, real, (bits & format.signBit()) != 0, MPFR_RNDN);
  return mpfr_nan_p(real) && (bits & format.quietBit()) == 0;
}

/// To a multiple of 2^exponent. Returns whether that changed it.
bool roundInPlace(mpfr_ptr real, long exponent, RoundingMode mode) {
  constexpr mpfr_rnd_t kModes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
  mpfr_mul_2si(real, real, -exponent, MPFR_RNDN);
  const int direction = mode == RoundingMode::NearestAway
                            ? mpfr_round(real, real)
                            : mpfr_rint(real, real, kModes[static_cast<size_t>(mode)]);
  mpfr_mul_2si(real, real, exponent, MPFR_RNDN);
  return direction != 0;
}

Result toFloat(mpfr_ptr exact, FloatFormat format, RoundingMode mode) {
  const bool negative = mpfr_signbit(exact);
  const uint64_t sign = negative ? format.signBit() : 0;
  if (mpfr_nan_p(exact))
    return {format.canonicalNan(), 0};
  if (!mpfr_regular_p(exact))
    return {sign | (mpfr_inf_p(exact) ? format.infinity() : 0), 0};

  const long precision = format.fractionBits + 1;
  const long smallestNormal = 2 - format.bias(); // As MPFR counts exponents.
  Real unbounded;
  mpfr_set(unbounded.value, exact, MPFR_RNDN);
  roundInPlace(unbounded.value, mpfr_get_exp(exact) - precision, mode);
  if (mpfr_get_exp(unbounded.value) > format.bias() + 1) {
    const bool staysFinite = mode == RoundingMode::TowardZero ||
                             mode == (negative ? RoundingMode::Up : RoundingMode::Down);
    return {sign | (format.infinity() - (staysFinite ? 1 : 0)), kOverflow | kInexact};
  }

  const long exponent = std::max(mpfr_get_exp(exact), smallestNormal);
  unsigned flags = 0;
  if (roundInPlace(exact, exponent - precision, mode))
    flags = mpfr_get_exp(unbounded.value) < smallestNormal ? kInexact | kUnderflow : kInexact;
  mpfr_abs(exact, exact, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, precision - exponent, MPFR_RNDN);
  const uint64_t steps = exponent - smallestNormal;
  return {sign | ((steps << format.fractionBits) + mpfr_get_ui(exact, MPFR_RNDN)), flags};
}

Result toInteger(mpfr_ptr exact, Type type, RoundingMode mode) {
  const unsigned width = 8 * bytesOf(type);
  const uint64_t highest = lowBits(isUnsigned(type) ? width : width - 1);
  const int64_t lowest = isUnsigned(type) ? 0 : static_cast<int64_t>(~highest);
  const unsigned flags = roundInPlace(exact, 0, mode) ? kInexact : 0;
  if (mpfr_nan_p(exact) || mpfr_cmp_ui(exact, highest) > 0)
    return {highest, kInvalid};
  if (mpfr_cmp_si(exact, lowest) < 0)
    return {static_cast<uint64_t>(lowest), kInvalid};
  return {isUnsigned(type) ? mpfr_get_ui(exact, MPFR_RNDN) : mpfr_get_si(exact, MPFR_RNDN), flags};
}

class Oracle {
public:
  Result operator()(Operation operation, const std::array<uint64_t, 3> &bits, RoundingMode mode) {
    const unsigned count = operation.isUnary() ? 1 : (operation.isFusedMultiplyAdd() ? 3 : 2);
    bool signals = false;
    bool hasNan = false;
    for (unsigned i = 0; i < count; ++i) {
      signals |= decodeInto(operands[i].value, operation.source, bits[i]);
      hasNan |= mpfr_nan_p(operands[i].value);
    }
    mpfr_ptr a = operands[0].value;
    mpfr_ptr b = operands[1].value;
    if (operation.action == Action::Feq)
      return {mpfr_equal_p(a, b) ? 1U : 0U, signals ? kInvalid : 0U};
    if (operation.action == Action::Flt || operation.action == Action::Fle) {
      const int holds =
          operation.action == Action::Flt ? mpfr_less_p(a, b) : mpfr_lessequal_p(a, b);
      return {holds != 0 ? 1U : 0U, hasNan ? kInvalid : 0U};
    }

    // Even with a quiet NaN to add, RISC-V calls zero times infinity invalid.
    signals |= operation.isFusedMultiplyAdd() &&
               ((mpfr_zero_p(a) && mpfr_inf_p(b)) || (mpfr_inf_p(a) && mpfr_zero_p(b)));
    mpfr_clear_flags();
    compute(operation.action, mode == RoundingMode::Down ? MPFR_RNDD : MPFR_RNDN);
    const bool invalid = signals || (mpfr_nan_p(exact.value) && !hasNan);
    const unsigned flags = (invalid ? kInvalid : 0) | (mpfr_divby0_p() ? kDivideByZero : 0);
    const Result result = isFloat(operation.type)
                              ? toFloat(exact.value, formatOf(operation.type), mode)
                              : toInteger(exact.value, operation.type, mode);
    return {result.bits, result.flags | flags};
  }

private:
  /// The mode only decides the sign of a sum that is zero.
  void compute(Action action, mpfr_rnd_t mode) {
    mpfr_ptr a = operands[0].value;
    mpfr_ptr b = operands[1].value;
    mpfr_ptr c = operands[2].value;
    if (action == Action::Fnmsub || action == Action::Fnmadd)
      mpfr_neg(a, a, mode);
    // clang-format off
    switch (action) {
    case Action::Fadd:   mpfr_add(exact.value, a, b, mode); break;
    case Action::Fsub:   mpfr_sub(exact.value, a, b, mode); break;
    case Action::Fmul:   mpfr_mul(exact.value, a, b, mode); break;
    case Action::Fdiv:   mpfr_div(exact.value, a, b, mode); break;
    case Action::Fsqrt:  mpfr_sqrt(exact.value, a, mode); break;
    case Action::Fmadd:
    case Action::Fnmsub: mpfr_fma(exact.value, a, b, c, mode); break;
    case Action::Fmsub:
    case Action::Fnmadd: mpfr_fms(exact.value, a, b, c, mode); break;
    case Action::Fmin:   mpfr_min(exact.value, a, b, mode); break;
    case Action::Fmax:   mpfr_max(exact.value, a, b, mode); break;
    default:             mpfr_set(exact.value, a, mode);
    }
    // clang-format on
  }

  std::array<Real, 3> operands{Real(64), Real(64), Real(64)};
  Real exact;
};

} // namespace

FloatResult mpfrResult(Operation operation, const std::array<uint64_t, 3> &bits,
                       RoundingMode mode) {
  static Oracle oracle;
  const Result result = oracle(operation, bits, mode);
  return {extend(operation.type == Type::U32 ? Type::I32 : operation.type, result.bits),
          result.flags};
}

std::array<uint64_t, 3> chooseOperands(std::mt19937_64 &random, Operation operation) {
  const unsigned width = 8 * bytesOf(operation.source);
  std::array<uint64_t, 3> bits{};
  for (uint64_t &value : bits)
    value = awkwardValue(random, width);
  if (!isFloat(operation.source))
    bits[0] = static_cast<int64_t>(bits[0]) >> (random() % width);

  // Nearly equal terms cancel, which is where sums are hardest.
  const uint64_t nudge = (random() % 4) | (random() % 2) << (width - 1);
  if (operation.isFusedMultiplyAdd() && random() % 3 == 0) {
    const Result product =
        mpfrResult({Action::Fmul, operation.type}, bits, RoundingMode::NearestEven);
    bits[2] = (product.bits ^ nudge) & lowBits(width);
  } else if (random() % 8 == 0) {
    bits[1] = bits[0] ^ nudge;
  }
  return bits;
}

} // namespace vx::test
