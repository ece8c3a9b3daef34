// Packs the steps of which the device library makes each mma into the tensor core's instructions.
//
// An instruction always takes four steps along k for 16 columns, and NVIDIA's m16n8k16 is only two
// steps for 8. So steps that each add to the sums of the last form a *chain* of up to four, and two
// chains with the same A share an instruction. That stands where the last of its steps stood. The
// sums are rounded after each step either way, so packing changes no result.
//
// NVIDIA's A lies in the right lanes. Its sums are of columns 2t and 2t + 1 where Vortex's are of t
// and 4 + t, which one shuffle of B's columns makes up for.

#include "isa/instructions/Assembly.h"
#include "isa/instructions/Tile.h"
#include "passes/Passes.h"
#include "passes/Primitives.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;

namespace vx {
namespace {

namespace tile = isa::tile;

/// The arguments of a step.
enum Argument : unsigned { Product, UpperA, LowerA, B, FirstSum };
constexpr unsigned kSums = 4;

using Chain = SmallVector<CallInst *, tile::kSteps>;
using Followers = SmallSetVector<Instruction *, 16>;

bool isStep(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getCalledOperand()->getName() == kProductStep;
}

/// The step whose sums this one adds to, if nothing else sees them.
CallInst *predecessorOf(const CallInst &step) {
  Value *source = nullptr;
  for (unsigned i = 0; i < kSums; ++i) {
    auto *sum = dyn_cast<ExtractValueInst>(step.getArgOperand(FirstSum + i));
    if (!sum || !sum->hasOneUse() || sum->getIndices()[0] != i ||
        (source && source != sum->getAggregateOperand()))
      return nullptr;
    source = sum->getAggregateOperand();
  }
  if (!isStep(*source) || !source->hasNUses(kSums))
    return nullptr;
  auto *earlier = cast<CallInst>(source);
  return earlier->getArgOperand(Product) == step.getArgOperand(Product) ? earlier : nullptr;
}

/// In the order of their last steps.
std::vector<Chain> findChains(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<Chain> chains;
  DenseMap<const CallInst *, size_t> endingAt;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &instruction : *block) {
      if (!isStep(instruction))
        continue;
      auto *step = cast<CallInst>(&instruction);
      const CallInst *earlier = predecessorOf(*step);
      Chain chain;
      if (earlier && loops.getLoopFor(earlier->getParent()) == loops.getLoopFor(block))
        if (Chain &begun = chains[endingAt.at(earlier)]; begun.size() < tile::kSteps)
          std::swap(chain, begun);
      chain.push_back(step);
      endingAt[step] = chains.size();
      chains.push_back(chain);
    }
  erase_if(chains, [](const Chain &chain) { return chain.empty(); });
  return chains;
}

/// What two chains must have in common to share an instruction.
std::vector<const Value *> sharedPartOf(const Chain &chain) {
  std::vector<const Value *> part{chain.back()->getParent()};
  for (const CallInst *step : chain)
    for (const Argument argument : {Product, UpperA, LowerA})
      part.push_back(step->getArgOperand(argument));
  return part;
}

/// What depends on a step's sums and comes before `place` in their block. Nothing if any of that
/// cannot wait until after it.
std::optional<Followers> followersBefore(CallInst &step, const Instruction &place) {
  Followers followers;
  followers.insert(&step);
  for (size_t next = 0; next < followers.size(); ++next)
    for (User *user : followers[next]->users()) {
      auto *follower = cast<Instruction>(user);
      if (follower->getParent() != place.getParent() || llvm::isa<PHINode>(follower) ||
          place.comesBefore(follower))
        continue;
      if (follower->mayReadOrWriteMemory() || follower->mayHaveSideEffects())
        return std::nullopt;
      followers.insert(follower);
    }
  return followers;
}

/// Moves the end of a chain to just in front of `place`, if it can, and its followers behind that.
bool postpone(const Chain &chain, Instruction &place) {
  std::optional<Followers> followers = followersBefore(*chain.back(), place);
  if (!followers)
    return false;
  auto moved = followers->takeVector();
  sort(moved, [](const Instruction *a, const Instruction *b) { return b->comesBefore(a); });
  for (Instruction *instruction : moved)
    instruction->moveAfter(&place);
  chain.back()->moveBefore(place.getIterator());
  return true;
}

/// The operands of inline assembly that names its registers.
class FixedRegisters {
public:
  void read(unsigned number, Value *value) {
    inputs.push_back(nameOf(number));
    arguments.push_back(value);
  }
  /// The call returns the new values, in this order.
  void update(unsigned number, Value *value) {
    inputs.push_back(std::to_string(outputs.size()));
    arguments.push_back(value);
    outputs.push_back("=" + nameOf(number));
  }
  void clobber(unsigned number) { clobbers.push_back("~" + nameOf(number)); }

  Value *createCall(IRBuilderBase &builder, StringRef text) const {
    Type *single = builder.getFloatTy();
    auto *type = FunctionType::get(
        StructType::get(builder.getContext(), SmallVector<Type *>(outputs.size(), single)),
        SmallVector<Type *>(inputs.size(), single), /*isVarArg=*/false);
    const std::string constraints = join(concat<const std::string>(outputs, inputs, clobbers), ",");
    CallInst *call = builder.CreateCall(
        InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true), arguments);
    call->setConvergent();
    return call;
  }

private:
  static std::string nameOf(unsigned number) { return "{f" + std::to_string(number) + "}"; }

  SmallVector<std::string> outputs, inputs, clobbers;
  SmallVector<Value *> arguments;
};

