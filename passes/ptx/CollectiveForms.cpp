// The instructions in which threads meet or work together, and those that pause or end a thread.
// They become NVVM's intrinsics, so that the later steps see inline PTX as they see built-ins.

#include "passes/ptx/BoundOp.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx::ptx {
namespace {

/// The intrinsics take the member mask first.
Value *maskFirst(BoundOp &op) {
  std::rotate(op.sources.begin(), op.sources.end() - 1, op.sources.end());
  return intrinsic(op);
}

Value *shuffle(BoundOp &op) {
  if (op.has("sync"))
    std::rotate(op.sources.begin(), op.sources.end() - 1, op.sources.end());
  const bool wantsPredicate = op.destination.kind == Operand::Kind::Pair;
  return op.callIntrinsic(op.callee() + (wantsPredicate ? "p" : ""), op.sources);
}

Value *barrier(BoundOp &op) {
  const bool isAligned = op.instruction.opcode == "bar" || op.has("aligned");
  const bool hasCount = op.sources.size() > (op.has("red") ? 2 : 1);
  return op.callIntrinsic("nvvm.barrier.cta." + op.callee() + (isAligned ? ".aligned" : "") +
                              (hasCount ? ".count" : ".all"),
                          op.sources);
}

/// The predicate comes last, whether or not a count precedes it.
Value *reducingBarrier(BoundOp &op) {
  if (op.unread.size() == 2)
    op.sources.push_back(op.read(op.unread.consume_front(), op.builder.getInt32Ty()));
  if (op.unread.size() != 1) {
    op.fail("expected 3 or 4 operands");
    return nullptr;
  }
  op.sources.push_back(op.read(op.unread.consume_front(), op.builder.getInt1Ty()));
  return barrier(op);
}

/// NVVM names the type of B only where it differs from that of A.
Value *anyMma(BoundOp &op) {
  const bool isMixed = &op.type(1) != &op.type(2);
  return op.callIntrinsic(op.callee() + (isMixed ? "." + op.type(2).name.str() : ""), {});
}

/// The last operand selects the lanes of each quad that give the metadata.
Value *sparseMma(BoundOp &op) {
  auto *call = cast_or_null<CallInst>(anyMma(op));
  if (!call)
    return nullptr;
  const unsigned last = call->arg_size() - 1;
  const ConstantRange allowed = call->getParamAttr(last, Attribute::Range).getRange();
  const auto *selector = dyn_cast<ConstantInt>(call->getArgOperand(last));
  if (selector && allowed.contains(selector->getValue()))
    return call;
  op.fail("the selector must be a constant below " + Twine(allowed.getUpper().getZExtValue()));
  call->eraseFromParent();
  return nullptr;
}

/// Only wmma's intrinsic has a rounding mode, and its fragments are the same.
Value *doubleMma(BoundOp &op) {
  const bool isDirected = !op.choice(6).empty() && !op.has("rn");
  return op.callIntrinsic(isDirected ? op.callee() : "nvvm.mma.m8n8k4.row.col.f64", {});
}

/// vxcc's own form, for front ends: the tf32 product with all the bits of its operands. NVVM has no
/// such intrinsic, so one is made up.
Value *singleMma(BoundOp &op) {
  auto *call = cast_or_null<CallInst>(op.callIntrinsic("nvvm.mma.m16n8k8.row.col.tf32", {}));
  if (call)
    call->setCalledFunction(
        call->getModule()->getOrInsertFunction("llvm." + op.callee(), call->getFunctionType(),
                                               call->getCalledFunction()->getAttributes()));
  return call;
}

/// The stride is the last operand, if there is one.
Value *accessFragment(BoundOp &op) {
  const bool hasStride = op.unread.size() > (op.has("store") ? 1 : 0);
  return op.callIntrinsic(op.callee() + (hasStride ? ".stride." : ".") + op.type().name,
                          op.sources);
}

// clang-format off
constexpr Form kForms[] = {
    {"bar{.cta}.sync",                            "=u?u", barrier, "sync"},
    {"bar{.cta}.arrive",                          "=uu",  barrier, "arrive"},
    {"bar{.cta}.red.popc.u32",                    "u=u*", reducingBarrier, "red.$3"},
    {"bar{.cta}.red.and|or.pred",                 "p=u*", reducingBarrier, "red.$3"},
    {"barrier{.cta}.sync{.aligned}",              "=u?u", barrier, "sync"},
    {"barrier{.cta}.arrive{.aligned}",            "=uu",  barrier, "arrive"},
    {"barrier{.cta}.red.popc{.aligned}.u32",      "u=u*", reducingBarrier, "red.$3"},
    {"barrier{.cta}.red.and|or{.aligned}.pred",   "p=u*", reducingBarrier, "red.$3"},
    {"bar.warp.sync",                             "=u",   intrinsic, "nvvm.bar.warp.sync"},

    {"shfl.sync.up|down|bfly|idx.b32",  "T=Tuuu", shuffle,   "nvvm.shfl.sync.$2.i32"},
    {"shfl.up|down|bfly|idx.b32",       "T=Tuu",  shuffle,   "nvvm.shfl.$1.i32"},
    {"vote.sync.all|any|uni.pred",      "p=pu",   maskFirst, "nvvm.vote.$2.sync"},
    {"vote.sync.ballot.b32",            "u=pu",   maskFirst, "nvvm.vote.ballot.sync"},
    {"vote.all|any|uni.pred",           "p=p",    intrinsic, "nvvm.vote.$1"},
    {"vote.ballot.b32",                 "u=p",    intrinsic, "nvvm.vote.ballot"},
    {"match.any.sync.b32",              "u=Tu",   maskFirst, "nvvm.match.any.sync.i32"},
    {"match.any.sync.b64",              "u=Tu",   maskFirst, "nvvm.match.any.sync.i64"},
    {"match.all.sync.b32",              "*=Tu",   maskFirst, "nvvm.match.all.sync.i32p"},
    {"match.all.sync.b64",              "*=Tu",   maskFirst, "nvvm.match.all.sync.i64p"},
    {"redux.sync.add.s32|u32",          "T=Tu",   intrinsic, "nvvm.redux.sync.add"},
    {"redux.sync.min|max.s32",          "T=Tu",   intrinsic, "nvvm.redux.sync.$2"},
    {"redux.sync.min|max.u32",          "T=Tu",   intrinsic, "nvvm.redux.sync.u$2"},
    {"redux.sync.LOGIC.b32",            "T=Tu",   intrinsic, "nvvm.redux.sync.$2"},
    {"activemask.b32",                  "T=",     intrinsic, "nvvm.activemask"},

    {"nanosleep.u32", "=T", intrinsic, "nvvm.nanosleep"},
    {"exit",          "=",  intrinsic, "nvvm.exit"},
    {"trap",          "=",  intrinsic, "trap"},
    {"brkpt",         "=",  intrinsic, "trap"},
    {"pmevent{.mask}", "=u", nothing},

    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.SHARED}.b16", "*=a", intrinsic, "nvvm.ldmatrix.sync.aligned.m8n8.$4.$5.b16"},
    {"movmatrix.sync.aligned.m8n8.trans.b16",                    "u=u", library,   "movmatrix"},

