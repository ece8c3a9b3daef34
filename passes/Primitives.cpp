#include "passes/Primitives.h"

#include "isa/backend/DeviceShape.h"
#include "isa/instructions/Assembly.h"
#include "passes/Diagnostics.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using vx::isa::Csr;
using vx::isa::Opcode;

namespace vx {
namespace {

using enum InstructionUniformity;

/// What a primitive may be reordered with.
enum class Effect {
  None,    ///< Anything: it gives one value for as long as the thread lives.
  Warp,    ///< Memory accesses, but it depends on which lanes are active, or on when it runs.
  Barrier, ///< Nothing.
};

struct Primitive {
  StringLiteral name;
  Opcode opcode;
  Effect effect;
  InstructionUniformity uniformity;
};

constexpr StringLiteral kReadCsr = "__vx_csr";
/// Reads of the CSRs that change move to this name, since a call is convergent only if its callee
/// is.
constexpr StringLiteral kReadLiveCsr = "__vx_live_csr";
constexpr StringLiteral kRendezvous = "__vx_rendezvous";
constexpr StringLiteral kBallot = "__vx_vote_ballot";
constexpr StringLiteral kShuffleIndex = "__vx_shfl_idx";

// clang-format off
constexpr Primitive kPrimitives[] = {
    {kReadCsr,          Opcode::Csrrs,      Effect::None,    NeverUniform},
    {kReadLiveCsr,      Opcode::Csrrs,      Effect::Warp,    NeverUniform},
    {"__vx_bar",        Opcode::Bar,        Effect::Barrier, NeverUniform},
    {"__vx_bar_arrive", Opcode::BarArrive,  Effect::Barrier, NeverUniform},
    {"__vx_bar_wait",   Opcode::BarWait,    Effect::Barrier, NeverUniform},
    {"__vx_vote_all",   Opcode::VoteAll,    Effect::Warp,    AlwaysUniform},
    {"__vx_vote_any",   Opcode::VoteAny,    Effect::Warp,    AlwaysUniform},
    {"__vx_vote_uni",   Opcode::VoteUni,    Effect::Warp,    AlwaysUniform},
    {kBallot,           Opcode::VoteBallot, Effect::Warp,    AlwaysUniform},
    {"__vx_shfl_up",    Opcode::ShflUp,     Effect::Warp,    NeverUniform},
    {"__vx_shfl_down",  Opcode::ShflDown,   Effect::Warp,    NeverUniform},
    {"__vx_shfl_bfly",  Opcode::ShflBfly,   Effect::Warp,    NeverUniform},
    {kShuffleIndex,     Opcode::ShflIdx,    Effect::Warp,    NeverUniform},
    // These never become instructions by themselves.
    {kProductStep,      Opcode::MmaF16,     Effect::Warp,    NeverUniform},
    {kSoftwareStep,     Opcode::MmaF16,     Effect::Warp,    NeverUniform},
};
// clang-format on

/// The registers of which more is known than the rows above say.
struct CsrFacts {
  Csr first;
  Csr last;
  Effect effect;
  InstructionUniformity uniformity;
  uint64_t limit; ///< The value is below this; 0 if it may be anything.
};

constexpr uint64_t kMaxGridDimension = (uint64_t{1} << 31) - 1;
constexpr uint64_t kMaxBlockThreads = 1024;

constexpr CsrFacts kCsrFacts[] = {
    {Csr::LaneId, Csr::LaneId, Effect::None, NeverUniform, isa::kWarpLanes},
    {Csr::WarpId, Csr::CoreId, Effect::None, AlwaysUniform, 1 << 16},
    {Csr::ActiveLanes, Csr::ActiveLanes, Effect::Warp, AlwaysUniform, uint64_t{1} << 32},
    {Csr::BlockSlot, Csr::BlockWarps, Effect::None, AlwaysUniform, 256},
    {Csr::ThreadIdX, Csr::ThreadIdZ, Effect::None, NeverUniform, kMaxBlockThreads},
    {Csr::BlockIdX, Csr::BlockIdZ, Effect::None, AlwaysUniform, kMaxGridDimension},
    {Csr::BlockDimX, Csr::BlockDimZ, Effect::None, AlwaysUniform, kMaxBlockThreads + 1},
    {Csr::GridDimX, Csr::GridDimZ, Effect::None, AlwaysUniform, kMaxGridDimension + 1},
    {Csr::BlockSharedBase, Csr::KernelEntry, Effect::None, AlwaysUniform, 0},
    {Csr::Mhartid, Csr::Mhartid, Effect::None, NeverUniform, 0},
    {Csr::NumLanes, Csr::NumBarriers, Effect::None, AlwaysUniform, 0},
};

const Primitive *findPrimitive(const Function *function) {
  if (!function || !function->getName().starts_with("__vx_"))
    return nullptr;
  for (const Primitive &primitive : kPrimitives)
    if (function->getName() == primitive.name)
      return &primitive;
  return nullptr;
}

const CsrFacts *findCsrFacts(const CallBase &call) {
  const std::optional<Csr> csr = csrReadBy(call);
  for (const CsrFacts &facts : kCsrFacts)
    if (csr && facts.first <= *csr && *csr <= facts.last)
      return &facts;
  return nullptr;
}

AttributeList attributesFor(LLVMContext &context, Effect effect) {
  // Without nomerge, two reads of CSRs could become one with a variable number.
  AttrBuilder attributes(context);
  attributes.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::NoMerge);
  if (effect == Effect::None)
    attributes.addMemoryAttr(MemoryEffects::none());
  else
    attributes.addAttribute(Attribute::Convergent);
  if (effect == Effect::Warp)
    attributes.addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  if (effect != Effect::Barrier)
    attributes.addAttribute(Attribute::WillReturn).addAttribute(Attribute::NoCallback);
  return AttributeList().addFnAttributes(context, attributes);
}

void annotate(CallBase &call) {
  const CsrFacts *facts = findCsrFacts(call);
  if (call.getCalledFunction()->getName() == kReadCsr && (!facts || facts->effect != Effect::None))
    call.setCalledFunction(
        call.getModule()->getOrInsertFunction(kReadLiveCsr, call.getFunctionType()));

  Function &callee = *call.getCalledFunction();
  callee.setAttributes(attributesFor(call.getContext(), findPrimitive(&callee)->effect));
  call.setAttributes(callee.getAttributes());
  if (facts && facts->limit != 0) {
    call.addRangeRetAttr(ConstantRange(APInt(64, 0), APInt(64, facts->limit)));
    call.addRetAttr(Attribute::NoUndef);
  }
}

Value *createPrimitive(IRBuilderBase &builder, StringRef name, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (const Value *argument : arguments)
    types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *type = FunctionType::get(builder.getInt64Ty(), types, /*isVarArg=*/false);
  CallInst *call = builder.CreateCall(module.getOrInsertFunction(name, type), arguments);
  annotate(*call);
  return call;
}

// A primitive's result is its instruction's rd, and its arguments are rs1 and rs2.

std::string textOf(Opcode opcode) {
  return opcode == Opcode::Csrrs ? "csrr $0, $1" : isa::assemblyOf(opcode, {"$0", "$1", "$2"});
}

std::string constraintsOf(Opcode opcode) {
  if (opcode == Opcode::Csrrs)
    return "=r,i";
  const isa::OpcodeInfo &row = isa::infoOf(opcode);
  return std::string(row.hasField('d') ? "=r," : "") + (row.hasField('t') ? "r,r" : "r");
}

void expand(CallBase &call, const Primitive &primitive) {
  if (primitive.name == kReadLiveCsr && !llvm::isa<ConstantInt>(call.getArgOperand(0))) {
    reportError(call, "the number of a CSR must be a constant");
    return;
  }
  const Effect effect = primitive.effect;
  std::string constraints = constraintsOf(primitive.opcode);
  if (effect == Effect::Barrier)
    constraints += ",~{memory}";
  call.setCalledOperand(InlineAsm::get(call.getFunctionType(), textOf(primitive.opcode),
                                       constraints,
                                       /*hasSideEffects=*/effect != Effect::None));
}

} // namespace

