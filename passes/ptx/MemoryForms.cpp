// The instructions that access memory or convert addresses. Vortex has one kind of load and one of
// store, and its caches are coherent, so cache operators, eviction hints and scopes change nothing.

#include "passes/Target.h"
#include "passes/ptx/BoundOp.h"

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr unsigned kWidestAccess = 128;

constexpr std::pair<StringLiteral, AtomicOrdering> kOrderings[] = {
    {"relaxed", AtomicOrdering::Monotonic},
    {"acquire", AtomicOrdering::Acquire},
    {"release", AtomicOrdering::Release},
    {"acq_rel", AtomicOrdering::AcquireRelease},
};

AtomicOrdering orderingOf(const BoundOp &op, AtomicOrdering otherwise) {
  for (const auto &[name, ordering] : kOrderings)
    if (op.has(name))
      return ordering;
  return otherwise;
}

/// Programs poll with ld.cg in a volatile asm, since on NVIDIA's devices it bypasses the L1 cache.
bool isVolatile(const BoundOp &op) {
  return op.has("volatile") || op.has("mmio") || op.has("cv") ||
         (op.has("cg") && op.isInVolatileAsm);
}

/// Vortex has no vector accesses, so each element gets its own. But programs publish a status and a
/// value in one volatile or ordered vector, and NVIDIA's devices never show half of it.
unsigned elementsPerAccess(const BoundOp &op) {
  const bool synchronizes =
      op.has("volatile") || isStrongerThanUnordered(orderingOf(op, AtomicOrdering::NotAtomic));
  return synchronizes && op.vectorLength() * op.type().bits <= kWidestAccess ? op.vectorLength()
                                                                             : 1;
}

Value *partAddress(BoundOp &op, Type *type, unsigned index) {
  return index == 0 ? op[0] : op.builder.CreateConstGEP1_32(type, op[0], index);
}

Align alignmentOf(const Type *type) { return Align(type->getPrimitiveSizeInBits() / 8); }

/// The first part has the alignment of the whole vector, which check-alignment holds it to.
Align partAlignment(const BoundOp &op, const Type *type, unsigned index) {
  const Align whole(std::min(op.vectorLength() * op.type().bits, kWidestAccess) / 8);
  return commonAlignment(whole, index * alignmentOf(type).value());
}

Value *loadPart(BoundOp &op, Type *type, unsigned index) {
  Value *address = partAddress(op, type, index);
  if (type->isIntegerTy(kWidestAccess))
    return op.callLibrary("load_whole", type, address);
  LoadInst *load =
      op.builder.CreateAlignedLoad(type, address, partAlignment(op, type, index), isVolatile(op));
  load->setAtomic(orderingOf(op, AtomicOrdering::NotAtomic));
  return load;
}

void storePart(BoundOp &op, Value *value, unsigned index) {
  Type *type = value->getType();
  Value *address = partAddress(op, type, index);
  if (type->isIntegerTy(kWidestAccess))
    op.callLibrary("store_whole", op.builder.getVoidTy(), {address, value});
  else
    op.builder.CreateAlignedStore(value, address, partAlignment(op, type, index), isVolatile(op))
        ->setAtomic(orderingOf(op, AtomicOrdering::NotAtomic));
}

Value *load(BoundOp &op) {
  const unsigned together = elementsPerAccess(op);
  Type *type = together == 1 ? op.irType() : op.builder.getIntNTy(together * op.type().bits);
  SmallVector<Value *> values;
  for (unsigned i = 0; i < op.vectorLength() / together; ++i)
    append_range(values, op.unpack(loadPart(op, type, i), together));
  return values.size() == 1 ? values.front() : op.makeStruct(values);
}

Value *store(BoundOp &op) {
  const std::vector<Operand> operands = op.unread.size() == 1 && op.vectorLength() > 1
                                            ? op.elements(op.unread.front())
                                            : op.unread.vec();
  if (operands.size() != op.vectorLength() || op.unread.size() != 1) {
    op.fail("expected an address and " + Twine(op.vectorLength()) + " values");
    return nullptr;
  }
  const unsigned together = elementsPerAccess(op);
  Type *type = together == 1 ? op.irType() : op.builder.getIntNTy(op.type().bits);
  SmallVector<Value *> values;
  for (const Operand &operand : operands)
    values.push_back(op.read(operand, type));
  for (unsigned i = 0; i < op.vectorLength() / together; ++i)
    storePart(op, op.pack(ArrayRef(values).slice(i * together, together)), i);
  return nullptr;
}

