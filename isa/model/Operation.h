// Reduces the instruction table to far fewer actions, each on a type. addi and add are one
// operation, for instance, and addw is the same action on 32 bits.
#pragma once

#include "isa/instructions/Instruction.h"

#include <array>
#include <cstdint>
#include <iterator>
#include <utility>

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

  constexpr bool writesMemory() const {
    return accessesMemory() && action != Action::Load && action != Action::LoadReserved;
  }
};

/// Indexed by Opcode.
inline constexpr auto kOperations = [] {
  using enum Action;
  using enum Type;
  using isa::Opcode;
  // clang-format off
  constexpr std::pair<Opcode, Operation> kRows[] = {
    {Opcode::Lui, {Add, I64}},                      {Opcode::Auipc, {Add, I64}},
    {Opcode::Jal, {Jal}},                           {Opcode::Jalr, {Jalr}},
    {Opcode::Beq, {Beq, I64}},                      {Opcode::Bne, {Bne, I64}},
    {Opcode::Blt, {Blt, I64}},                      {Opcode::Bge, {Bge, I64}},
    {Opcode::Bltu, {Bltu, I64}},                    {Opcode::Bgeu, {Bgeu, I64}},
    {Opcode::Lb, {Load, I8}},                       {Opcode::Lh, {Load, I16}},
    {Opcode::Lw, {Load, I32}},                      {Opcode::Ld, {Load, I64}},
    {Opcode::Lbu, {Load, U8}},                      {Opcode::Lhu, {Load, U16}},
    {Opcode::Lwu, {Load, U32}},                     {Opcode::Sb, {Store, I8}},
    {Opcode::Sh, {Store, I16}},                     {Opcode::Sw, {Store, I32}},
    {Opcode::Sd, {Store, I64}},                     {Opcode::Addi, {Add, I64}},
    {Opcode::Slti, {Slt, I64}},                     {Opcode::Sltiu, {Sltu, I64}},
    {Opcode::Xori, {Xor, I64}},                     {Opcode::Ori, {Or, I64}},
    {Opcode::Andi, {And, I64}},                     {Opcode::Slli, {Sll, I64}},
    {Opcode::Srli, {Srl, I64}},                     {Opcode::Srai, {Sra, I64}},
    {Opcode::Add, {Add, I64}},                      {Opcode::Sub, {Sub, I64}},
    {Opcode::Sll, {Sll, I64}},                      {Opcode::Slt, {Slt, I64}},
    {Opcode::Sltu, {Sltu, I64}},                    {Opcode::Xor, {Xor, I64}},
    {Opcode::Srl, {Srl, I64}},                      {Opcode::Sra, {Sra, I64}},
    {Opcode::Or, {Or, I64}},                        {Opcode::And, {And, I64}},
    {Opcode::Addiw, {Add, I32}},                    {Opcode::Slliw, {Sll, I32}},
    {Opcode::Srliw, {Srl, I32}},                    {Opcode::Sraiw, {Sra, I32}},
    {Opcode::Addw, {Add, I32}},                     {Opcode::Subw, {Sub, I32}},
    {Opcode::Sllw, {Sll, I32}},                     {Opcode::Srlw, {Srl, I32}},
    {Opcode::Sraw, {Sra, I32}},                     {Opcode::Fence, {Fence}},
    {Opcode::FenceTso, {Fence}},                    {Opcode::Ecall, {Ecall}},
    {Opcode::Ebreak, {Ebreak}},                     {Opcode::Mret, {Mret}},
    {Opcode::Csrrw, {CsrWrite}},                    {Opcode::Csrrs, {CsrSet}},
    {Opcode::Csrrc, {CsrClear}},                    {Opcode::Csrrwi, {CsrWrite}},
    {Opcode::Csrrsi, {CsrSet}},                     {Opcode::Csrrci, {CsrClear}},
    {Opcode::Mul, {Mul, I64}},                      {Opcode::Mulh, {Mulh, I64}},
    {Opcode::Mulhsu, {Mulhsu, I64}},                {Opcode::Mulhu, {Mulhu, I64}},
    {Opcode::Div, {Div, I64}},                      {Opcode::Divu, {Divu, I64}},
    {Opcode::Rem, {Rem, I64}},                      {Opcode::Remu, {Remu, I64}},
    {Opcode::Mulw, {Mul, I32}},                     {Opcode::Divw, {Div, I32}},
    {Opcode::Divuw, {Divu, I32}},                   {Opcode::Remw, {Rem, I32}},
    {Opcode::Remuw, {Remu, I32}},                   {Opcode::CzeroEqz, {CzeroEqz, I64}},
    {Opcode::CzeroNez, {CzeroNez, I64}},            {Opcode::LrW, {LoadReserved, I32}},
    {Opcode::ScW, {StoreConditional, I32}},         {Opcode::AmoswapW, {AmoSwap, I32}},
    {Opcode::AmoaddW, {AmoAdd, I32}},               {Opcode::AmoxorW, {AmoXor, I32}},
    {Opcode::AmoandW, {AmoAnd, I32}},               {Opcode::AmoorW, {AmoOr, I32}},
    {Opcode::AmominW, {AmoMin, I32}},               {Opcode::AmomaxW, {AmoMax, I32}},
    {Opcode::AmominuW, {AmoMinu, I32}},             {Opcode::AmomaxuW, {AmoMaxu, I32}},
    {Opcode::AmocasW, {AmoCas, I32}},               {Opcode::LrD, {LoadReserved, I64}},
    {Opcode::ScD, {StoreConditional, I64}},         {Opcode::AmoswapD, {AmoSwap, I64}},
    {Opcode::AmoaddD, {AmoAdd, I64}},               {Opcode::AmoxorD, {AmoXor, I64}},
    {Opcode::AmoandD, {AmoAnd, I64}},               {Opcode::AmoorD, {AmoOr, I64}},
    {Opcode::AmominD, {AmoMin, I64}},               {Opcode::AmomaxD, {AmoMax, I64}},
    {Opcode::AmominuD, {AmoMinu, I64}},             {Opcode::AmomaxuD, {AmoMaxu, I64}},
    {Opcode::AmocasD, {AmoCas, I64}},               {Opcode::Flw, {Load, F32}},
    {Opcode::Fsw, {Store, F32}},                    {Opcode::FmaddS, {Fmadd, F32}},
    {Opcode::FmsubS, {Fmsub, F32}},                 {Opcode::FnmsubS, {Fnmsub, F32}},
    {Opcode::FnmaddS, {Fnmadd, F32}},               {Opcode::FaddS, {Fadd, F32}},
    {Opcode::FsubS, {Fsub, F32}},                   {Opcode::FmulS, {Fmul, F32}},
    {Opcode::FdivS, {Fdiv, F32}},                   {Opcode::FsqrtS, {Fsqrt, F32}},
    {Opcode::FsgnjS, {Fsgnj, F32}},                 {Opcode::FsgnjnS, {Fsgnjn, F32}},
    {Opcode::FsgnjxS, {Fsgnjx, F32}},               {Opcode::FminS, {Fmin, F32}},
    {Opcode::FmaxS, {Fmax, F32}},                   {Opcode::FleS, {Fle, I32, F32}},
    {Opcode::FltS, {Flt, I32, F32}},                {Opcode::FeqS, {Feq, I32, F32}},
    {Opcode::FclassS, {Fclass, I32, F32}},          {Opcode::FcvtWS, {Convert, I32, F32}},
    {Opcode::FcvtWuS, {Convert, U32, F32}},         {Opcode::FcvtLS, {Convert, I64, F32}},
    {Opcode::FcvtLuS, {Convert, U64, F32}},         {Opcode::FcvtSW, {Convert, F32, I32}},
    {Opcode::FcvtSWu, {Convert, F32, U32}},         {Opcode::FcvtSL, {Convert, F32, I64}},
    {Opcode::FcvtSLu, {Convert, F32, U64}},         {Opcode::FmvXW, {Move, I32, F32}},
    {Opcode::FmvWX, {Move, F32, I32}},              {Opcode::Fld, {Load, F64}},
    {Opcode::Fsd, {Store, F64}},                    {Opcode::FmaddD, {Fmadd, F64}},
    {Opcode::FmsubD, {Fmsub, F64}},                 {Opcode::FnmsubD, {Fnmsub, F64}},
    {Opcode::FnmaddD, {Fnmadd, F64}},               {Opcode::FaddD, {Fadd, F64}},
    {Opcode::FsubD, {Fsub, F64}},                   {Opcode::FmulD, {Fmul, F64}},
    {Opcode::FdivD, {Fdiv, F64}},                   {Opcode::FsqrtD, {Fsqrt, F64}},
    {Opcode::FsgnjD, {Fsgnj, F64}},                 {Opcode::FsgnjnD, {Fsgnjn, F64}},
    {Opcode::FsgnjxD, {Fsgnjx, F64}},               {Opcode::FminD, {Fmin, F64}},
    {Opcode::FmaxD, {Fmax, F64}},                   {Opcode::FleD, {Fle, I32, F64}},
    {Opcode::FltD, {Flt, I32, F64}},                {Opcode::FeqD, {Feq, I32, F64}},
    {Opcode::FclassD, {Fclass, I32, F64}},          {Opcode::FcvtWD, {Convert, I32, F64}},
    {Opcode::FcvtWuD, {Convert, U32, F64}},         {Opcode::FcvtLD, {Convert, I64, F64}},
    {Opcode::FcvtLuD, {Convert, U64, F64}},         {Opcode::FcvtDW, {Convert, F64, I32}},
    {Opcode::FcvtDWu, {Convert, F64, U32}},         {Opcode::FcvtDL, {Convert, F64, I64}},
    {Opcode::FcvtDLu, {Convert, F64, U64}},         {Opcode::FmvXD, {Move, I64, F64}},
    {Opcode::FmvDX, {Move, F64, I64}},              {Opcode::FcvtSD, {Convert, F32, F64}},
    {Opcode::FcvtDS, {Convert, F64, F32}},          {Opcode::Flh, {Load, F16}},
    {Opcode::Fsh, {Store, F16}},                    {Opcode::FmvXH, {Move, I16, F16}},
    {Opcode::FmvHX, {Move, F16, I16}},              {Opcode::FcvtSH, {Convert, F32, F16}},
    {Opcode::FcvtHS, {Convert, F16, F32}},          {Opcode::FcvtDH, {Convert, F64, F16}},
    {Opcode::FcvtHD, {Convert, F16, F64}},          {Opcode::Tmc, {Tmc}},
    {Opcode::Wspawn, {Wspawn}},                     {Opcode::Split, {Split}},
    {Opcode::SplitN, {SplitN}},                     {Opcode::Join, {Join}},
    {Opcode::Bar, {Bar}},                           {Opcode::Pred, {Pred}},
    {Opcode::PredN, {PredN}},                       {Opcode::BarWait, {BarWait}},
    {Opcode::BarArrive, {BarArrive}},               {Opcode::Wsync, {Wsync}},
    {Opcode::VoteAll, {VoteAll}},                   {Opcode::VoteAny, {VoteAny}},
    {Opcode::VoteUni, {VoteUni}},                   {Opcode::VoteBallot, {VoteBallot}},
    {Opcode::ShflUp, {ShflUp}},                     {Opcode::ShflDown, {ShflDown}},
    {Opcode::ShflBfly, {ShflBfly}},                 {Opcode::ShflIdx, {ShflIdx}},
  };
  // clang-format on
  static_assert(std::size(kRows) == std::size(isa::kOpcodes), "an instruction has no operation");

  std::array<Operation, std::size(kRows)> operations{};
  for (const auto &[opcode, operation] : kRows)
    operations[static_cast<size_t>(opcode)] = operation;
  return operations;
}();

constexpr Operation operationOf(isa::Opcode opcode) {
  return kOperations[static_cast<size_t>(opcode)];
}

} // namespace vx::model
