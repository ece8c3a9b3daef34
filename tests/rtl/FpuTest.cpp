// The RTL's FPU against MPFR: results and flags of every operation in every rounding mode, on all
// combinations of edge cases and on random operands. The few operations that only move bits are
// checked against simx's reference model. VX_FPU_CASES sets the random cases for each operation.
#include "Vfpu.h"
#include "isa/model/Semantics.h"
#include "tests/isa/machine-code/FloatOracle.h"
#include "tests/isa/machine-code/RandomStream.h"

#include <gtest/gtest.h>

namespace vx::test {
namespace {

using isa::RoundingMode;
using model::Operation;
using Operands = std::array<uint64_t, 3>;

constexpr unsigned kRoundingModes = 5;

std::vector<isa::Opcode> floatOpcodes() {
  std::vector<isa::Opcode> opcodes;
  for (const isa::OpcodeInfo &row : isa::kOpcodes)
    if (model::operationOf(row.opcode).isFloatArithmetic())
      opcodes.push_back(row.opcode);
  return opcodes;
}

std::vector<uint64_t> edgeCases(model::Type type) {
  std::vector<uint64_t> values;
  if (!model::isFloat(type)) {
    for (unsigned bit = 0; bit < 64; ++bit)
      for (const uint64_t near : {-1, 0, 1})
        values.insert(values.end(), {(uint64_t{1} << bit) + near, near - (uint64_t{1} << bit)});
    return values;
  }
  const model::FloatFormat format = model::formatOf(type);
  const uint64_t smallestNormal = 2 * format.quietBit();
  const uint64_t one = format.bias() * smallestNormal;
  for (const uint64_t magnitude :
       {uint64_t{0}, uint64_t{1}, smallestNormal - 1, smallestNormal, one - smallestNormal, one - 1,
        one, one + 1, one + format.quietBit(), format.infinity() - 1, format.infinity(),
        format.infinity() + 1, format.canonicalNan()})
    values.insert(values.end(), {magnitude, magnitude | format.signBit()});
  return values;
}

class Fpu : public testing::TestWithParam<isa::Opcode> {
protected:
  Fpu() {
    clock();
    fpu.rst_ni = 1;
  }

  void clock() {
    for (const bool level : {false, true}) {
      fpu.clk_i = level;
      fpu.eval();
    }
  }

  FloatResult compute(const Operands &registers, RoundingMode mode) {
    fpu.instruction_i = isa::encode({.opcode = GetParam(), .rounding = mode});
    fpu.a_i = registers[0];
    fpu.b_i = registers[1];
    fpu.c_i = registers[2];
    fpu.in_valid_i = 1;
    clock();
    fpu.in_valid_i = 0;
    for (unsigned cycles = 0; !fpu.out_valid_o && cycles < 100; ++cycles)
      clock();
    EXPECT_TRUE(fpu.out_valid_o);
    return {fpu.result_o, fpu.flags_o};
  }

  FloatResult modelResult(const Operands &registers, RoundingMode mode) const {
    uint8_t flags = 0;
    const uint64_t bits =
        model::floatResult(operation, registers[0], registers[1], registers[2], mode, flags);
    return {bits, flags};
  }

  void check(const Operands &bits, unsigned modeNumber) {
    const auto mode = static_cast<RoundingMode>(modeNumber);
    Operands registers = bits;
    if (model::isFloat(operation.source))
      for (uint64_t &value : registers)
        value = model::extend(operation.source, value);
    ASSERT_EQ(compute(registers, mode), mpfrKnows(operation) ? mpfrResult(operation, bits, mode)
                                                             : modelResult(registers, mode))
        << "in mode " << modeNumber << " of " << std::hex << bits[0] << ", " << bits[1] << ", "
        << bits[2];
  }

  const Operation operation = model::operationOf(GetParam());
  std::mt19937_64 random{static_cast<uint64_t>(GetParam())};
  VerilatedContext context;
  Vfpu fpu{&context};
};

TEST_P(Fpu, EdgeCases) {
  const std::vector<uint64_t> edges = edgeCases(operation.source);
  const std::vector<uint64_t> unused = {0};
  for (const uint64_t a : edges)
    for (const uint64_t b : operation.isUnary() ? unused : edges)
      for (const uint64_t c : operation.isFusedMultiplyAdd() ? edges : unused)
        for (unsigned mode = 0; mode < kRoundingModes; ++mode)
          ASSERT_NO_FATAL_FAILURE(check({a, b, c}, mode));
}

TEST_P(Fpu, RandomOperands) {
  const uint64_t count = numberFromEnvironment("VX_FPU_CASES", 5000);
  for (uint64_t i = 0; i < count; ++i)
    ASSERT_NO_FATAL_FAILURE(check(chooseOperands(random, operation), i % kRoundingModes));
}

TEST_P(Fpu, BadlyBoxedOperands) {
  for (unsigned i = 0; i < 100; ++i) {
    Operands registers = chooseOperands(random, operation);
    for (uint64_t &value : registers)
      value = model::extend(operation.source, value) ^ (random() % 2) << (16 + random() % 48);
    ASSERT_EQ(compute(registers, RoundingMode::NearestEven),
              modelResult(registers, RoundingMode::NearestEven));
  }
}

INSTANTIATE_TEST_SUITE_P(, Fpu, testing::ValuesIn(floatOpcodes()), [](const auto &each) {
  return std::string(isa::infoOf(each.param).name);
});

} // namespace
} // namespace vx::test
