#include "simx/translator/emit/Streams.h"

#include "simx/translator/emit/Interleaving.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

#include <utility>

namespace vx::simx::jit {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// Frames, teams and stack rows are all laid out in cache lines.
constexpr llvm::Align kChunkAlignment = llvm::Align::Constant<16>();

Value *assembleFrom(Builder &builder, llvm::ArrayRef<Pick> picks, llvm::ArrayRef<Value *> sources) {
  llvm::SmallVector<int, 16> indices(picks.size(), llvm::PoisonMaskElem);
  if (sources.size() <= 2) {
    const unsigned width =
        llvm::cast<llvm::FixedVectorType>(sources[0]->getType())->getNumElements();
    for (const auto [index, pick] : llvm::zip(indices, picks))
      if (llvm::is_contained(sources, pick.vector))
        index = pick.index + (pick.vector == sources[0] ? 0 : width);
    return builder.CreateShuffleVector(sources.front(), sources.back(), indices);
  }
  const size_t half = llvm::PowerOf2Ceil(sources.size()) / 2;
  for (const auto [position, pick] : llvm::enumerate(picks))
    if (llvm::is_contained(sources, pick.vector))
      indices[position] =
          position + (llvm::is_contained(sources.take_front(half), pick.vector) ? 0 : picks.size());
  Value *first = assembleFrom(builder, picks, sources.take_front(half));
  return builder.CreateShuffleVector(first, assembleFrom(builder, picks, sources.drop_front(half)),
                                     indices);
}

} // namespace

Streams::Streams(llvm::Function &function, Host host)
    : function(function), host(host), chunkLanes(host == Host::Avx512 ? 16 : 8),
      scalar(newBlock(), llvm::InstSimplifyFolder(function.getDataLayout())) {
  for (unsigned chunk = 0; chunk < chunkCount; ++chunk)
    builders.push_back(
        std::make_unique<Builder>(newBlock(), llvm::InstSimplifyFolder(function.getDataLayout())));
}

void Streams::close() {
  for (const std::unique_ptr<Builder> &builder : builders)
    builder->GetInsertBlock()->eraseFromParent();
}

void Streams::sync() {
  hasStored |= std::exchange(chunksStore, false);
  syncs += builders.front()->GetInsertBlock()->empty() ? 0 : 1;
  const auto blockOf = [](const auto &builder) { return builder->GetInsertBlock(); };
  appendInterleaved(*scalar.GetInsertBlock(), llvm::map_to_vector(builders, blockOf), host);
}

bool Streams::isPending(const Bundle &bundle) const {
  return llvm::any_of(llvm::zip(bundle, builders), [](const auto &pair) {
    const auto *instruction = llvm::dyn_cast<Instruction>(std::get<0>(pair));
    return instruction != nullptr &&
           instruction->getParent() == std::get<1>(pair)->GetInsertBlock();
  });
}

Streams::Mark Streams::mark() const {
  Mark result;
  for (const std::unique_ptr<Builder> &builder : builders) {
    BasicBlock *block = builder->GetInsertBlock();
    result.push_back(block->empty() ? nullptr : &block->back());
  }
  return result;
}

void Streams::insertAt(const Mark &mark, llvm::function_ref<void()> build) {
  for (const auto &[builder, last] : llvm::zip_equal(builders, mark)) {
    BasicBlock *block = builder->GetInsertBlock();
    const bool isInStream = last != nullptr && last->getParent() == block;
    builder->SetInsertPoint(block, isInStream ? std::next(last->getIterator()) : block->begin());
  }
  build();
  for (const std::unique_ptr<Builder> &builder : builders)
    builder->SetInsertPoint(builder->GetInsertBlock());
}

Value *Streams::chunkOf(const Bundle &bundle, unsigned first) {
  const unsigned chunk = first / chunkLanes;
  return isScalar(bundle) ? builders[chunk]->CreateVectorSplat(chunkLanes, bundle.front())
                          : bundle[chunk];
}

Bundle Streams::spread(const Bundle &bundle) {
  return generate([&](Builder &, unsigned first) { return chunkOf(bundle, first); });
}

Bundle Streams::constant(const LanePattern &pattern, unsigned bits) {
  return generate([&](Builder &builder, unsigned first) {
    llvm::SmallVector<llvm::Constant *, 16> elements;
    for (unsigned lane = first; lane < first + chunkLanes; ++lane)
      elements.push_back(builder.getIntN(bits, pattern[lane] & lowBits(bits)));
    return llvm::ConstantVector::get(elements);
  });
}

Bundle Streams::cast(Instruction::CastOps kind, const Bundle &bundle, llvm::Type *element) {
  return map(
      [&](Builder &builder, Value *value) {
        return builder.CreateCast(kind, value, typeLike(value, element));
      },
      bundle);
}

Bundle Streams::binary(Instruction::BinaryOps kind, const Bundle &a, const Bundle &b) {
  return map([&](Builder &builder, Value *x, Value *y) { return builder.CreateBinOp(kind, x, y); },
             a, b);
}

Bundle Streams::binary(Instruction::BinaryOps kind, const Bundle &a, uint64_t b) {
  return map(
      [&](Builder &builder, Value *x) { return builder.CreateBinOp(kind, x, integerLike(x, b)); },
      a);
}

Bundle Streams::select(const Bundle &truth, const Bundle &ifSo, const Bundle &ifNot) {
  return map([](Builder &builder, Value *holds, Value *x,
                Value *y) { return builder.CreateSelect(holds, x, y); },
             truth, ifSo, ifNot);
}

