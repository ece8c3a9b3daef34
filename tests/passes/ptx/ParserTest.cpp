#include "passes/ptx/Parser.h"

#include <gtest/gtest.h>

namespace vx::ptx {
namespace {

using Kind = Operand::Kind;

std::string errorOf(llvm::StringRef text) { return toString(parse(text).takeError()); }

Instruction instructionOf(llvm::StringRef text) {
  return std::get<Instruction>(cantFail(parse(text)).front());
}

TEST(Parser, TakesAnInstructionApart) {
  const Instruction load = instructionOf("@!%5 ld.global.L2::128B.v2.b32 { %0, _ }, [ %1 + 8 ];");
  EXPECT_EQ(load.guard.value_or(Operand{}).kind, Kind::Not);
  EXPECT_EQ(load.spelling(), "ld.global.L2::128B.v2.b32");
  ASSERT_EQ(load.operands.size(), 2U);
  EXPECT_EQ(load.operands[0].kind, Kind::Vector);
  EXPECT_EQ(load.operands[0].parts[1].kind, Kind::Sink);
  EXPECT_EQ(load.operands[1].kind, Kind::Address);
  EXPECT_EQ(load.operands[1].parts[0].parts[1].bits, 8U);
}

TEST(Parser, FoldsConstants) {
  const std::pair<const char *, uint64_t> cases[] = {
      {"a 1 + 2 * 3;", 7},
      {"a (1 + 2) << 3;", 24},
      {"a 010 + 0b11 + 0xFU;", 26},
      {"a 10 - 3 - 2;", 5},
      {"a -8 >> 1;", -4},
      {"a ~0 >> 60;", 15},
      {"a 0xF000000000000000 >> 60;", 15},
      {"a (-8 / 2U) >> 60;", 7},
      {"a -8 % 3;", 2},
      {"a (5 % 3 - 4) >> 63;", 1},
      {"a -1 >> 1U;", -1},
      {"a 1 << 65;", 2},
      {"a (-1 < 0U) + 2 * (-1 < 0) + 4 * ((.s64)~0 < 0);", 6},
      {"a (1 ? -1 : 0U) >> 60;", -1},
      {"a 2 >= 3 || 1 != 2 && 4 == 4;", 1},
      {"a 7 % 4 | !0 ^ ~-3;", 3},
      {"a WARP_SZ;", 32},
      {"a -0f3F800000;", 0xBF800000},
      {"a 1.5e+0;", 0x3FF8000000000000}};
  for (const auto &[text, bits] : cases)
    EXPECT_EQ(instructionOf(text).operands.front().bits, bits) << text;
}

TEST(Parser, TakesOnePercentSignOrTwo) {
  for (const char *text : {"a %tid.x;", "a %%tid.x;"}) {
    EXPECT_EQ(instructionOf(text).operands.front().name, "%tid");
    EXPECT_EQ(instructionOf(text).operands.front().selector, "x");
  }
}

TEST(Parser, NamesTheFault) {
  const std::pair<const char *, const char *> cases[] = {
      {"add.u32 %0, %1 %2;", "expected ';' before '%2;'"},
      {"exit", "expected ';' at the end"},
      {"ld.u32 %0, [%1;", "expected ']' before ';'"},
      {"add..u32;", "expected a modifier before '.u32;'"},
      {"a 0f123;", "expected 8 hexadecimal digits, not '123'"},
      {"a 99999999999999999999;", "'99999999999999999999' is not a number that PTX can hold"},
      {"a 1 / 0;", "a constant division has no result"},
      {"a b * 2;", "'*' needs integer constants"},
      {"a; /* b;", "a comment is not closed"},
      {".tex .b32 x;", "the directive '.tex' is not supported"}};
  for (const auto &[text, message] : cases)
    EXPECT_EQ(errorOf(text), message);
}

TEST(Parser, RefusesDeepNesting) {
  for (const char *piece : {"(", "{", "-", "x+"}) {
    std::string text = "a ";
    for (int i = 0; i < 100'000; ++i)
      text += piece;
    EXPECT_EQ(errorOf(text), "an operand is nested more than 64 deep") << piece;
  }
}

TEST(Template, NamesOperandsAndWritesImmediates) {
  EXPECT_EQ(cantFail(expandTemplate("$$L${:uid}: a $0, [${0:x}+$1];", {std::nullopt, "-4"}, 7)),
            "$L7: a %0, [%0+-4];");
  EXPECT_EQ(toString(expandTemplate("a $1;", {std::nullopt}, 0).takeError()),
            "'$' is not followed by the number of an operand");
}

} // namespace
} // namespace vx::ptx
