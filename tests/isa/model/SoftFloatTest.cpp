// Checks floating point against MPFR: every operation, format and rounding mode, with the flags.
// The fuzzer in turn checks the fast paths against this arithmetic.
#include "isa/model/Semantics.h"
#include "tests/isa/machine-code/FloatOracle.h"

#include <gtest/gtest.h>

namespace vx::model {
namespace {

using isa::RoundingMode;
using Result = test::FloatResult;

constexpr unsigned kCasesPerMode = 4000;

Result simulate(Operation operation, const std::array<uint64_t, 3> &bits, RoundingMode mode) {
  const auto held = [&](uint64_t value) {
    return isFloat(operation.source) ? extend(operation.source, value) : value;
  };
  uint8_t flags = 0;
  const uint64_t result =
      floatResult(operation, held(bits[0]), held(bits[1]), held(bits[2]), mode, flags);
  return {result, flags};
}

TEST(SoftFloat, AgreesWithMpfr) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  for (const isa::OpcodeInfo &row : isa::kOpcodes) {
    const Operation operation = operationOf(row.opcode);
    if (!test::mpfrKnows(operation))
      continue;
    for (unsigned i = 0; i < 5 * kCasesPerMode; ++i) {
      const auto mode = static_cast<RoundingMode>(i % 5);
      const std::array<uint64_t, 3> bits = test::chooseOperands(random, operation);
      ASSERT_EQ(simulate(operation, bits, mode), test::mpfrResult(operation, bits, mode))
          << row.mnemonic << " in mode " << i % 5 << " of " << std::hex << bits[0] << ", "
          << bits[1] << ", " << bits[2];
    }
  }
}

TEST(SoftFloat, BadlyBoxedOperandIsTheCanonicalNan) {
  constexpr uint64_t kUnboxedOne = 0x3F800000;
  const auto result = [](Operation operation) {
    uint8_t flags = 0;
    const uint64_t bits =
        floatResult(operation, kUnboxedOne, kUnboxedOne, 0, RoundingMode::NearestEven, flags);
    return Result{bits, flags};
  };
  EXPECT_EQ(result({Action::Fadd, Type::F32}), (Result{0xFFFFFFFF7FC00000, 0}));
  EXPECT_EQ(result({Action::Fsgnjn, Type::F32}), (Result{0xFFFFFFFFFFC00000, 0}));
  EXPECT_EQ(result({Action::Move, Type::I32, Type::F32}), (Result{kUnboxedOne, 0}));
}

TEST(SoftFloat, ClassesAreInTheSpecifiedOrder) {
  constexpr uint32_t kExamples[] = {0xFF800000, 0x80800000, 0x807FFFFF, 0x80000000, 0x00000000,
                                    0x00000001, 0x7F7FFFFF, 0x7F800000, 0xFF800001, 0x7FC00001};
  for (unsigned bit = 0; bit < std::size(kExamples); ++bit)
    EXPECT_EQ(SoftFloat(kSingle, RoundingMode::NearestEven).classify(kExamples[bit]), 1U << bit);
}

} // namespace
} // namespace vx::model