Value *Streams::maskOf(const Bundle &truths) {
  if (isScalar(truths))
    return scalar.CreateSExt(truths.front(), i32);
  const Bundle parts = generate([&](Builder &builder, unsigned first) {
    Value *bits = builder.CreateBitCast(chunkOf(truths, first), builder.getIntNTy(chunkLanes));
    return builder.CreateShl(builder.CreateZExt(bits, i32), first);
  });
  sync();
  Value *mask = scalar.getInt32(0);
  for (Value *part : parts)
    mask = scalar.CreateOr(mask, part);
  return mask;
}

Bundle Streams::truthsOf(Value *mask) {
  if (host == Host::Avx512)
    return generate([&](Builder &builder, unsigned first) {
      Value *bits =
          builder.CreateTrunc(builder.CreateLShr(mask, first), builder.getIntNTy(chunkLanes));
      return builder.CreateBitCast(bits,
                                   llvm::FixedVectorType::get(builder.getInt1Ty(), chunkLanes));
    });
  // A blend looks at sign bits alone.
  LanePattern shifts;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    shifts[lane] = kLanes - 1 - lane;
  return map([](Builder &builder, Value *bits) { return builder.CreateIsNeg(bits); },
             binary(Instruction::Shl, {mask}, constant(shifts, 32)));
}

Bundle Streams::load(Value *address, unsigned bits) {
  return generate([&](Builder &builder, unsigned first) {
    return builder.CreateAlignedLoad(
        llvm::FixedVectorType::get(builder.getIntNTy(bits), chunkLanes),
        builder.CreatePtrAdd(address, builder.getInt64(first * bits / 8)), kChunkAlignment);
  });
}

void Streams::store(const Bundle &bundle, Value *address, Value *mask) {
  const unsigned bits = bundle.front()->getType()->getScalarSizeInBits();
  Bundle values = bundle;
  if (mask != nullptr) {
    // LLVM would make a masked store of it, which is slow to make or to read back.
    const Bundle old = load(address, bits);
    for (Value *chunk : old)
      llvm::cast<llvm::LoadInst>(chunk)->setVolatile(true);
    values = select(truthsOf(mask), bundle, old);
  }
  generate([&](Builder &builder, unsigned first) {
    Value *chunk = chunkOf(values, first);
    return builder.CreateAlignedStore(
        chunk, builder.CreatePtrAdd(address, builder.getInt64(first * bits / 8)), kChunkAlignment);
  });
}

Value *Streams::at(Value *address, int64_t offset) {
  return scalar.CreatePtrAdd(address, scalar.getInt64(offset));
}

Value *Streams::read(llvm::Type *type, Value *address, int64_t offset) {
  return scalar.CreateLoad(type, at(address, offset));
}

void Streams::write(Value *value, Value *address, int64_t offset) {
  scalar.CreateStore(value, at(address, offset));
}

BasicBlock *Streams::newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }

void Streams::continueIf(Value *condition, BasicBlock *otherwise, bool isLikely) {
  BasicBlock *next = newBlock();
  scalar.CreateCondBr(condition, next, otherwise,
                      isLikely ? llvm::MDBuilder(function.getContext()).createLikelyBranchWeights()
                               : nullptr);
  scalar.SetInsertPoint(next);
}

void Streams::forEachLane(Value *mask, llvm::function_ref<void(Value *)> body) {
  BasicBlock *before = scalar.GetInsertBlock();
  BasicBlock *loop = newBlock();
  scalar.CreateBr(loop);

  // The builder would look through the phi, so the loop is completed without it.
  scalar.SetInsertPoint(loop);
  llvm::PHINode *left = scalar.CreatePHI(i32, 2);
  Value *rest = scalar.Insert(llvm::BinaryOperator::CreateAnd(
      left, scalar.Insert(llvm::BinaryOperator::CreateAdd(left, scalar.getInt32(kAllLanes)))));
  left->addIncoming(mask, before);
  left->addIncoming(rest, loop);
  Value *isLast =
      scalar.Insert(new llvm::ICmpInst(llvm::CmpInst::ICMP_EQ, rest, scalar.getInt32(0)));
  BasicBlock *done = newBlock();
  scalar.SetInsertPoint(scalar.CreateCondBr(isLast, done, loop));
  body(scalar.CreateZExt(lowestBit(left), i64));
  scalar.SetInsertPoint(done);
}

Value *Streams::entryOf(llvm::Constant *array, Value *index) {
  llvm::GlobalVariable *&table = arrays[array];
  if (table == nullptr)
    table = new llvm::GlobalVariable(*function.getParent(), array->getType(), /*isConstant=*/true,
                                     llvm::GlobalValue::PrivateLinkage, array);
  llvm::Type *element = array->getType()->getArrayElementType();
  return scalar.CreateLoad(element, scalar.CreateGEP(element, table, index));
}

Value *Streams::highestBit(Value *mask) {
  return scalar.CreateXor(
      scalar.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, mask, scalar.getTrue()), kLanes - 1);
}

Value *Streams::lowestBit(Value *mask) {
  return scalar.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, mask, scalar.getTrue());
}

Value *Streams::countBits(Value *mask) {
  return scalar.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, mask);
}

Value *assemble(Builder &builder, llvm::ArrayRef<Pick> picks) {
  llvm::SmallSetVector<Value *, 16> sources;
  for (const Pick &pick : picks)
    if (pick.vector != nullptr)
      sources.insert(pick.vector);
  return assembleFrom(builder, picks, sources.getArrayRef());
}

} // namespace vx::simx::jit