    {"mma.sync.aligned.m8n8k4|m16n8k8|m16n8k16.LAYOUT.LAYOUT.f16|f32.f16.f16.f16|f32", "*=*", intrinsic, "nvvm.mma.$3.$4.$5.$6.$9"},
    {"mma.sync.aligned.m16n8k8|m16n8k16.LAYOUT.LAYOUT.f32.bf16.bf16.f32",              "*=*", intrinsic, "nvvm.mma.$3.$4.$5.bf16"},
    {"mma.sync.aligned.m16n8k4|m16n8k8.LAYOUT.LAYOUT.f32.tf32.tf32.f32",               "*=*", intrinsic, "nvvm.mma.$3.$4.$5.tf32"},
    {"mma.sync.aligned.m16n8k8.row.col.f32.f32.f32.f32",                               "*=*", singleMma, "nvvm.mma.m16n8k8.row.col.f32"},
    {"mma.sync.aligned.m8n8k4.row.col{.ROUND}.f64.f64.f64.f64",                        "*=*", doubleMma, "nvvm.wmma.m8n8k4.mma.row.col.$6.f64"},
    {"mma.sync.aligned.m8n8k16|m16n8k16|m16n8k32.LAYOUT.LAYOUT{.satfinite}.s32.s8|u8.s8|u8.s32", "*=*", anyMma, "nvvm.mma.$3.$4.$5.$6.$S"},
    {"mma.sync.aligned.m8n8k32|m16n8k32|m16n8k64.LAYOUT.LAYOUT{.satfinite}.s32.s4|u4.s4|u4.s32", "*=*", anyMma, "nvvm.mma.$3.$4.$5.$6.$S"},
    {"mma.sync.aligned.m8n8k128|m16n8k128|m16n8k256.LAYOUT.LAYOUT.and|xor.popc.s32.b1.b1.s32",   "*=*", intrinsic,  "nvvm.mma.$6.popc.$3.$4.$5.b1"},

    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f16.f16.f16.f16",                       "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.f16.f16"},
    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f32.f16.f16.f32",                       "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.f32.f32"},
    {"mma.SPARSE.sync.aligned.m16n8k16|m16n8k32.row.col.f32.bf16.bf16.f32",                     "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.bf16"},
    {"mma.SPARSE.sync.aligned.m16n8k8|m16n8k16.row.col.f32.tf32.tf32.f32",                      "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.tf32"},
    {"mma.SPARSE.sync.aligned.m16n8k32|m16n8k64.row.col{.satfinite}.s32.s8|u8.s8|u8.s32",       "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.$7.$S"},
    {"mma.SPARSE.sync.aligned.m16n8k64|m16n8k128.row.col{.satfinite}.s32.s4|u4.s4|u4.s32",      "*=*", sparseMma, "nvvm.mma.sp.$4.row.col.$7.$S"},

