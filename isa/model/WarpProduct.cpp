// It multiplies and adds with the host's floats, since SoftFloat would take an hour for a test of a
// million tiles.
#include "isa/model/WarpProduct.h"

#include "isa/model/FloatEnvironment.h"
#include "isa/model/Semantics.h"

#include <cmath>

namespace vx::model {
namespace {

using namespace isa::tile;
using FloatRegisters = std::array<Lanes<uint64_t>, isa::kRegisterCount>;

constexpr unsigned kSide = 16;
constexpr unsigned kMostPerWord = 8;

/// By A's row or B's column, by word, and by element. A number is a float or a uint32_t.
template <class Number>
using Factors = std::array<std::array<std::array<Number, kMostPerWord>, kSide>, kSide>;

/// The element in the lowest bits.
template <class Number> Number elementOf(FactorFormat format, uint32_t bits) {
  if constexpr (std::is_same_v<Number, float>) {
    SoftFloat unit{kSingle, isa::RoundingMode::NearestEven};
    const uint64_t element = bits & (2 * format.floats.signBit() - 1);
    return std::bit_cast<float>(static_cast<uint32_t>(unit.fromFloat(format.floats, element)));
  } else {
    const unsigned spare = 32 - format.bits;
    return format.isSigned ? static_cast<int32_t>(bits << spare) >> spare : bits << spare >> spare;
  }
}

template <class Number>
Factors<Number> unpack(FactorFormat format, const FloatRegisters &f, const Registers &operand) {
  Factors<Number> factors;
  for (unsigned line = 0; line < kSide; ++line)
    for (unsigned word = 0; word < kSide; ++word) {
      const uint32_t bits = f[operand[line / 8][word / 4]][4 * (line % 8) + word % 4];
      for (unsigned k = 0; k < format.perWord(); ++k)
        factors[line][word][k] = elementOf<Number>(format, bits >> (k * format.bits));
    }
  return factors;
}

template <class Number> void multiply(FactorFormat format, FloatRegisters &f) {
  const Factors<Number> a = unpack<Number>(format, f, kA);
  const Factors<Number> b = unpack<Number>(format, f, kB);
  for (unsigned row = 0; row < kSide; ++row)
    for (unsigned column = 0; column < kSide; ++column) {
      uint64_t &held = f[kC[row / 8][column / 4]][4 * (row % 8) + column % 4];
      auto sum = std::bit_cast<Number>(static_cast<uint32_t>(held));
      for (unsigned step = 0; step < kSteps; ++step) {
        Number ofStep = 0;
        for (unsigned word = 4 * step; word < 4 * step + 4; ++word) {
          Number ofWord = 0;
          for (unsigned k = 0; k < format.perWord(); ++k)
            ofWord += a[row][word][k] * b[column][word][k];
          ofStep += ofWord;
        }
        sum += ofStep;
      }
      held = extend(Type::F32,
                    std::isnan(sum) ? kSingle.canonicalNan() : std::bit_cast<uint32_t>(sum));
    }
}

} // namespace

void warpProduct(Operation operation, FloatRegisters &f) {
  const FactorFormat format = factorFormatOf(operation.action);
  if (!format.isFloat())
    return multiply<uint32_t>(format, f);
  const DefaultFloatEnvironment environment;
  multiply<float>(format, f);
}

} // namespace vx::model