AtomicRMWInst::BinOp atomicOperation(const BoundOp &op) {
  using enum AtomicRMWInst::BinOp;
  const bool isSigned = op.type().isSigned();
  const std::pair<StringLiteral, AtomicRMWInst::BinOp> operations[] = {
      {"add", op.type().isFloat() ? FAdd : Add},
      {"min", isSigned ? Min : UMin},
      {"max", isSigned ? Max : UMax},
      {"inc", UIncWrap},
      {"dec", UDecWrap},
      {"and", And},
      {"or", Or},
      {"xor", Xor},
  };
  for (const auto &[name, operation] : operations)
    if (op.has(name))
      return operation;
  return Xchg;
}

/// The type in which LLVM does arithmetic on the operand.
Type *arithmeticType(BoundOp &op) {
  const DataType &element = op.type().element();
  if (!element.isFloat() || element.bits != 16)
    return op.irType();
  Type *type = element.name == "f16" ? op.builder.getHalfTy() : op.builder.getBFloatTy();
  return op.isPacked() ? FixedVectorType::get(type, 2) : type;
}

Value *update(BoundOp &op) {
  return op.builder.CreateAtomicRMW(
      atomicOperation(op), op[0], op.builder.CreateBitCast(op[1], arithmeticType(op)),
      alignmentOf(op.irType()), orderingOf(op, AtomicOrdering::Monotonic));
}

Value *compareAndSwap(BoundOp &op) {
  const AtomicOrdering ordering = orderingOf(op, AtomicOrdering::Monotonic);
  Value *outcome =
      op.builder.CreateAtomicCmpXchg(op[0], op[1], op[2], alignmentOf(op.irType()), ordering,
                                     AtomicCmpXchgInst::getStrongestFailureOrdering(ordering));
  return op.builder.CreateExtractValue(outcome, 0);
}

Value *fence(BoundOp &op) {
  op.builder.CreateFence(AtomicOrdering::SequentiallyConsistent);
  return nullptr;
}

/// A shared address is an offset into the block's share, and a local or constant one a low word.
Value *convertAddress(BoundOp &op) {
  IRBuilderBase &builder = op.builder;
  const StringRef space = op.choice(2);
  if (space == "global" || space.starts_with("param"))
    return op[0];
  if (!op.has("to"))
    return builder.CreateAddrSpaceCast(op.pointerIn(space, op[0]), builder.getPtrTy());
  if (!space.starts_with("shared"))
    return builder.CreateTrunc(op[0], builder.getInt32Ty());
  return builder.CreateAddrSpaceCast(reinterpret(builder, op[0], builder.getPtrTy()),
                                     builder.getPtrTy(kSharedAddressSpace));
}

/// Nothing looks at a cache policy.
Value *anyPolicy(BoundOp &op) { return op.builder.getInt64(0); }

/// The fourth operand of cp.async is a number of bytes, or a predicate that says to copy none.
Value *copyAsync(BoundOp &op) {
  IRBuilderBase &builder = op.builder;
  Value *bytes = op[2];
  const auto *size = dyn_cast<ConstantInt>(bytes);
  if (size && !is_contained({4, 8, 16}, size->getSExtValue()))
    op.fail("the size must be 4, 8 or 16");
  Value *sourceBytes = op.sources.size() > 3 ? op[3] : bytes;
  if (op.sources.size() > 3) {
    const ArrayRef<AllocaInst *> slots = op.registers.find(op.instruction.operands[3].name);
    if (!slots.empty() && slots.front()->getAllocatedType()->isIntegerTy(1))
      sourceBytes = builder.CreateSelect(builder.CreateIsNull(op[3]), bytes, builder.getInt32(0));
  }
  return op.callLibrary("cp_async", builder.getVoidTy(), {op[0], op[1], bytes, sourceBytes});
}

/// The intrinsic takes only a constant. A count that is not one yet waits for every group.
Value *waitForGroups(BoundOp &op) {
  Value *pending = llvm::isa<ConstantInt>(op[0]) ? op[0] : op.builder.getInt32(0);
  return op.callIntrinsic(op.callee(), pending);
}

/// The count is 1 unless it is given.
Value *arrive(BoundOp &op) {
  Value *count = op.sources.size() > 1 ? op[1] : op.builder.getInt32(1);
  return op.callLibrary(op.callee(), op.builder.getInt64Ty(), {op[0], count});
}

/// The barrier's phase ends only when the copies have, so for a checker this is a wait.
Value *arriveAfterCopies(BoundOp &op) {
  op.callIntrinsic("nvvm.cp.async.wait.all", {});
  return op.has("noinc") ? arrive(op) : nullptr;
}