class Packer {
public:
  explicit Packer(Function &function) : function(function), builder(function.getContext()) {}

  void run() {
    removeUnreachableBlocks(function);
    std::vector<Chain> chains = findChains(function);
    std::vector<SmallVector<Chain, tile::kHalves>> tiles;
    std::map<std::vector<const Value *>, size_t> halfEmpty;
    for (Chain &chain : chains) {
      const auto [entry, isFirst] = halfEmpty.try_emplace(sharedPartOf(chain), tiles.size());
      if (!isFirst && postpone(tiles[entry->second].front(), *chain.back())) {
        tiles[entry->second].push_back(std::move(chain));
        halfEmpty.erase(entry);
      } else {
        entry->second = tiles.size();
        tiles.push_back({std::move(chain)});
      }
    }
    for (const auto &halves : tiles)
      emit(halves);
  }

private:
  Value *asFloat(Value *word) { return builder.CreateBitCast(word, builder.getFloatTy()); }

  /// Column g of Vortex's B is column 2 (g % 4) + g / 4 of NVIDIA's.
  Instruction *columnSource() {
    if (sourceLane)
      return sourceLane;
    IRBuilder<> atEntry(&function.getEntryBlock().front());
    Value *lane = createCsrRead(atEntry, isa::Csr::LaneId);
    Value *parts[] = {atEntry.CreateAnd(lane, 0b00011),
                      atEntry.CreateShl(atEntry.CreateAnd(lane, 0b01100), 1),
                      atEntry.CreateLShr(atEntry.CreateAnd(lane, 0b10000), 2)};
    return sourceLane = cast<Instruction>(atEntry.CreateOr(parts));
  }

  /// Once for each block, in which all lanes are known to be active, and as early as it can be.
  Value *withColumnsMoved(Value *b) {
    if (llvm::isa<Constant>(b))
      return asFloat(b);
    BasicBlock *block = builder.GetInsertBlock();
    Value *&moved = movedColumns[{b, block}];
    if (moved)
      return moved;
    const IRBuilderBase::InsertPointGuard guard(builder);
    Instruction *lane = columnSource();
    builder.SetInsertPoint(block, block->getFirstInsertionPt());
    for (Instruction *operand : {lane, dyn_cast<Instruction>(b)})
      if (operand && operand->getParent() == block && !llvm::isa<PHINode>(operand))
        builder.SetInsertPoint(operand->getNextNode());
    Value *wide = createReadLane(builder, builder.CreateSExt(b, builder.getInt64Ty()), lane);
    return moved = asFloat(builder.CreateTrunc(wide, b->getType()));
  }

  /// Steps that no chain takes are zeros on both sides. The columns of a missing chain are left as
  /// they are.
  void readFactors(FixedRegisters &registers, ArrayRef<Chain> halves) {
    const Chain &first = halves.front();
    Value *zero = ConstantFP::getZero(builder.getFloatTy());
    for (unsigned step = 0; step < tile::kSteps; ++step)
      for (unsigned half = 0; half < tile::kHalves; ++half) {
        const bool isTaken = step < first.size();
        registers.read(tile::kA[half][step],
                       isTaken ? asFloat(first[step]->getArgOperand(UpperA + half)) : zero);
        if (!isTaken)
          registers.read(tile::kB[half][step], zero);
        else if (half < halves.size())
          registers.read(tile::kB[half][step],
                         withColumnsMoved(halves[half][step]->getArgOperand(B)));
      }
  }

  void emit(ArrayRef<Chain> halves) {
    CallInst *last = halves.back().back();
    builder.SetInsertPoint(last);
    FixedRegisters registers;
    readFactors(registers, halves);
    for (unsigned half = 0; half < tile::kHalves; ++half)
      for (unsigned i = 0; i < kSums; ++i) {
        const unsigned number = tile::kC[i / 2][2 * half + i % 2];
        if (half < halves.size())
          registers.update(number, halves[half].front()->getArgOperand(FirstSum + i));
        else
          registers.clobber(number);
      }
    const uint64_t word = cast<ConstantInt>(last->getArgOperand(Product))->getZExtValue();
    Value *results = registers.createCall(builder, isa::assemblyOf(opcodeOf(word), {}));
    for (const auto [half, chain] : enumerate(halves))
      replaceSums(*chain.back(), results, half * kSums);
    for (const Chain &chain : halves)
      erase(chain);
  }

  static isa::Opcode opcodeOf(uint32_t word) {
    return std::ranges::find(isa::kOpcodes, word, &isa::OpcodeInfo::match)->opcode;
  }

  void replaceSums(CallInst &step, Value *results, unsigned first) {
    Value *sums = PoisonValue::get(step.getType());
    for (unsigned i = 0; i < kSums; ++i)
      sums = builder.CreateInsertValue(sums, builder.CreateExtractValue(results, first + i), i);
    step.replaceAllUsesWith(sums);
  }

  static void erase(const Chain &chain) {
    for (CallInst *step : reverse(chain)) {
      for (User *sum : make_early_inc_range(step->users()))
        cast<Instruction>(sum)->eraseFromParent();
      step->eraseFromParent();
    }
  }

  Function &function;
  IRBuilder<> builder;
  Instruction *sourceLane = nullptr;
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> movedColumns;
};

} // namespace

void packProducts(Module &module, const DeviceOptions &) {
  Function *step = module.getFunction(kProductStep);
  if (!step)
    return;
  SetVector<Function *> users;
  for (User *call : step->users())
    users.insert(cast<Instruction>(call)->getFunction());
  for (Function *function : users)
    Packer(*function).run();
}

} // namespace vx
