// The optimiser takes a float4 apart, but its first part keeps the alignment of the whole. As
// NVIDIA's compiler does, this puts the parts together again: stores that fill a vector, and loads
// that want more than half of one, if nothing between them could change their order. So `p->x`
// alone is no vector, and may be read from any float.

#include "passes/lower/VectorAccesses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace vx {
namespace {

constexpr Align kWidestVector = Align::Constant<16>();
constexpr Align kWidestScalar = Align::Constant<8>();

Align widthOf(uint64_t bytes, Align alignment) {
  return std::min({Align(bit_floor(std::max<uint64_t>(bytes, 1))), alignment, kWidestVector});
}

uint64_t bytesOf(const Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

class Finder {
public:
  SmallVector<VectorAccess> run(BasicBlock &block) {
    for (Instruction &instruction : block)
      visit(instruction);
    finish(loads);
    finish(stores);
    sort(found, [](const VectorAccess &left, const VectorAccess &right) {
      return left.firstPart == right.firstPart ? left.isStore < right.isStore
                                               : left.firstPart->comesBefore(right.firstPart);
    });
    return std::move(found);
  }

private:
  using PartsByOffset = std::map<int64_t, Instruction *>;
  /// Loads, or stores, that could be made in any order, by the pointer that their offsets are from.
  using Run = MapVector<const Value *, PartsByOffset>;

  void visit(Instruction &instruction) {
    if (llvm::isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic())
      return visitPart(instruction);
    if (!instruction.mayReadOrWriteMemory() || instruction.isLifetimeStartOrEnd())
      return;
    finish(loads);
    finish(stores);
    if (auto *operation = dyn_cast<MemIntrinsic>(&instruction))
      visitCopy(*operation);
  }

  void visitPart(Instruction &access) {
    int64_t offset = 0;
    const Value *base = GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&access),
                                                         offset, access.getDataLayout());
    const bool isStore = llvm::isa<StoreInst>(access);
    if (isStore)
      finish(loads);
    if (!isStore || !stores.contains(base))
      finish(stores);
    (isStore ? stores : loads)[base].try_emplace(offset, &access);
  }

  /// Narrower copies are made at their own width, which the device checks.
  void visitCopy(MemIntrinsic &operation) {
    const auto *length = dyn_cast<ConstantInt>(operation.getLength());
    auto *copy = dyn_cast<MemTransferInst>(&operation);
    Align alignment = operation.getDestAlign().valueOrOne();
    if (copy)
      alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    if (!length || widthOf(length->getZExtValue(), alignment) < kWidestVector)
      return;
    if (copy)
      found.push_back({copy, copy->getRawSource(), kWidestVector, false, {}});
    found.push_back({&operation, operation.getRawDest(), kWidestVector, true, {&operation}});
  }

  void finish(Run &run) {
    for (const PartsByOffset &parts : make_second_range(run)) {
      for (auto first = parts.begin(); first != parts.end();) {
        const auto [offset, access] = *first;
        const Align width = vectorAt(parts, offset, *access);
        const auto end = parts.lower_bound(offset + width.value());
        if (width > checkedByDevice(*access))
          found.push_back({access, getLoadStorePointerOperand(access), width,
                           llvm::isa<StoreInst>(access),
                           to_vector<4>(make_second_range(make_range(first, end)))});
        first = end;
      }
    }
    run.clear();
  }

  static Align checkedByDevice(const Instruction &access) {
    Type *type = getLoadStoreType(&access)->getScalarType();
    if (type->isAggregateType())
      return {};
    return widthOf(access.getDataLayout().getTypeStoreSize(type), kWidestScalar);
  }

  /// The width of the widest vector that begins with `first`, which may be all of it.
  static Align vectorAt(const PartsByOffset &parts, int64_t offset, const Instruction &first) {
    const uint64_t bytes = bytesOf(first);
    const Align alignment = getLoadStoreAlignment(&first);
    for (Align width = std::min(alignment, kWidestVector); bytes != 0 && width.value() > bytes;
         width = width.previous()) {
      uint64_t wanted = 0;
      for (uint64_t inside = 0; inside < width.value(); inside += bytes)
        if (const auto part = parts.find(offset + inside);
            part != parts.end() && bytesOf(*part->second) == bytes)
          wanted += bytes;
      if (llvm::isa<StoreInst>(first) ? wanted == width.value() : 2 * wanted > width.value())
        return width;
    }
    return widthOf(bytes, alignment);
  }

  Run loads;
  Run stores;
  SmallVector<VectorAccess> found;
};

} // namespace

SmallVector<VectorAccess> findVectorAccesses(BasicBlock &block) { return Finder().run(block); }

} // namespace vx