    {"wmma.load.a|b|c.sync{.aligned}.TILE.LAYOUT{.SPACE}.FRAGMENT", "*=a*", accessFragment, "nvvm.wmma.$5.load.$2.$6"},
    {"wmma.store.d.sync{.aligned}.TILE.LAYOUT{.SPACE}.FRAGMENT",    "=a*",  accessFragment, "nvvm.wmma.$5.store.d.$6"},
    {"wmma.mma.sync{.aligned}.TILE.LAYOUT.LAYOUT.f16|f32.f16|f32",                       "*=*", intrinsic, "nvvm.wmma.$4.mma.$5.$6.$T.$S"},
    {"wmma.mma.sync{.aligned}.TILE.LAYOUT.LAYOUT{.ROUND}.f32|f64.bf16|tf32|f64.bf16|tf32|f64.f32|f64", "*=*", intrinsic, "nvvm.wmma.$4.mma.$5.$6.$7.$S"},
    {"wmma.mma.sync{.aligned}.TILE.LAYOUT.LAYOUT{.satfinite}.s32.s8|u8|s4|u4.s8|u8|s4|u4.s32", "*=*", intrinsic, "nvvm.wmma.$4.mma.$5.$6.$S.$7"},
    {"wmma.mma.sync{.aligned}.TILE.LAYOUT.LAYOUT.and|xor.popc.s32.b1.b1.s32",            "*=*", intrinsic, "nvvm.wmma.$4.mma.$7.popc.$5.$6.b1"},
};
// clang-format on

} // namespace

ArrayRef<Form> collectiveForms() { return kForms; }

} // namespace vx::ptx