// clang-format off
constexpr Form kForms[] = {
    {"ld{.weak|volatile}{.SPACE}{.ca|cg|cs|lu|cv}{.nc}{.EVICT}{.PRIORITY}{.HINT}{.PREFETCH}{.v2|v4}.STORED", "T=a", load},
    {"ld{.mmio}.relaxed|acquire.SCOPE{.SPACE}{.EVICT}{.HINT}{.PREFETCH}{.v2|v4}.STORED",                     "T=a", load},
    {"ldu{.global}{.v2|v4}.STORED",                                                                          "T=a", load},
    {"ld.PARAM{.v2|v4}.STORED",                                                                              "T=a", load},
    {"st.PARAM{.v2|v4}.STORED",                                                                              "=a*", store},
    {"st{.weak|volatile}{.SPACE}{.wb|cg|cs|wt}{.EVICT}{.PRIORITY}{.HINT}{.v2|v4}.STORED",                    "=a*", store},
    {"st{.mmio}.relaxed|release.SCOPE{.SPACE}{.EVICT}{.HINT}{.v2|v4}.STORED",                                "=a*", store},

    {"atom{.ORDER}{.SCOPE}{.SPACE}.cas.BITS",                              "T=aTT", compareAndSwap},
    {"atom{.ORDER}{.SCOPE}{.SPACE}{.HINT}.exch|LOGIC.b32|b64",             "T=aT",  update},
    {"atom{.ORDER}{.SCOPE}{.SPACE}{.HINT}.add|min|max|inc|dec.WORD",       "T=aT",  update},
    {"atom{.ORDER}{.SCOPE}{.SPACE}{.HINT}.add{.noftz}.HALF|BRAIN|f32|f64", "T=aT",  update},
    {"red{.ORDER}{.SCOPE}{.SPACE}{.HINT}.LOGIC.b32|b64",                   "=aT",   update},
    {"red{.ORDER}{.SCOPE}{.SPACE}{.HINT}.add|min|max|inc|dec.WORD",        "=aT",   update},
    {"red{.ORDER}{.SCOPE}{.SPACE}{.HINT}.add{.noftz}.HALF|BRAIN|f32|f64",  "=aT",   update},

    {"membar.cta|gl|sys",                      "=", fence},
    {"membar.proxy.alias",                     "=", fence},
    {"fence.proxy.alias",                      "=", fence},
    {"fence{.sc|acq_rel|acquire|release}.SCOPE", "=", fence},

    {"cvta{.to}.SPACE.u32|u64",     "T=T", convertAddress},
    {"cvta{.to}.PARAM.u64",         "T=T", convertAddress},
    {"isspacep.global|local|const", "p=l", intrinsic, "nvvm.isspacep.$1"},
    {"isspacep.param",              "p=l", library,   "is_parameter"},
    {"isspacep.SHARED",             "p=l", intrinsic, "nvvm.isspacep.shared"},

    {"prefetch{.global|local}.L1|L2|PRIORITY",   "=a",  nothing},
    {"prefetchu.L1",                             "=a",  nothing},
    {"applypriority{.global}.L2::evict_normal",  "=au", nothing},
    {"discard{.global}.L2",                      "=au", nothing},
    {"createpolicy.fractional.PRIORITY{.PRIORITY}.b64",     "T=?f",  anyPolicy},
    {"createpolicy.range{.global}.PRIORITY{.PRIORITY}.b64", "T=auu", anyPolicy},
    {"createpolicy.cvt.L2.b64",                             "T=T",   anyPolicy},

    // A copy is done at once, so waiting makes no code, only a note.
    {"cp.async.ca|cg.SHARED.global{.HINT}{.PREFETCH}", "=agu?u", copyAsync},
    {"cp.async.commit_group",                          "=",      intrinsic, "nvvm.cp.async.commit.group"},
    {"cp.async.wait_all",                              "=",      intrinsic, "nvvm.cp.async.wait.all"},
    {"cp.async.wait_group",                            "=u",     waitForGroups, "nvvm.cp.async.wait.group"},
    {"cp.async.mbarrier.arrive{.noinc}{.SHARED}.b64",  "=a",     arriveAfterCopies, "mbarrier_arrive"},

    {"mbarrier.init{.SHARED}.b64",                                            "=au",   library, "mbarrier_init"},
    {"mbarrier.inval{.SHARED}.b64",                                           "=a",    nothing},
    {"mbarrier.arrive|arrive_drop{.noComplete}{.release}{.cta}{.SHARED}.b64", "T=a?u", arrive,  "mbarrier_$1"},
    {"mbarrier.test_wait{.acquire}{.cta}{.SHARED}.b64",                       "p=aT",  library, "mbarrier_test_wait"},
    {"mbarrier.test_wait.parity{.acquire}{.cta}{.SHARED}.b64",                "p=au",  library, "mbarrier_test_parity"},
    {"mbarrier.pending_count.b64",                                            "u=T",   library, "mbarrier_pending_count"},
};
// clang-format on

} // namespace

ArrayRef<Form> memoryForms() { return kForms; }

} // namespace vx::ptx
