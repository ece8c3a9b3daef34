#include "simx/translator/Scalars.h"

#include "simx/model/Semantics.h"

namespace vx::simx {
namespace {

using x86::CondCode;
using x86::rax;
using x86::rdx;

/// The operands of a Compound.
struct Binary {
  explicit Binary(const asmjit::Operand *operands)
      : result(operands[0].as<x86::Gpq>()), a(operands[1].as<x86::Gpq>()),
        b(operands[2].as<x86::Gpq>()) {}

  const x86::Gpq &result, &a, &b;
};

template <CondCode kCondition> void emitSet(x86::Assembler &host, const asmjit::Operand *operands) {
  const Binary r(operands);
  host.xor_(x86::eax, x86::eax);
  host.cmp(r.a, r.b);
  host.set(kCondition, x86::al);
  host.mov(r.result, rax);
}

template <CondCode kKeeps> void emitCzero(x86::Assembler &host, const asmjit::Operand *operands) {
  const Binary r(operands);
  host.xor_(x86::eax, x86::eax);
  host.test(r.b, r.b);
  host.cmov(kKeeps, rax, r.a);
  host.mov(r.result, rax);
}

template <Action kAction> void emitMulh(x86::Assembler &host, const asmjit::Operand *operands) {
  const Binary r(operands);
  host.mov(rax, r.a);
  host.emit(kAction == Action::Mulh ? Inst::kIdImul : Inst::kIdMul, rdx, rax, r.b);
  if (kAction == Action::Mulhsu) {
    host.mov(rax, r.a);
    host.sar(rax, 63);
    host.and_(rax, r.b);
    host.sub(rdx, rax);
  }
  host.mov(r.result, rdx);
}

/// The host traps on the two cases that RISC-V defines, so they go round the division.
template <Action kAction> void emitDivide(x86::Assembler &host, const asmjit::Operand *operands) {
  const Binary r(operands);
  const asmjit::Label done = host.newLabel();
  host.mov(rax, -1);
  host.mov(rdx, r.a);
  host.test(r.b, r.b);
  host.jz(done);
  host.mov(rax, r.a);
  host.xor_(x86::edx, x86::edx);
  if (kAction == Action::Div || kAction == Action::Rem) {
    host.neg(rax);
    host.cmp(r.b, -1);
    host.je(done);
    host.neg(rax);
    host.cqo(rdx, rax);
    host.idiv(rdx, rax, r.b);
  } else {
    host.div(rdx, rax, r.b);
  }
  host.bind(done);
  host.mov(r.result, kAction == Action::Div || kAction == Action::Divu ? rax : rdx);
}

constexpr std::pair<Action, Compound> kCompounds[] = {
    {Action::Slt, emitSet<CondCode::kL>},         {Action::Sltu, emitSet<CondCode::kB>},
    {Action::CzeroEqz, emitCzero<CondCode::kNE>}, {Action::CzeroNez, emitCzero<CondCode::kE>},
    {Action::Mulh, emitMulh<Action::Mulh>},       {Action::Mulhu, emitMulh<Action::Mulhu>},
    {Action::Mulhsu, emitMulh<Action::Mulhsu>},   {Action::Div, emitDivide<Action::Div>},
    {Action::Divu, emitDivide<Action::Divu>},     {Action::Rem, emitDivide<Action::Rem>},
    {Action::Remu, emitDivide<Action::Remu>}};

/// Indexed by Type.
constexpr InstId kExtensions[] = {Inst::kIdMovsx,  Inst::kIdMovzx, Inst::kIdMovsx, Inst::kIdMovzx,
                                  Inst::kIdMovsxd, Inst::kIdMov,   Inst::kIdMov,   Inst::kIdMov};

} // namespace

Ref Scalars::reg(Scalar value) {
  if (value.isConstant())
    return lir.general(Inst::kIdMov, {imm(value.offset)});
  if (value.offset == 0)
    return value.root;
  if (fitsInt32(value.offset))
    return lir.general(Inst::kIdLea, {at(value.root, value.offset, 0)});
  return lir.general(Inst::kIdAdd, {value.root, lir.constant(value.offset)}, {.tied = true});
}

Operand Scalars::operand(Scalar value) {
  return value.isConstant() && fitsInt32(value.offset) ? imm(value.offset) : reg(value);
}

Ref Scalars::twoAddress(InstId inst, Scalar a, Scalar b) {
  return lir.general(inst, {reg(a), operand(b)}, {.tied = true});
}

Scalar Scalars::add(Scalar a, Scalar b) {
  if (a.isConstant() || b.isConstant())
    return {a.root ? a.root : b.root, a.offset + b.offset};
  return {twoAddress(Inst::kIdAdd, {a.root}, {b.root}), a.offset + b.offset};
}

Scalar Scalars::multiply(Scalar a, Scalar b) {
  if (a.isConstant())
    std::swap(a, b);
  if (b.isConstant() && std::has_single_bit(b.offset)) {
    const Scalar count = Scalar::constant(std::countr_zero(b.offset));
    return {twoAddress(Inst::kIdShl, {a.root}, count), a.offset * b.offset};
  }
  return {lir.general(Inst::kIdImul, {reg(a), reg(b)}, {.tied = true})};
}

Scalar Scalars::shift(Operation operation, Scalar a, Scalar b) {
  const auto bytes = static_cast<uint8_t>(bytesOf(operation.type));
  const bool isArithmetic = operation.action == Action::Sra;
  if (b.isConstant()) {
    const unsigned count = b.offset % (8 * bytes);
    if (operation.action == Action::Sll)
      return multiply(a, Scalar::constant(uint64_t{1} << count));
    return {lir.general(isArithmetic ? Inst::kIdSar : Inst::kIdShr, {reg(a), imm(count)},
                        {.bytes = bytes, .tied = true})};
  }
  const InstId right = isArithmetic ? Inst::kIdSarx : Inst::kIdShrx;
  return {lir.general(operation.action == Action::Sll ? Inst::kIdShlx : right,
                      {lowBytes(reg(a), bytes), lowBytes(reg(b), bytes)}, {.bytes = bytes})};
}

Scalar Scalars::compound(Operation operation, Scalar a, Scalar b) {
  if (operation.type == Type::I32) {
    const bool isSigned = operation.action == Action::Div || operation.action == Action::Rem;
    a = extend(isSigned ? Type::I32 : Type::U32, a);
    b = extend(isSigned ? Type::I32 : Type::U32, b);
  }
  const auto *row =
      std::ranges::find(kCompounds, operation.action, &std::pair<Action, Compound>::first);
  return {lir.general(Inst::kIdNone, {reg(a), reg(b)}, {.compound = row->second})};
}

Scalar Scalars::compute(Operation operation, Scalar a, Scalar b) {
  if (a.isConstant() && b.isConstant())
    return Scalar::constant(integerResult(operation, a.offset, b.offset));
  const auto result = [&](Scalar value) { return extend(operation.type, value); };
  switch (operation.action) {
  case Action::Add:
    return result(add(a, b));
  case Action::Sub:
    if (b.isConstant())
      return result(a + -b.offset);
    return result({twoAddress(Inst::kIdSub, {a.root}, {b.root}), a.offset - b.offset});
  case Action::Mul:
    return result(multiply(a, b));
  case Action::Sll:
  case Action::Srl:
  case Action::Sra:
    return result(shift(operation, a, b));
  case Action::And:
    return {twoAddress(Inst::kIdAnd, a, b)};
  case Action::Or:
    return {twoAddress(Inst::kIdOr, a, b)};
  case Action::Xor:
    return {twoAddress(Inst::kIdXor, a, b)};
  default:
    return result(compound(operation, a, b));
  }
}

Scalar Scalars::extend(Type type, Scalar value) {
  if (value.isConstant())
    return Scalar::constant(simx::extend(type, value.offset));
  if (bytesOf(type) == sizeof(uint64_t))
    return value;
  if (isFloat(type))
    return compute({Action::Or}, value, Scalar::constant(simx::extend(type, 0)));
  return load(type, lowBytes(reg(value), bytesOf(type)));
}

Scalar Scalars::load(Type type, Operand memory, Traits traits) {
  traits.bytes = type == Type::U32 ? 4 : 0;
  return {lir.general(kExtensions[static_cast<size_t>(type)], {memory}, traits)};
}

void Scalars::store(Operand memory, Scalar value) {
  const bool isImmediate = value.isConstant() && fitsInt32(value.offset) && memory.bytes >= 4;
  lir.effect(Inst::kIdMov,
             {memory, isImmediate ? imm(value.offset) : lowBytes(reg(value), memory.bytes)});
}

} // namespace vx::simx
