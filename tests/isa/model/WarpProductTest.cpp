// Checks the warp product against its definition, worked out in SoftFloat, and on cases by hand.
#include "isa/model/WarpProduct.h"
#include "isa/model/Semantics.h"
#include "tests/isa/machine-code/RandomStream.h"

#include <gtest/gtest.h>

#include <cfenv>

namespace vx::model {
namespace {

using namespace isa::tile;
using FloatRegisters = std::array<Lanes<uint64_t>, isa::kRegisterCount>;
/// A's row or B's column, and the word; or C's row and column.
using Matrix = std::array<std::array<uint32_t, 16>, 16>;

Matrix multiply(isa::Opcode opcode, const Matrix &a, const Matrix &b, Matrix c) {
  FloatRegisters f{};
  const auto place = [&](const Registers &operand, unsigned i, unsigned j) -> uint64_t & {
    return f[operand[i / 8][j / 4]][4 * (i % 8) + j % 4];
  };
  for (unsigned i = 0; i < 16; ++i)
    for (unsigned j = 0; j < 16; ++j) {
      place(kA, i, j) = a[i][j];
      place(kB, i, j) = b[i][j];
      place(kC, i, j) = c[i][j];
    }
  warpProduct(operationOf(opcode), f);
  for (unsigned i = 0; i < 16; ++i)
    for (unsigned j = 0; j < 16; ++j) {
      c[i][j] = place(kC, i, j);
      EXPECT_EQ(place(kC, i, j), extend(Type::F32, c[i][j])) << "the result is not boxed";
    }
  return c;
}

uint32_t dot(isa::Opcode opcode, const Matrix::value_type &row, const Matrix::value_type &column,
             uint32_t c) {
  return multiply(opcode, {row}, {column}, {{{c}}})[0][0];
}

uint32_t softDot(FactorFormat format, const Matrix::value_type &row,
                 const Matrix::value_type &column, uint64_t sum) {
  SoftFloat unit{kSingle, isa::RoundingMode::NearestEven};
  const auto widen = [&](uint32_t bits) {
    return unit.fromFloat(format.floats, bits & (2 * format.floats.signBit() - 1));
  };
  for (unsigned first = 0; first < row.size(); first += 4) {
    uint64_t ofStep = 0;
    for (unsigned word = first; word < first + 4; ++word) {
      uint64_t ofWord = 0;
      for (unsigned shift = 0; shift < 32; shift += format.bits)
        ofWord = unit.add(ofWord,
                          unit.multiply(widen(row[word] >> shift), widen(column[word] >> shift)));
      ofStep = unit.add(ofStep, ofWord);
    }
    sum = unit.add(sum, ofStep);
  }
  return sum;
}

TEST(WarpProduct, AgreesWithSoftFloatWhateverTheHostsRounding) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  std::fesetround(FE_UPWARD);
  for (const isa::Opcode opcode : {isa::Opcode::MmaTf32, isa::Opcode::MmaF16, isa::Opcode::MmaBf16})
    for (const unsigned rarity : {1, 10, 100, 1000}) {
      const Action action = operationOf(opcode).action;
      Matrix a;
      Matrix b;
      Matrix c;
      for (unsigned i = 0; i < 16; ++i)
        for (unsigned j = 0; j < 16; ++j) {
          a[i][j] = test::factorWord(random, action, rarity);
          b[i][j] = test::factorWord(random, action, rarity);
          c[i][j] = test::awkwardValue(random, 32);
        }
      const Matrix d = multiply(opcode, a, b, c);
      for (unsigned i = 0; i < 16; ++i)
        for (unsigned j = 0; j < 16; ++j)
          EXPECT_EQ(d[i][j], softDot(factorFormatOf(action), a[i], b[j], c[i][j]));
    }
  std::fesetround(FE_TONEAREST);
}

TEST(WarpProduct, RoundsOnceForEachStep) {
  // With C at 2^24, a lone 1 is rounded away, and two in one step are not.
  constexpr uint32_t kOne = 0x3C00;
  constexpr uint32_t kLarge = 0x4B800000;
  const Matrix::value_type together{kOne, 0, 0, kOne};
  const Matrix::value_type apart{0, 0, 0, kOne, kOne};
  EXPECT_EQ(dot(isa::Opcode::MmaF16, together, together, kLarge), kLarge + 1);
  EXPECT_EQ(dot(isa::Opcode::MmaF16, apart, apart, kLarge), kLarge);
}

TEST(WarpProduct, SpecialValues) {
  EXPECT_EQ(dot(isa::Opcode::MmaF16, {0x8000}, {0x3C00}, 0x80000000), 0U);
  EXPECT_EQ(dot(isa::Opcode::MmaF16, {0x7C00}, {0}, 0), 0x7FC00000U);
  EXPECT_EQ(dot(isa::Opcode::MmaBf16, {}, {}, 0xFF800001), 0x7FC00000U);
  EXPECT_EQ(dot(isa::Opcode::MmaBf16, {}, {}, 1), 1U);
}

TEST(WarpProduct, Tf32LiesInTheLow19Bits) {
  constexpr uint32_t kThree = 0x40400000;
  EXPECT_EQ(dot(isa::Opcode::MmaTf32, {kThree >> 13}, {kThree >> 13 | 0xFFF80000}, 0), 0x41100000U);
}

TEST(WarpProduct, IntegersWrap) {
  EXPECT_EQ(dot(isa::Opcode::MmaS8, {0x80FF}, {0x8002}, 0), 128U * 128 - 2);
  EXPECT_EQ(dot(isa::Opcode::MmaU8, {0x80FF}, {0x8002}, 0), 128U * 128 + 510);
  EXPECT_EQ(dot(isa::Opcode::MmaS4, {0xF0000007}, {0x20000008}, 0), -58U);
  EXPECT_EQ(dot(isa::Opcode::MmaU4, {0xF0000007}, {0x20000008}, 0), 86U);
  EXPECT_EQ(dot(isa::Opcode::MmaS8, {1}, {1}, 0x7FFFFFFF), 0x80000000U);
}

} // namespace
} // namespace vx::model
