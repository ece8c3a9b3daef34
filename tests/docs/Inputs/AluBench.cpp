// For check-instruction-tutorial: the word that the tutorial's kernel spells is the new row's, and
// both the model and the RTL give the distance.
#include "Valu.h"
#include "isa/model/Semantics.h"

#include <bit>
#include <cstdio>
#include <random>

int main() {
  using namespace vx;
  constexpr uint32_t kWord = 0x40U << 25 | 0x0B;
  constexpr model::Operation kOperation = model::operationOf(isa::Opcode::Hamming);
  static_assert(isa::infoOf(isa::Opcode::Hamming).match == kWord);
  static_assert(kOperation.isIntegerArithmetic());

  Valu alu;
  std::mt19937_64 random(1);
  for (int count = 0; count < 1000; ++count) {
    alu.instruction_i = kWord;
    alu.a_i = random();
    alu.b_i = random() >> count % 64;
    for (const bool level : {false, true}) {
      alu.clk_i = level;
      alu.eval();
    }
    const uint64_t distance = std::popcount(alu.a_i ^ alu.b_i);
    if (alu.result_o != distance || integerResult(kOperation, alu.a_i, alu.b_i) != distance) {
      std::printf("the distance of %lx and %lx is wrong\n", alu.a_i, alu.b_i);
      return 1;
    }
  }
}
