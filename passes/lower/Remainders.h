// What addresses leave when divided by a small power of two, in terms of the values that matter.
// `matrix + 16 * row` leaves what `matrix` does, and so does a pointer that starts there and steps
// by 32. One check of `matrix` therefore serves them all.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class DataLayout;
class Function;
class GEPOperator;
class Instruction;
class Operator;
class PHINode;
class Value;
} // namespace llvm

namespace vx {

/// The sum of a constant and of multiples of integers and pointers. Each of those is computed
/// before the value whose remainder this is.
struct Remainder {
  struct Term {
    llvm::Value *value;
    unsigned factor;
    unsigned knownZeros; ///< How many of the value's lowest bits are 0.

    bool operator==(const Term &) const = default;
  };

  llvm::SmallVector<Term, 2> terms;
  unsigned constant = 0;

  bool isConstant() const { return terms.empty(); }
  bool isZero() const { return isConstant() && constant == 0; }
  bool operator==(const Remainder &other) const;
};

class Remainders {
public:
  /// `of` can then be asked about the `addresses`, which are all in the function.
  Remainders(llvm::Function &function, llvm::ArrayRef<llvm::Value *> addresses,
             llvm::Align divisor);

  Remainder of(llvm::Value *value) const;

private:
  bool evaluate(llvm::ArrayRef<llvm::Instruction *> instructions);
  bool isPending(const llvm::Value *value) const;
  std::optional<Remainder> ofPhi(llvm::PHINode &phi) const;
  std::optional<Remainder> ofOperation(llvm::Operator &operation) const;
  std::optional<Remainder> ofElement(llvm::GEPOperator &element) const;
  Remainder compute(llvm::Value *value) const;
  Remainder ofUnknown(llvm::Value *value) const;
  Remainder addMultiple(Remainder sum, const Remainder &addend, uint64_t factor) const;

  const llvm::DataLayout &layout;
  llvm::Align divisor;
  llvm::DenseMap<const llvm::Value *, Remainder> known;
  llvm::SmallPtrSet<const llvm::Value *, 8> varyingPhis;
};

} // namespace vx
