// Builds a straight run of code as several streams: one for scalars, and one for each chunk of a
// warp that the host holds in a vector register.
//
// A warp's register takes four of AVX2's sixteen. Done instruction by instruction, almost every
// value would be spilled. So each chunk's work is gathered apart, and the streams are put together
// only when lanes must see each other: scalars first, then the chunks.
#pragma once

#include "simx/translation/Translation.h"

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"

namespace vx::simx::jit {

using Builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;

/// A value for each lane: a vector for each chunk, or one scalar for all.
using Bundle = llvm::SmallVector<llvm::Value *, 4>;

inline bool isScalar(const Bundle &bundle) { return bundle.size() == 1; }

/// A scalar of type `element`, or a vector of them, as `model` is.
inline llvm::Type *typeLike(const llvm::Value *model, llvm::Type *element) {
  return model->getType()->getWithNewType(element);
}

inline llvm::Constant *integerLike(const llvm::Value *model, uint64_t number) {
  return llvm::ConstantInt::get(model->getType(), number, false, /*ImplicitTrunc=*/true);
}

class Streams {
public:
  Streams(llvm::Function &function, Host host);
  /// Once all code has been built.
  void close();

  llvm::Function &function;
  const Host host;
  const unsigned chunkLanes;
  const unsigned chunkCount = kLanes / chunkLanes;
  /// Its code runs before that of the chunks, back to the last sync.
  Builder scalar;

  /// Whether device memory is written: by the chunks' streams, and by the scalar one so far.
  bool chunksStore = false;
  bool hasStored = false;

  /// Appends the chunks' streams to the scalar one.
  void sync();
  /// Whether any of it has been made since the last sync, so that only its own chunk can use it.
  bool isPending(const Bundle &bundle) const;
  /// Counts the syncs that had anything to append.
  unsigned epoch() const { return syncs; }

  /// Where each chunk's stream ends: its last instruction, or null.
  using Mark = llvm::SmallVector<llvm::Instruction *, 4>;
  Mark mark() const;
  /// Puts what `build` adds to the chunks' streams at the mark, or else just after the last sync.
  void insertAt(const Mark &mark, llvm::function_ref<void()> build);

  /// `make` takes a chunk's builder and its first lane.
  template <class Make> Bundle generate(Make make) {
    Bundle result;
    for (unsigned chunk = 0; chunk < chunkCount; ++chunk)
      result.push_back(make(*builders[chunk], chunk * chunkLanes));
    return result;
  }

  /// `operate` takes a builder and one value of each bundle. On scalars it is called only once.
  template <class Operate, class... Bundles>
  Bundle map(Operate operate, const Bundles &...bundles) {
    if ((isScalar(bundles) && ...))
      return {operate(scalar, bundles.front()...)};
    return generate([&](Builder &builder, unsigned first) {
      return operate(builder, chunkOf(bundles, first)...);
    });
  }

  /// The vector that begins at lane `first`.
  llvm::Value *chunkOf(const Bundle &bundle, unsigned first);
  Bundle spread(const Bundle &bundle);
  Bundle constant(const LanePattern &pattern, unsigned bits);
  Bundle cast(llvm::Instruction::CastOps kind, const Bundle &bundle, llvm::Type *element);
  Bundle binary(llvm::Instruction::BinaryOps kind, const Bundle &a, const Bundle &b);
  Bundle binary(llvm::Instruction::BinaryOps kind, const Bundle &a, uint64_t b);
  Bundle select(const Bundle &truth, const Bundle &ifSo, const Bundle &ifNot);

  /// From truths to a mask of 32 bits, which syncs, and back.
  llvm::Value *maskOf(const Bundle &truths);
  Bundle truthsOf(llvm::Value *mask);

  /// Of 32 consecutive integers. A store with a mask reads and rewrites the other lanes.
  Bundle load(llvm::Value *address, unsigned bits);
  void store(const Bundle &bundle, llvm::Value *address, llvm::Value *mask = nullptr);

  // The rest is for the scalar stream.
  llvm::Value *at(llvm::Value *address, int64_t offset);
  llvm::Value *read(llvm::Type *type, llvm::Value *address, int64_t offset);
  void write(llvm::Value *value, llvm::Value *address, int64_t offset);
  llvm::BasicBlock *newBlock();
  /// Goes on in a new block if the condition holds.
  void continueIf(llvm::Value *condition, llvm::BasicBlock *otherwise, bool isLikely = false);
  /// A loop over the bits of a mask that is not zero. `body` takes each one's number, in 64 bits.
  void forEachLane(llvm::Value *mask, llvm::function_ref<void(llvm::Value *)> body);
  llvm::Value *entryOf(llvm::Constant *array, llvm::Value *index);
  llvm::Value *lowestBit(llvm::Value *mask);
  llvm::Value *highestBit(llvm::Value *mask);
  llvm::Value *countBits(llvm::Value *mask);

  llvm::IntegerType *const i32 = scalar.getInt32Ty();
  llvm::IntegerType *const i64 = scalar.getInt64Ty();
  llvm::PointerType *const pointer = scalar.getPtrTy();

private:
  std::vector<std::unique_ptr<Builder>> builders;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> arrays;
  unsigned syncs = 0;
};

/// An element of one of several vectors of the same type.
struct Pick {
  llvm::Value *vector = nullptr;
  unsigned index = 0;
};

/// The vector of these elements. Where a pick has no vector, it is poison.
llvm::Value *assemble(Builder &builder, llvm::ArrayRef<Pick> picks);

} // namespace vx::simx::jit
