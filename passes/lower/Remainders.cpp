// The instructions that the addresses come from are evaluated in order, on the assumption that no
// loop changes a remainder. A phi whose back edge disproves that becomes an unknown of its own, and
// the evaluation starts again.

#include "passes/lower/Remainders.h"

#include "passes/lower/SharedMemory.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace vx {
namespace {

/// A longer sum costs more to compute than it can save.
constexpr size_t kMaxTerms = 4;

/// A byte holds every remainder, so conversions between such types keep them.
bool holdsRemainder(const Type *type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() >= 8);
}

/// Whether the value's remainder may follow from those of its operands.
bool isTransparent(const Value *value) {
  const auto *operation = dyn_cast<Operator>(value);
  if (!operation || !holdsRemainder(value->getType()))
    return false;
  if (Instruction::isCast(operation->getOpcode()))
    return holdsRemainder(operation->getOperand(0)->getType());
  return Instruction::isBinaryOp(operation->getOpcode()) ||
         llvm::isa<GEPOperator, SelectInst, PHINode, FreezeInst>(value);
}

/// The x of `x << n >> n`, which is how the optimiser extends its low part; or null.
Value *lowPartIn(Operator &shift) {
  using namespace PatternMatch;
  Value *source = nullptr;
  uint64_t count = 0;
  const bool extends = match(shift.getOperand(1), m_ConstantInt(count)) &&
                       match(shift.getOperand(0), m_Shl(m_Value(source), m_SpecificInt(count)));
  return extends && count + 8 <= shift.getType()->getIntegerBitWidth() ? source : nullptr;
}

SmallVector<Instruction *> sourcesInOrder(Function &function, ArrayRef<Value *> addresses) {
  SetVector<Value *> sources(from_range, addresses);
  for (size_t next = 0; next < sources.size(); ++next)
    if (isTransparent(sources[next]))
      sources.insert_range(cast<User>(sources[next])->operand_values());

  SmallVector<Instruction *> ordered;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &instruction : *block)
      if (sources.contains(&instruction))
        ordered.push_back(&instruction);
  return ordered;
}

} // namespace

bool Remainder::operator==(const Remainder &other) const {
  return constant == other.constant && std::ranges::is_permutation(terms, other.terms);
}

Remainders::Remainders(Function &function, ArrayRef<Value *> addresses, Align divisor)
    : layout(function.getDataLayout()), divisor(divisor) {
  const SmallVector<Instruction *> sources = sourcesInOrder(function, addresses);
  while (!evaluate(sources))
    known.clear();
}

Remainder Remainders::of(Value *value) const {
  const auto found = known.find(value);
  if (found != known.end())
    return found->second;
  return llvm::isa<Instruction>(value) ? ofUnknown(value) : compute(value);
}

/// Returns false if it has found a loop that changes a remainder.
bool Remainders::evaluate(ArrayRef<Instruction *> instructions) {
  for (Instruction *instruction : instructions)
    known.try_emplace(instruction, compute(instruction));

  const size_t varyingBefore = varyingPhis.size();
  for (Instruction *instruction : instructions) {
    auto *phi = dyn_cast<PHINode>(instruction);
    if (phi && isTransparent(phi) && !ofPhi(*phi))
      varyingPhis.insert(phi);
  }
  return varyingPhis.size() == varyingBefore;
}

/// True for what comes over a back edge, until the evaluation gets there.
bool Remainders::isPending(const Value *value) const {
  return llvm::isa<Instruction>(value) && !known.contains(value);
}

std::optional<Remainder> Remainders::ofPhi(PHINode &phi) const {
  std::optional<Remainder> common;
  for (Value *incoming : phi.incoming_values()) {
    if (isPending(incoming))
      continue;
    const Remainder remainder = of(incoming);
    if (common && *common != remainder)
      return std::nullopt;
    common = remainder;
  }
  return common;
}

