// The instructions that compute a value from registers: integer, bit, floating-point, comparison,
// selection and conversion instructions.

#include "passes/ptx/BoundOp.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx::ptx {
namespace {

using Binary = llvm::Instruction::BinaryOps;

template <Binary kOpcode> Value *binary(BoundOp &op) {
  return op.builder.CreateBinOp(kOpcode, op[0], op[1]);
}

Value *copy(BoundOp &op) { return op[0]; }
Value *negate(BoundOp &op) { return op.builder.CreateNeg(op[0]); }
Value *invert(BoundOp &op) { return op.builder.CreateNot(op[0]); }
Value *isZero(BoundOp &op) { return op.builder.CreateIsNull(op[0]); }
Value *select(BoundOp &op) { return op.builder.CreateSelect(op[2], op[0], op[1]); }

/// For the intrinsics that take their first two arguments the other way round.
Value *swapped(BoundOp &op) {
  std::swap(op.sources[0], op.sources[1]);
  return intrinsic(op);
}

/// dp2a: the intrinsic takes the choice of half as its third argument.
Value *twoWayDotProduct(BoundOp &op) {
  return op.callIntrinsic(op.callee(), {op[0], op[1], op.builder.getInt1(op.has("hi")), op[2]});
}

Value *product(BoundOp &op) {
  IRBuilderBase &builder = op.builder;
  if (op.has("lo"))
    return builder.CreateMul(op[0], op[1]);
  Type *wide = builder.getIntNTy(2 * op.type().bits);
  Value *left = builder.CreateIntCast(op[0], wide, op.type().isSigned());
  Value *whole = builder.CreateMul(left, builder.CreateIntCast(op[1], wide, op.type().isSigned()));
  return op.has("wide") ? whole : op.unpack(whole, 2).back();
}

Value *multiplyAdd(BoundOp &op) {
  return op.has("sat") ? op.callIntrinsic("sadd.sat", {product(op), op[2]})
                       : op.builder.CreateAdd(product(op), op[2]);
}

/// add, sub and mad with .cc, and addc, subc and madc. Like NVIDIA's hardware, this subtracts by
/// adding the complement, so that the flag is set when there is no borrow.
Value *withCarry(BoundOp &op) {
  IRBuilderBase &builder = op.builder;
  const StringRef opcode = op.instruction.opcode;
  const bool subtracts = opcode.starts_with("sub");
  GlobalVariable &flag = carryFlag(*builder.GetInsertBlock()->getModule());
  Value *carry = builder.getInt1(subtracts);
  if (opcode.ends_with("c"))
    carry = builder.CreateLoad(builder.getInt1Ty(), &flag);

  Value *left = opcode.starts_with("mad") ? product(op) : op[0];
  Value *right = subtracts ? builder.CreateNot(op[1]) : op.sources.back();
  Type *wide = builder.getIntNTy(2 * op.type().bits);
  Value *sum = builder.CreateZExt(left, wide);
  for (Value *term : {right, carry})
    sum = builder.CreateAdd(sum, builder.CreateZExt(term, wide));
  const SmallVector<Value *> halves = op.unpack(sum, 2);
  if (op.has("cc"))
    builder.CreateStore(builder.CreateTrunc(halves[1], builder.getInt1Ty()), &flag);
  return halves[0];
}

struct Relation {
  StringLiteral name;
  CmpInst::Predicate onFloats;
  CmpInst::Predicate onSigned = CmpInst::BAD_ICMP_PREDICATE;
};

// clang-format off
constexpr Relation kRelations[] = {
    {"eq", CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ},  {"equ", CmpInst::FCMP_UEQ},
    {"ne", CmpInst::FCMP_ONE, CmpInst::ICMP_NE},  {"neu", CmpInst::FCMP_UNE},
    {"lt", CmpInst::FCMP_OLT, CmpInst::ICMP_SLT}, {"ltu", CmpInst::FCMP_ULT},
    {"le", CmpInst::FCMP_OLE, CmpInst::ICMP_SLE}, {"leu", CmpInst::FCMP_ULE},
    {"gt", CmpInst::FCMP_OGT, CmpInst::ICMP_SGT}, {"gtu", CmpInst::FCMP_UGT},
    {"ge", CmpInst::FCMP_OGE, CmpInst::ICMP_SGE}, {"geu", CmpInst::FCMP_UGE},
    {"num", CmpInst::FCMP_ORD},                   {"nan", CmpInst::FCMP_UNO},
    {"lo", CmpInst::FCMP_OLT, CmpInst::ICMP_ULT}, {"ls", CmpInst::FCMP_OLE, CmpInst::ICMP_ULE},
    {"hi", CmpInst::FCMP_OGT, CmpInst::ICMP_UGT}, {"hs", CmpInst::FCMP_OGE, CmpInst::ICMP_UGE},
};
// clang-format on

/// The outcome of set or setp for each half of the sources, before it meets the third source.
SmallVector<Value *> compareSources(BoundOp &op, const DataType &type) {
  SmallVector<Value *> outcomes;
  const SmallVector<Value *> lefts = op.unpack(op[0], type.count);
  for (const auto [left, right] : zip(lefts, op.unpack(op[1], type.count)))
    outcomes.push_back(compare(op, op.choice(1), type.element(), left, right));
  return outcomes;
}

Value *combineWithPredicate(BoundOp &op, Value *outcome) {
  if (op.choice(2).empty() != (op.sources.size() == 2))
    op.fail("a third source goes with .and, .or or .xor");
  if (op.sources.size() == 2)
    return outcome;
  return op.builder.CreateBinOp(op.has("and")  ? Binary::And
                                : op.has("or") ? Binary::Or
                                               : Binary::Xor,
                                outcome, op[2]);
}

Value *setPredicate(BoundOp &op) {
  SmallVector<Value *> outcomes = compareSources(op, op.type());
  const bool wantsBoth = op.destination.kind == Operand::Kind::Pair;
  if (wantsBoth && outcomes.size() == 1)
    outcomes.push_back(op.builder.CreateNot(outcomes.front()));
  for (Value *&outcome : outcomes)
    outcome = combineWithPredicate(op, outcome);
  return wantsBoth ? op.makeStruct(outcomes) : outcomes.front();
}

Value *setValue(BoundOp &op) {
  constexpr std::pair<StringLiteral, uint32_t> kOnes[] = {
      {"f16", 0x3C00}, {"bf16", 0x3F80}, {"f32", 0x3F800000}};
  SmallVector<Value *> results = compareSources(op, op.type(1));
  APInt truth = APInt::getAllOnes(op.type().bits / results.size());
  for (const auto &[name, one] : kOnes)
    if (op.type().element().name == name)
      truth = one;
  Value *ifTrue = op.builder.getInt(truth);
  for (Value *&result : results)
    result = op.builder.CreateSelect(combineWithPredicate(op, result), ifTrue,
                                     Constant::getNullValue(ifTrue->getType()));
  return op.pack(results);
}

Value *selectBySign(BoundOp &op) {
  Value *isPositive = compare(op, "ge", op.type(1), op[2], Constant::getNullValue(op.irType(1)));
  return op.builder.CreateSelect(isPositive, op[0], op[1]);
}

template <unsigned kClasses> Value *isOfClass(BoundOp &op) {
  return op.builder.createIsFPClass(op[0], kClasses);
}

Value *convertInteger(BoundOp &op) {
  Value *value = op[0];
  const bool isSigned = op.type(1).isSigned();
  if (op.has("sat")) {
    Type *wide = op.builder.getIntNTy(2 * std::max(op.type().bits, op.type(1).bits));
    value = clampTo(op.builder, op.builder.CreateIntCast(value, wide, isSigned), op.type().bits,
                    op.type().isSigned());
  }
  return op.builder.CreateIntCast(value, op.irType(), isSigned);
}

/// cvt.pack: the two saturated values push the third source up.
Value *convertAndPack(BoundOp &op) {
  Value *result = op.sources.size() > 2 ? op[2] : op.builder.getInt32(0);
  for (Value *source : {op[0], op[1]}) {
    Value *field = op.builder.CreateTrunc(
        clampTo(op.builder, source, op.type().bits, op.type().isSigned()), op.irType());
    result = op.builder.CreateShl(result, op.type().bits);
    result = op.builder.CreateOr(result, op.builder.CreateZExt(field, result->getType()));
  }
  return result;
}

Value *convertPair(BoundOp &op) {
  Type *half = op.type().element().inIr(op.builder.getContext());
  Value *low = op.callLibrary(op.callee(), half, op[1]);
  return op.pack({low, op.callLibrary(op.callee(), half, op[0])});
}

/// mov.v2 and mov.v4.
Value *copyVector(BoundOp &op) {
  if (op.unread.size() != 1) {
    op.fail("expected 2 operands");
    return nullptr;
  }
  SmallVector<Value *> values;
  for (const Operand &element : op.elements(op.unread.front()))
    values.push_back(op.read(element, op.irType()));
  return op.makeStruct(values);
}

// clang-format off
constexpr Form kForms[] = {
    // Integers
    {"add.INT",                  "T=TT",  binary<Binary::Add>},
    {"sub.INT",                  "T=TT",  binary<Binary::Sub>},
    {"add.sat.s32",              "T=TT",  intrinsic, "sadd.sat"},
    {"sub.sat.s32",              "T=TT",  intrinsic, "ssub.sat"},
    {"mul.hi|lo.INT",            "T=TT",  product},
    {"mad.hi|lo.INT",            "T=TTT", multiplyAdd},
    {"mad.hi.sat.s32",           "T=TTT", multiplyAdd},
    {"mul.wide.s16|u16|s32|u32", "W=TT",  product},
    {"mad.wide.s16|u16|s32|u32", "W=TTW", multiplyAdd},
    {"mul24.hi|lo.s32|u32",      "T=TT",  library, "mul24_$T"},
    {"mad24.hi|lo.s32|u32",      "T=TTT", library, "mad24_$T"},
    {"mad24.hi.sat.s32",         "T=TTT", library, "mad24_$T"},
    {"div.SINT",                 "T=TT",  binary<Binary::SDiv>},
    {"div.UINT",                 "T=TT",  binary<Binary::UDiv>},
    {"rem.SINT",                 "T=TT",  binary<Binary::SRem>},
    {"rem.UINT",                 "T=TT",  binary<Binary::URem>},
    {"sad.INT",                  "T=TTT", library, "sad_$T"},
    {"abs.SINT",                 "T=T0",  intrinsic, "abs"},
    {"neg.SINT",                 "T=T",   negate},
    {"min.INT",                  "T=TT",  intrinsic, "$tmin"},
    {"max.INT",                  "T=TT",  intrinsic, "$tmax"},
    {"dp4a.s32|u32.s32|u32",       "T=TST", intrinsic, "nvvm.idp4a.$t.$s"},
    {"dp2a.hi|lo.s32|u32.s32|u32", "T=TST", twoWayDotProduct, "nvvm.idp2a.$t.$s"},

    // Carry chains
    {"add.cc.WORD",          "T=TT",  withCarry},
    {"sub.cc.WORD",          "T=TT",  withCarry},
    {"mad.hi|lo.cc.WORD",    "T=TTT", withCarry},
    {"addc{.cc}.WORD",       "T=TT",  withCarry},
    {"subc{.cc}.WORD",       "T=TT",  withCarry},
    {"madc.hi|lo{.cc}.WORD", "T=TTT", withCarry},

    // Bits
    {"and.pred|BITS",            "T=TT",   binary<Binary::And>},
    {"or.pred|BITS",             "T=TT",   binary<Binary::Or>},
    {"xor.pred|BITS",            "T=TT",   binary<Binary::Xor>},
    {"not.pred|BITS",            "T=T",    invert},
    {"cnot.BITS",                "T=T",    isZero},
    {"lop3.b32",                 "T=TTTu", library, "lop3"},
    {"shl.BITS",                 "T=Tu",   library, "shl_$T"},
    {"shr.BITS|INT",             "T=Tu",   library, "shr_$T"},
    {"shf.l|r.wrap.b32",         "T=TTu",  swapped, "fsh$1"},
    {"shf.l|r.clamp.b32",        "T=TTu",  swapped, "nvvm.fsh$1.clamp"},
    {"popc.b32|b64",             "u=T",    intrinsic, "ctpop"},
    {"clz.b32|b64",              "u=T0",   intrinsic, "ctlz"},
    {"brev.b32|b64",             "T=T",    intrinsic, "bitreverse"},
    {"bfind.WORD",               "u=T0",   intrinsic, "nvvm.flo.$t"},
    {"bfind.shiftamt.WORD",      "u=T1",   intrinsic, "nvvm.flo.$t"},
    {"fns.b32",                  "T=Tuu",  intrinsic, "nvvm.fns"},
    {"bfe.WORD",                 "T=Tuu",  library, "bfe_$T"},
    {"bfi.b32|b64",              "T=TTuu", library, "bfi_$T"},
    {"bmsk.clamp|wrap.b32",      "T=uu",   intrinsic, "nvvm.bmsk.$1"},
    {"szext.clamp|wrap.s32",     "T=Tu",   intrinsic, "nvvm.sext.$1"},
    {"szext.clamp|wrap.u32",     "T=Tu",   intrinsic, "nvvm.zext.$1"},
    {"prmt{.f4e|b4e}.b32",       "T=TTT",  intrinsic, "nvvm.prmt.$1"},
    {"prmt.rc8|ecl|ecr|rc16.b32", "T=T_T", intrinsic, "nvvm.prmt.$1"},

    // float and double
    {"add{.ROUND}{.ftz}{.sat}.f32",    "T=TT",  library, "add_$T"},
    {"sub{.ROUND}{.ftz}{.sat}.f32",    "T=TT",  library, "sub_$T"},
    {"mul{.ROUND}{.ftz}{.sat}.f32",    "T=TT",  library, "mul_$T"},
    {"fma.ROUND{.ftz}{.sat}.f32",      "T=TTT", library, "fma_$T"},
    {"mad{.ROUND}{.ftz}{.sat}.f32",    "T=TTT", library, "fma_$T"},
    {"div.ROUND|approx|full{.ftz}.f32", "T=TT", library, "div_$T"},
    {"add{.ROUND}.f64",                "T=TT",  library, "add_$T"},
    {"sub{.ROUND}.f64",                "T=TT",  library, "sub_$T"},
    {"mul{.ROUND}.f64",                "T=TT",  library, "mul_$T"},
    {"fma.ROUND.f64",                  "T=TTT", library, "fma_$T"},
    {"mad.ROUND.f64",                  "T=TTT", library, "fma_$T"},
    {"div.ROUND.f64",                  "T=TT",  library, "div_$T"},
    {"rcp.ROUND|approx{.ftz}.f32|f64",  "T=T",  library, "rcp_$T"},
    {"sqrt.ROUND|approx{.ftz}.f32|f64", "T=T",  library, "sqrt_$T"},
    {"rsqrt.approx{.ftz}.f32|f64",     "T=T",   library, "rsqrt_$T"},
    {"sin.approx{.ftz}.f32",           "T=T",   intrinsic, "nvvm.sin.approx.$2.f"},
    {"cos.approx{.ftz}.f32",           "T=T",   intrinsic, "nvvm.cos.approx.$2.f"},
    {"lg2.approx{.ftz}.f32",           "T=T",   intrinsic, "nvvm.lg2.approx.$2.f"},
    {"copysign.f32|f64",               "T=TT",  swapped, "copysign"},
    {"testp.finite.f32|f64",           "p=T",   isOfClass<fcFinite>},
    {"testp.infinite.f32|f64",         "p=T",   isOfClass<fcInf>},
    {"testp.number.f32|f64",           "p=T",   isOfClass<fcAllFlags ^ fcNan>},
    {"testp.notanumber.f32|f64",       "p=T",   isOfClass<fcNan>},
    {"testp.normal.f32|f64",           "p=T",   isOfClass<fcNormal | fcZero>},
    {"testp.subnormal.f32|f64",        "p=T",   isOfClass<fcSubnormal>},

    // half and bfloat16
    {"add{.rn}{.ftz}{.sat}.HALF|BRAIN",    "T=TT",  library, "add_$T"},
    {"sub{.rn}{.ftz}{.sat}.HALF|BRAIN",    "T=TT",  library, "sub_$T"},
    {"mul{.rn}{.ftz}{.sat}.HALF|BRAIN",    "T=TT",  library, "mul_$T"},
    {"fma.rn{.ftz}{.sat|relu}.HALF|BRAIN", "T=TTT", library, "fma_$T"},

    // All floating-point types
    {"abs{.ftz}.HALF|BRAIN|f32|f64",       "T=T",  library, "abs_$T"},
    {"neg{.ftz}.HALF|BRAIN|f32|f64",       "T=T",  library, "neg_$T"},
    {"min{.ftz}{.NaN}.HALF|BRAIN|f32|f64", "T=TT", library, "min_$T"},
    {"max{.ftz}{.NaN}.HALF|BRAIN|f32|f64", "T=TT", library, "max_$T"},
    {"ex2.approx{.ftz}.HALF|BRAIN|f32",    "T=T",  library, "ex2_$T"},
    {"tanh.approx.HALF|BRAIN|f32",         "T=T",  library, "tanh_$T"},

    // Comparison and selection
    {"setp.INTTEST{.LOGIC}.BITS|INT",                                      "p=TT?p", setPredicate},
    {"setp.FLOATTEST{.LOGIC}{.ftz}.HALF|BRAIN|f32",                        "p=TT?p", setPredicate},
    {"setp.FLOATTEST{.LOGIC}.f64",                                         "p=TT?p", setPredicate},
    {"set.INTTEST{.LOGIC}.s32|u32|f16|bf16|f32.BITS|INT",                  "T=SS?p", setValue},
    {"set.FLOATTEST{.LOGIC}{.ftz}.INT|f16|bf16|f32.f16|bf16|f32",          "T=SS?p", setValue},
    {"set.FLOATTEST{.LOGIC}.s32|u32|f16|bf16|f32.f64",                     "T=SS?p", setValue},
    {"set.FLOATTEST{.LOGIC}{.ftz}.s32|u32|f16x2|bf16x2.f16x2|bf16x2",      "T=SS?p", setValue},
    {"selp.VALUE",               "T=TTp", select},
    {"slct.VALUE.s32",           "T=TTS", selectBySign},
    {"slct{.ftz}.VALUE.f32",     "T=TTS", selectBySign},

    // Moves and conversions
    {"mov.pred|VALUE|b128",                          "T=T",   copy},
    {"mov.v2|v4.VALUE",                              "*=*",   copyVector},
    {"cvt{.sat}.ANYINT.ANYINT",                      "T=S",   convertInteger},
    {"cvt.WHOLE{.ftz}{.sat}.ANYINT.FLOAT",           "T=S",   library, "cvt_$T_$S"},
    {"cvt{.ROUND}{.ftz}{.sat}.FLOAT.ANYINT",         "T=S",   library, "cvt_$T_$S"},
    {"cvt{.ROUND|WHOLE}{.ftz}{.sat}.FLOAT.FLOAT",    "T=S",   library, "cvt_$T_$S"},
    {"cvt.rn|rz{.relu}{.satfinite}.f16|bf16.f32",    "T=S",   library, "cvt_$T_$S"},
    {"cvt.rn|rz{.relu}{.satfinite}.f16x2|bf16x2.f32", "T=SS", convertPair, "cvt_$T_$S"},
    {"cvt.rn.satfinite{.relu}.FP8X2.f32",            "T=SS",  convertPair, "cvt_$T_$S"},
    {"cvt.rn.satfinite{.relu}.FP8X2.f16x2",          "T=S",   library, "cvt_$T_$S"},
    {"cvt.rn{.relu}.f16x2.FP8X2",                    "T=S",   library, "cvt_$T_$S"},
    {"cvt.rna{.satfinite}.tf32.f32",                 "T=S",   library, "cvt_tf32_f32"},
    {"cvt.pack.sat.s16|u16.s32",                     "u=SS",  convertAndPack},
    {"cvt.pack.sat.s2|u2|s4|u4|s8|u8.s32.b32",       "u=SSu", convertAndPack},
};
// clang-format on

} // namespace

Value *compare(BoundOp &op, StringRef name, const DataType &type, Value *left, Value *right) {
  const Relation &relation =
      *find_if(kRelations, [&](const Relation &row) { return row.name == name; });
  if (!type.isFloat())
    return op.builder.CreateICmp(
        type.isSigned() ? relation.onSigned : ICmpInst::getUnsignedPredicate(relation.onSigned),
        left, right);
  if (type.bits == 16 || op.has("ftz"))
    for (Value **side : {&left, &right})
      *side = op.callLibrary("comparable_" + type.name, op.builder.getFloatTy(), *side);
  return op.builder.CreateFCmp(relation.onFloats, left, right);
}

Value *clampTo(IRBuilderBase &builder, Value *value, unsigned bits, bool isSigned) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  const APInt highest = APInt::getLowBitsSet(width, isSigned ? bits - 1 : bits);
  const APInt lowest = isSigned ? ~highest : APInt::getZero(width);
  value = builder.CreateBinaryIntrinsic(Intrinsic::smin, value, builder.getInt(highest));
  return builder.CreateBinaryIntrinsic(Intrinsic::smax, value, builder.getInt(lowest));
}

ArrayRef<Form> arithmeticForms() { return kForms; }

} // namespace vx::ptx
