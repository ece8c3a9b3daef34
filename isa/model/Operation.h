// Reduces the instruction table to far fewer actions, each on a type. addi and add are one
// operation, for instance, and addw is the same action on 32 bits.
#pragma once

#include "isa/instructions/Instruction.h"

#include <array>
#include <cstdint>

namespace vx::model {

// clang-format off
enum class Action : uint8_t {
  Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And, CzeroEqz, CzeroNez,
  Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu,

  Fadd, Fsub, Fmul, Fdiv, Fsqrt, Fmadd, Fmsub, Fnmsub, Fnmadd, Convert,
  Fsgnj, Fsgnjn, Fsgnjx, Fmin, Fmax, Feq, Flt, Fle, Fclass, Move,

  Load, Store,
  LoadReserved, StoreConditional, AmoSwap, AmoAdd, AmoXor, AmoAnd, AmoOr, AmoMin, AmoMax, AmoMinu,
  AmoMaxu, AmoCas,

  Beq, Bne, Blt, Bge, Bltu, Bgeu,
  Jal, Jalr, Ecall, Ebreak, Mret,
  Tmc, Split, SplitN, Join, Pred, PredN,
  Wspawn, Bar, BarArrive, BarWait,

  Fence, Wsync,
  CsrWrite, CsrSet, CsrClear,
  VoteAll, VoteAny, VoteUni, VoteBallot,
  ShflUp, ShflDown, ShflBfly, ShflIdx,
  MmaTf32, MmaF16, MmaBf16, MmaS8, MmaU8, MmaS4, MmaU4,
};
// clang-format on

enum class Type : uint8_t { I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64 };

constexpr bool isFloat(Type type) { return type >= Type::F16; }

constexpr bool isUnsigned(Type type) {
  return type == Type::U8 || type == Type::U16 || type == Type::U32 || type == Type::U64;
}

constexpr unsigned bytesOf(Type type) {
  constexpr unsigned kBytes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kBytes[static_cast<size_t>(type)];
}

struct Operation {
  Action action{};
  Type type = Type::I64; ///< Of the result, or of the memory that is accessed.
  Type source = type;    ///< Of the operands.

  constexpr bool isIn(Action first, Action last) const { return first <= action && action <= last; }
  constexpr bool isIntegerArithmetic() const { return isIn(Action::Add, Action::Remu); }
  constexpr bool isFloatArithmetic() const { return isIn(Action::Fadd, Action::Move); }
  constexpr bool rounds() const { return isIn(Action::Fadd, Action::Convert); }
  constexpr bool isFusedMultiplyAdd() const { return isIn(Action::Fmadd, Action::Fnmadd); }
  constexpr bool isUnary() const {
    return action == Action::Fsqrt || action == Action::Convert ||
           isIn(Action::Fclass, Action::Move);
  }
  constexpr bool accessesMemory() const { return isIn(Action::Load, Action::AmoCas); }
  constexpr bool isAtomic() const { return isIn(Action::LoadReserved, Action::AmoCas); }
  constexpr bool isBranch() const { return isIn(Action::Beq, Action::Bgeu); }
  /// The warp may go on elsewhere, with other lanes, or not at once.
  constexpr bool isControl() const { return isIn(Action::Beq, Action::BarWait); }
  constexpr bool isCsr() const { return isIn(Action::CsrWrite, Action::CsrClear); }
  constexpr bool isVote() const { return isIn(Action::VoteAll, Action::VoteBallot); }
  constexpr bool isShuffle() const { return isIn(Action::ShflUp, Action::ShflIdx); }
  constexpr bool isWarpProduct() const { return isIn(Action::MmaTf32, Action::MmaU4); }

  constexpr bool writesMemory() const {
    return accessesMemory() && action != Action::Load && action != Action::LoadReserved;
  }
};

/// Indexed by Opcode.
inline constexpr auto kOperations = [] {
  using enum Action;
  using enum Type;
  return std::to_array<Operation>({
#define VX_INSN(name, mnemonic, encoding, operands, ...) {__VA_ARGS__},
#include "isa/instructions/Instructions.def"
  });
}();

constexpr Operation operationOf(isa::Opcode opcode) {
  return kOperations[static_cast<size_t>(opcode)];
}

} // namespace vx::model