std::optional<Remainder> Remainders::ofElement(GEPOperator &element) const {
  const unsigned bits = layout.getIndexTypeSizeInBits(element.getType());
  SmallMapVector<Value *, APInt, 4> indices;
  APInt offset(bits, 0);
  if (!element.collectOffset(layout, bits, indices, offset))
    return std::nullopt;
  Remainder sum = addMultiple(of(element.getPointerOperand()), {.terms = {}, .constant = 1},
                              offset.getZExtValue());
  for (const auto &[index, stride] : indices) {
    if (!holdsRemainder(index->getType()))
      return std::nullopt;
    sum = addMultiple(sum, of(index), stride.getZExtValue());
  }
  return sum;
}

std::optional<Remainder> Remainders::ofOperation(Operator &operation) const {
  const unsigned count = operation.getNumOperands();
  Remainder right = of(operation.getOperand(count - 1));
  if (count == 1)
    return right;
  Remainder left = of(operation.getOperand(count - 2));
  const bool hasZero = left.isZero() || right.isZero();

  switch (operation.getOpcode()) {
  case Instruction::Select:
    return left == right ? std::optional(left) : std::nullopt;
  case Instruction::Add:
    return addMultiple(left, right, 1);
  case Instruction::Sub:
    return addMultiple(left, right, divisor.value() - 1);
  case Instruction::Or:
  case Instruction::Xor: {
    const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&operation);
    const bool adds = hasZero || (disjoint && disjoint->isDisjoint());
    return adds ? std::optional(addMultiple(left, right, 1)) : std::nullopt;
  }
  case Instruction::And:
    if (right.isConstant() && right.constant == divisor.value() - 1)
      return left;
    return hasZero ? std::optional(Remainder{}) : std::nullopt;
  case Instruction::AShr:
  case Instruction::LShr: {
    Value *extended = lowPartIn(operation);
    return extended ? std::optional(of(extended)) : std::nullopt;
  }
  case Instruction::Mul:
    if (left.isConstant())
      return addMultiple({}, right, left.constant);
    return right.isConstant() ? std::optional(addMultiple({}, left, right.constant)) : std::nullopt;
  case Instruction::Shl:
    if (const auto *amount = dyn_cast<ConstantInt>(operation.getOperand(1)))
      return addMultiple({}, left, uint64_t{1} << amount->getLimitedValue(Log2(divisor)));
    return left.isZero() ? std::optional(left) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Remainder Remainders::compute(Value *value) const {
  if (!isTransparent(value) || varyingPhis.contains(value))
    return ofUnknown(value);
  std::optional<Remainder> remainder;
  if (auto *phi = dyn_cast<PHINode>(value))
    remainder = ofPhi(*phi);
  else if (auto *element = dyn_cast<GEPOperator>(value))
    remainder = ofElement(*element);
  else
    remainder = ofOperation(*cast<Operator>(value));
  return remainder && remainder->terms.size() <= kMaxTerms ? *remainder : ofUnknown(value);
}

Remainder Remainders::ofUnknown(Value *value) const {
  if (!holdsRemainder(value->getType()))
    return {.terms = {{value, 1, 0}}};
  KnownBits bits = computeKnownBits(value, layout).trunc(Log2(divisor));
  if (const auto *variable = dyn_cast<GlobalVariable>(value); variable && isShared(*variable))
    bits.Zero.setLowBits(Log2(std::min(sharedAlignment(*variable), divisor)));
  if (bits.isConstant())
    return {.terms = {}, .constant = static_cast<unsigned>(bits.getConstant().getZExtValue())};
  return {.terms = {{value, 1, bits.countMinTrailingZeros()}}};
}

Remainder Remainders::addMultiple(Remainder sum, const Remainder &addend, uint64_t factor) const {
  sum.constant = (sum.constant + addend.constant * factor) % divisor.value();
  for (const Remainder::Term &term : addend.terms) {
    auto *same = std::ranges::find(sum.terms, term.value, &Remainder::Term::value);
    if (same == sum.terms.end())
      same = &sum.terms.emplace_back(Remainder::Term{term.value, 0, term.knownZeros});
    same->factor = (same->factor + term.factor * factor) % divisor.value();
  }
  erase_if(sum.terms, [&](const Remainder::Term &term) {
    return isAligned(divisor, term.factor << term.knownZeros);
  });
  return sum;
}

} // namespace vx
