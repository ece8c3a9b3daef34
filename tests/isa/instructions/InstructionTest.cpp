// Checks the instruction table, the decoder and the disassembler against LLVM's, and Vortex's own
// instructions against words that upstream's manual gives.
#include "isa/instructions/Instruction.h"
#include "isa/instructions/Disassembler.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <set>
#include <unistd.h>
#include <vector>

namespace vx::isa {
namespace {

constexpr uint32_t kMajorOpcodeBits = 0x7F;
constexpr uint32_t kVortexMajorOpcode = 0x0B;

/// The encodings that llvm-mc shows for `input`. It leaves out what it cannot read.
std::vector<uint32_t> runLlvmMc(const std::string &mode, const std::string &input) {
  const std::string path = testing::TempDir() + "instruction-test-" + std::to_string(getpid());
  std::ofstream(path) << input;
  const std::string command = "'" VXCC_LLVM_MC "' -triple=riscv64 -show-encoding --no-warn "
                              "-mattr=+m,+a,+f,+d,+zicond,+zacas,+zfhmin " +
                              mode + " '" + path + "' 2>/dev/null";
  std::vector<uint32_t> words;
  FILE *output = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor)
  for (char line[256]; output != nullptr && std::fgets(line, sizeof line, output) != nullptr;) {
    const std::string_view text = line;
    const size_t list = text.find("encoding: [");
    if (list == std::string_view::npos)
      continue;
    uint32_t word = 0;
    for (size_t byte = 0; byte < kInstructionBytes; ++byte)
      word |= std::stoul(line + list + 11 + 5 * byte, nullptr, 16) << (8 * byte);
    words.push_back(word);
  }
  EXPECT_TRUE(output != nullptr && pclose(output) != -1);
  std::remove(path.c_str());
  return words;
}

/// Words of every standard row, with random fields.
std::vector<uint32_t> standardWords(unsigned perRow) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  std::vector<uint32_t> words;
  for (const OpcodeInfo &row : kOpcodes)
    if ((row.match & kMajorOpcodeBits) != kVortexMajorOpcode)
      for (unsigned i = 0; i < perRow; ++i)
        words.push_back(row.match | (random() & ~row.mask));
  return words;
}

TEST(Instruction, LlvmAssemblesOurTextToTheSameWord) {
  std::vector<uint32_t> words;
  std::string source;
  for (const uint32_t word : standardWords(40)) {
    const auto instruction = decode(word);
    // LLVM has no names for Vortex's CSRs.
    if (!instruction || (instruction->csr >= 0xC00 && csrName(instruction->csr)))
      continue;
    words.push_back(word);
    source += disassemble(word) + "\n";
  }
  const std::vector<uint32_t> assembled = runLlvmMc("", source);
  ASSERT_EQ(assembled.size(), words.size());
  for (size_t i = 0; i < words.size(); ++i)
    EXPECT_EQ(assembled[i], words[i]) << disassemble(words[i]);
}

TEST(Instruction, LlvmAgreesOnWhichNeighboursAreLegal) {
  std::vector<uint32_t> words;
  std::string bytes;
  for (const uint32_t seed : standardWords(2))
    for (unsigned bit = 2; bit < 32; ++bit) {
      const uint32_t word = seed ^ (1U << bit);
      words.push_back(word);
      bytes += '[';
      for (unsigned shift = 0; shift < 32; shift += 8)
        bytes += std::to_string((word >> shift) & 0xFF) + " ";
      bytes += "]\n";
    }
  const std::vector<uint32_t> read = runLlvmMc("--disassemble", bytes);
  const std::set<uint32_t> legal(read.begin(), read.end());

  for (const uint32_t word : words) {
    // LLVM also knows fence.i, amocas.q and the instructions of other privilege levels.
    const uint32_t group = word & 0x707F;
    const bool onlyLlvmMayKnow = group == 0x100F || group == 0x402F || group == 0x0073;
    if ((word & kMajorOpcodeBits) != kVortexMajorOpcode && (decode(word) || !onlyLlvmMayKnow))
      EXPECT_EQ(decode(word).has_value(), legal.contains(word)) << disassemble(word);
  }
}