bool isPrimitive(const Function &function) {
  return findPrimitive(&function) || function.getName() == kRendezvous;
}

void annotatePrimitives(Module &module) {
  for (Function &function : module)
    if (findPrimitive(&function))
      for (User *user : make_early_inc_range(function.users()))
        if (auto *call = dyn_cast<CallBase>(user))
          annotate(*call);
}

std::optional<InstructionUniformity> primitiveUniformity(const CallBase &call) {
  const Primitive *primitive = findPrimitive(call.getCalledFunction());
  if (!primitive)
    return std::nullopt;
  const CsrFacts *facts = findCsrFacts(call);
  return facts ? facts->uniformity : primitive->uniformity;
}

std::optional<Opcode> opcodeOfPrimitive(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  const Primitive *primitive = call ? findPrimitive(call->getCalledFunction()) : nullptr;
  return primitive ? std::optional(primitive->opcode) : std::nullopt;
}

std::optional<Csr> csrReadBy(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  if (!call || !is_contained({kReadCsr, kReadLiveCsr}, call->getCalledOperand()->getName()))
    return std::nullopt;
  if (const auto *number = dyn_cast<ConstantInt>(call->getArgOperand(0)))
    return static_cast<Csr>(number->getZExtValue());
  return std::nullopt;
}

Value *createCsrRead(IRBuilderBase &builder, Csr csr) {
  return createPrimitive(builder, kReadCsr, builder.getInt32(static_cast<uint32_t>(csr)));
}

Value *createBallot(IRBuilderBase &builder, Value *condition) {
  return createPrimitive(builder, kBallot, builder.CreateZExt(condition, builder.getInt64Ty()));
}

Value *createReadLane(IRBuilderBase &builder, Value *value, Value *lane) {
  constexpr uint64_t kClampToWarp = (isa::kWarpLanes - 1) << 6;
  return createPrimitive(builder, kShuffleIndex, {value, builder.CreateOr(lane, kClampToWarp)});
}

Value *createReadLowestLane(IRBuilderBase &builder, Value *value, Value *lanes) {
  return createReadLane(builder, value,
                        builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder.getTrue()));
}

void createRendezvous(IRBuilderBase &builder) {
  Module &module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(
      kRendezvous, attributesFor(module.getContext(), Effect::Barrier), builder.getVoidTy()));
}

void expandPrimitives(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (const Primitive *primitive = findPrimitive(callee))
      expand(*call, *primitive);
    else if (callee && callee->getName() == kRendezvous)
      call->eraseFromParent();
  }
}

} // namespace vx
