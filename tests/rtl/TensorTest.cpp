// Warp products of random tiles, in lockstep with the reference model. Each tile has its own share
// of edge values, from none to all. VX_TENSOR_TILES sets the tiles for each format.
#include "isa/instructions/Tile.h"
#include "tests/isa/backend/Backends.h"
#include "tests/isa/machine-code/Assembler.h"
#include "tests/isa/machine-code/RandomStream.h"

namespace vx::test {
namespace {

using isa::Csr;
using isa::Opcode;
using model::Action;

constexpr unsigned kWarps = 4;
constexpr unsigned kTilesPerWarp = 16;
constexpr int32_t kRegisterBytes = isa::kWarpLanes * sizeof(uint32_t);
constexpr int32_t kTileBytes = std::popcount(isa::tile::kRegisters) * kRegisterBytes;

constexpr const isa::tile::Registers *kOperands[] = {&isa::tile::kA, &isa::tile::kB,
                                                     &isa::tile::kC};

std::vector<Opcode> productOpcodes() {
  std::vector<Opcode> opcodes;
  for (const isa::OpcodeInfo &row : isa::kOpcodes)
    if (model::operationOf(row.opcode).isWarpProduct())
      opcodes.push_back(row.opcode);
  return opcodes;
}

/// Each warp loads its tiles in turn, and multiplies them.
std::vector<uint32_t> productLoop(Opcode product) {
  Assembler code;
  code.readCsr(S0, Csr::WarpRank);
  code.constant(T0, uint64_t{kTilesPerWarp} * kTileBytes);
  code.registers(Opcode::Mul, S0, S0, T0);
  code.readCsr(T1, Csr::Mscratch);
  code.registers(Opcode::Add, S0, S0, T1);
  code.readCsr(T1, Csr::LaneId);
  code.immediate(Opcode::Slli, T1, T1, 2);
  code.registers(Opcode::Add, S0, S0, T1);
  code.constant(S1, kTilesPerWarp);

  const Assembler::Position top = code.here();
  for (const isa::tile::Registers *operand : kOperands) {
    int32_t offset = 0;
    for (const auto &half : *operand)
      for (const uint8_t number : half)
        code.immediate(Opcode::Flw, number, S0, std::exchange(offset, offset + kRegisterBytes));
    code.immediate(Opcode::Addi, S0, S0, offset);
  }
  code.sources(product);
  code.immediate(Opcode::Addi, S1, S1, -1);
  code.branchTo(top, Opcode::Bne, S1, Zero);
  code.retire();
  return code.words();
}

/// Gives factors with 8 bits of exponent one near 2^-70, so that their products are subnormal.
uint32_t shrunk(Action product, uint32_t word) {
  if (product == Action::MmaTf32)
    return (word & ~0x3'C000U) | 0xC000U;
  return product == Action::MmaBf16 ? (word & ~0x7800'7800U) | 0x1800'1800U : word;
}

void appendTile(std::mt19937_64 &random, Action product, std::vector<uint32_t> &words) {
  constexpr unsigned kOperandWords = kTileBytes / std::size(kOperands) / sizeof(uint32_t);
  const unsigned awkwardRarity = 1U << random() % 13;
  const bool isTiny = random() % 8 == 0;
  for (unsigned index = 0; index < 2 * kOperandWords; ++index) {
    const uint32_t word = factorWord(random, product, awkwardRarity);
    words.push_back(isTiny ? shrunk(product, word) : word);
  }
  for (unsigned index = 0; index < kOperandWords; ++index) {
    const uint32_t plain = (random() & 0x83FF'FFFF) | (isTiny ? 0 : 0x4000'0000);
    words.push_back(random() % awkwardRarity == 0 ? awkwardValue(random, 32) : plain);
  }
}

class Tiles : public testing::TestWithParam<std::tuple<Target, Opcode>> {};

INSTANTIATE_TEST_SUITE_P(, Tiles,
                         testing::Combine(testing::ValuesIn(rtlTargets()),
                                          testing::ValuesIn(productOpcodes())),
                         [](const auto &each) {
                           return std::get<Target>(each.param).name + "_" +
                                  std::string(isa::infoOf(std::get<Opcode>(each.param)).name);
                         });

TEST_P(Tiles, AgreeWithTheModel) {
  auto [target, product] = GetParam();
  // Most cycles would otherwise go to waiting for the tiles.
  target.environment["VORTEX_RTLSIM_DRAM_BANDWIDTH"] = "64";
  const OpenedBackend rtl(target);
  std::mt19937_64 random(static_cast<uint64_t>(product));
  TestLaunch launch;
  launch.code = productLoop(product);
  launch.block = {kWarps * isa::kWarpLanes, 1, 1};

  const uint64_t count = numberFromEnvironment("VX_TENSOR_TILES", 192);
  uint64_t done = 0;
  while (done < count) {
    std::vector<uint32_t> words;
    for (unsigned tile = 0; tile < kWarps * kTilesPerWarp; ++tile, ++done)
      appendTile(random, model::operationOf(product).action, words);
    launch.data.resize(words.size() / 2);
    std::memcpy(launch.data.data(), words.data(), words.size() * sizeof(uint32_t));
    ASSERT_EQ(rtl.run(launch), isa::Fault{});
  }
  EXPECT_EQ(rtl.counter("stall: tensor steps"), done * 31);
}

} // namespace
} // namespace vx::test