TEST(Instruction, EncodeInvertsDecode) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): failures must repeat
  for (const OpcodeInfo &row : kOpcodes) {
    unsigned reached = 0;
    for (unsigned i = 0; i < 100; ++i) {
      const uint32_t word = row.match | (random() & ~row.mask);
      if (const auto instruction = decode(word)) {
        EXPECT_EQ(encode(*instruction), word);
        reached += instruction->opcode == row.opcode ? 1 : 0;
      }
    }
    EXPECT_GT(reached, 0U) << "an earlier row hides " << row.mnemonic;
  }
}

TEST(Instruction, VortexWords) {
  const std::pair<uint32_t, const char *> cases[] = {
      {0x0000000B, "tmc zero"},
      {0x0000700B, "wsync"},
      {0x0005A50B, "split a0, a1"},
      {0x0015A50B, "split.n a0, a1"},
      {0x0005300B, "join a0"},
      {0x00B5400B, "bar a0, a1"},
      {0x00B5500B, "pred a0, a1"},
      {0x00B5508B, "pred.n a0, a1"},
      {0x00B5600B, "bar.wait a0, a1"},
      {0x00B5660B, "bar.arrive a2, a0, a1"},
      {0x0205B50B, "vote.ballot a0, a1"},
      {0x02C5F50B, "shfl.idx a0, a1, a2"},
      {0x0400800B, "mma.tf32"},
      {0x0401000B, "mma.f16"},
      {0x0401800B, "mma.bf16"},
      {0x0408880B, "mma.s8"},
      {0xCD302573, "csrrs a0, cta_thread_id_x, zero"}};
  for (const auto &[word, text] : cases)
    EXPECT_EQ(disassemble(word), text);
}

TEST(Instruction, TheMacrosAssembleVortexTextToTheSameWord) {
  std::vector<uint32_t> words;
  std::string source = ".include \"" VXCC_ASSEMBLER_MACROS "\"\n";
  for (const OpcodeInfo &row : kOpcodes) {
    if ((row.match & kMajorOpcodeBits) != kVortexMajorOpcode)
      continue;
    words.push_back(encode({.opcode = row.opcode, .rd = 5, .rs1 = 11, .rs2 = 28}));
    source += disassemble(words.back()) + "\n";
  }
#define VX_CSR(name, number, text)                                                                 \
  words.push_back(encode({.opcode = Opcode::Csrrs, .rd = 10, .csr = (number)}));                   \
  source += "read_csr a0, " text "\n";
#include "isa/instructions/Csr.def"
  EXPECT_EQ(runLlvmMc("", source), words);
}

TEST(Instruction, OnlyDenseWarpProductsWithWideSumsAreLegal) {
  // Sparse, of a warp group, with half sums, and of 8-bit floats.
  for (const uint32_t word : {0x0411000BU, 0x0401100BU, 0x0401010BU, 0x0402000BU})
    EXPECT_FALSE(decode(word)) << std::hex << word;
}

TEST(Instruction, CopyPackedLoadAndGraphicsAreIllegal) {
  for (const uint32_t word : {0x0600000BU, 0x08B5150BU, 0x0000002BU, 0x0000102BU})
    EXPECT_FALSE(decode(word)) << std::hex << word;
  EXPECT_EQ(disassemble(0x2B), ".word 0x0000002b");
}

TEST(Instruction, BranchShowsItsTarget) {
  const uint32_t word = encode({.opcode = Opcode::Bne, .rs1 = 10, .immediate = -8});
  EXPECT_EQ(disassemble(word, 0x1000), "bne a0, zero, 0xff8");
}

} // namespace
} // namespace vx::isa
