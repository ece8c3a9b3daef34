// Turns each tile of steps into one of the tensor core's instructions, or for a product that the
// tensor core lacks, into one call of a loop.
//
// An instruction always takes four steps for 16 columns, which is four of NVIDIA's m16n8k16.
// NVIDIA's A lies in the right lanes. Its sums are of columns 2t and 2t + 1 where Vortex's are of t
// and 4 + t, which one shuffle of B's columns makes up for.

#include "isa/instructions/Assembly.h"
#include "isa/instructions/Tile.h"
#include "passes/Passes.h"
#include "passes/Primitives.h"
#include "passes/products/Tiles.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace vx {
namespace {

namespace tile = isa::tile;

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

class InstructionPacker {
public:
  static constexpr size_t kLongestChain = tile::kSteps;

  explicit InstructionPacker(Function &function)
      : function(function), builder(function.getContext()) {}

  void pack(const Tile &steps) {
    builder.SetInsertPoint(&steps.place());
    FixedRegisters registers;
    readFactors(registers, steps.chains);
    const SmallVector<Value *, 8> addends = steps.addends();
    for (unsigned i = 0; i < tile::kHalves * kSumsOfStep; ++i) {
      const unsigned number = tile::kC[i / 2 % 2][i / kSumsOfStep * 2 + i % 2];
      if (i < addends.size())
        registers.update(number, addends[i]);
      else
        registers.clobber(number);
    }

    const uint64_t word =
        cast<ConstantInt>(steps.place().getArgOperand(Multiplier))->getZExtValue();
    const isa::OpcodeInfo &row = *std::ranges::find(isa::kOpcodes, word, &isa::OpcodeInfo::match);
    Value *results = registers.createCall(builder, isa::assemblyOf(row.opcode, {}));
    steps.replace(builder, map_to_vector(seq<unsigned>(addends.size()), [&](unsigned i) {
                    return builder.CreateExtractValue(results, i);
                  }));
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
                         withColumnsMoved(halves[half][step]->getArgOperand(FactorB)));
      }
  }

  Function &function;
  IRBuilder<> builder;
  Instruction *sourceLane = nullptr;
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> movedColumns;
};

/// The loop takes its operands from arrays on the stack, where a kernel would spill them anyway.
class CallPacker {
public:
  static constexpr size_t kLongestChain = SIZE_MAX;

  explicit CallPacker(Function &function)
      : function(function), builder(function.getContext()),
        sums(newArray(tile::kHalves * kSumsOfStep)) {}

  /// A chain that is alone is computed twice.
  void pack(const Tile &steps) {
    const Chain &first = steps.chains.front();
    Value *arguments[] = {sums, arrayOf(first, {UpperA, LowerA}), arrayOf(first, {FactorB}),
                          arrayOf(steps.chains.back(), {FactorB}), builder.getInt32(first.size())};
    builder.SetInsertPoint(&steps.place());
    SmallVector<Value *, 8> values = steps.addends();
    for (unsigned i = 0; i < tile::kHalves * kSumsOfStep; ++i)
      builder.CreateStore(values[i % values.size()], wordOf(sums, i));
    builder.CreateCall(cast<Function>(steps.place().getArgOperand(Multiplier)), arguments);
    for (auto [i, value] : enumerate(values))
      value = builder.CreateLoad(value->getType(), wordOf(sums, i));
    steps.replace(builder, values);
  }

private:
  AllocaInst *newArray(size_t words) {
    builder.SetInsertPoint(&function.getEntryBlock().front());
    return builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), words));
  }

  Value *wordOf(Value *array, unsigned index) {
    return builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), array, index);
  }

  /// Tiles share an array, and each of its words is stored as soon as it is known.
  Value *arrayOf(const Chain &chain, ArrayRef<StepArgument> arguments) {
    std::vector<Value *> words;
    for (const CallInst *step : chain)
      for (const StepArgument argument : arguments)
        words.push_back(step->getArgOperand(argument));
    AllocaInst *&array = arrays[words];
    if (array)
      return array;
    array = newArray(words.size());
    for (const auto [index, word] : enumerate(words)) {
      auto *definition = dyn_cast<Instruction>(word);
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): no terminator has a result here
      builder.SetInsertPoint(*(definition ? definition : array)->getInsertionPointAfterDef());
      builder.CreateStore(word, wordOf(array, index));
    }
    return array;
  }

  Function &function;
  IRBuilder<> builder;
  AllocaInst *sums;
  std::map<std::vector<Value *>, AllocaInst *> arrays;
};

template <class Packer> void packCallsOf(Function *step) {
  if (!step)
    return;
  SetVector<Function *> callers;
  for (User *call : step->users())
    callers.insert(cast<Instruction>(call)->getFunction());
  for (Function *caller : callers) {
    Packer packer(*caller);
    for (const Tile &tile : gatherTiles(*caller, *step, Packer::kLongestChain))
      packer.pack(tile);
  }
}

} // namespace

void packProducts(Module &module, const DeviceOptions &) {
  packCallsOf<InstructionPacker>(module.getFunction(kProductStep));
  packCallsOf<CallPacker>(module.getFunction(kSoftwareStep));
}

} // namespace vx
