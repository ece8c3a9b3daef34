// Decoding and encoding. Both follow one table, which says where each field's bits lie in the word.
#include "isa/instructions/Instruction.h"

#include <array>
#include <iterator>

namespace vx::isa {
namespace {

enum Member : uint8_t { Rd, Rs1, Rs2, Rs3, Rounding, CsrNumber, Immediate, MemberCount };

/// `width` bits of a field, which lie at `wordBit` in the word and at `valueBit` in the member.
struct Slice {
  char letter;
  Member member;
  uint8_t wordBit;
  uint8_t width;
  uint8_t valueBit;
  bool holdsSign = false;
};

// clang-format off
constexpr Slice kSlices[] = {
    {'d', Rd, 7, 5, 0},         {'s', Rs1, 15, 5, 0},
    {'t', Rs2, 20, 5, 0},       {'r', Rs3, 27, 5, 0},
    {'m', Rounding, 12, 3, 0},  {'e', Rounding, 12, 3, 0},
    {'c', CsrNumber, 20, 12, 0},
    {'z', Immediate, 15, 5, 0},
    {'h', Immediate, 20, 6, 0},
    {'a', Immediate, 25, 2, 0},
    {'p', Immediate, 24, 4, 4}, {'q', Immediate, 20, 4, 0},
    {'u', Immediate, 12, 20, 12},
    {'i', Immediate, 20, 12, 0, true},
    {'o', Immediate, 7, 5, 0},  {'o', Immediate, 25, 7, 5, true},
    {'b', Immediate, 8, 4, 1},  {'b', Immediate, 25, 6, 5},
    {'b', Immediate, 7, 1, 11}, {'b', Immediate, 31, 1, 12, true},
    {'j', Immediate, 21, 10, 1}, {'j', Immediate, 20, 1, 11},
    {'j', Immediate, 12, 8, 12}, {'j', Immediate, 31, 1, 20, true},
};
// clang-format on

/// For each row, a bit for each slice that it has.
constexpr auto kSlicesOfRow = [] {
  std::array<uint32_t, std::size(kOpcodes)> slices{};
  for (size_t row = 0; row < slices.size(); ++row)
    for (size_t slice = 0; slice < std::size(kSlices); ++slice)
      if (kOpcodes[row].hasField(kSlices[slice].letter))
        slices[row] |= 1U << slice;
  return slices;
}();

template <class Visitor> void forEachSlice(Opcode opcode, Visitor visit) {
  for (uint32_t rest = kSlicesOfRow[static_cast<size_t>(opcode)]; rest != 0; rest &= rest - 1)
    visit(kSlices[__builtin_ctz(rest)]);
}

constexpr uint32_t lowBits(uint32_t value, unsigned width) { return value & ((1U << width) - 1); }

std::optional<Instruction> decodeFields(Opcode opcode, uint32_t word) {
  std::array<uint32_t, MemberCount> members{};
  forEachSlice(opcode, [&](const Slice &slice) {
    const uint32_t bits = slice.holdsSign ? static_cast<int32_t>(word) >> slice.wordBit
                                          : lowBits(word >> slice.wordBit, slice.width);
    members[slice.member] |= bits << slice.valueBit;
  });

  const auto rounding = static_cast<RoundingMode>(members[Rounding]);
  if (rounding > RoundingMode::NearestAway && rounding != RoundingMode::Dynamic)
    return std::nullopt;
  return Instruction{.opcode = opcode,
                     .rd = static_cast<uint8_t>(members[Rd]),
                     .rs1 = static_cast<uint8_t>(members[Rs1]),
                     .rs2 = static_cast<uint8_t>(members[Rs2]),
                     .rs3 = static_cast<uint8_t>(members[Rs3]),
                     .rounding = rounding,
                     .csr = static_cast<uint16_t>(members[CsrNumber]),
                     .immediate = static_cast<int32_t>(members[Immediate])};
}

} // namespace

std::optional<Instruction> decode(uint32_t word) {
  for (const OpcodeInfo &row : kOpcodes)
    if ((word & row.mask) == row.match)
      return decodeFields(row.opcode, word);
  return std::nullopt;
}

uint32_t encode(const Instruction &instruction) {
  const std::array<uint32_t, MemberCount> members = {instruction.rd,
                                                     instruction.rs1,
                                                     instruction.rs2,
                                                     instruction.rs3,
                                                     static_cast<uint32_t>(instruction.rounding),
                                                     instruction.csr,
                                                     static_cast<uint32_t>(instruction.immediate)};
  uint32_t fields = 0;
  forEachSlice(instruction.opcode, [&](const Slice &slice) {
    fields |= lowBits(members[slice.member] >> slice.valueBit, slice.width) << slice.wordBit;
  });
  const OpcodeInfo &row = infoOf(instruction.opcode);
  return row.match | (fields & ~row.mask);
}

} // namespace vx::isa
