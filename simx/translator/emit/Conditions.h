// Finds which lanes meet a condition without looking at the lanes.
//
// Most conditions compare a pattern with a scalar, as `threadIdx.x < n` does. The lanes that meet
// one are an entry in a table. The mask travels beside the vector, through the logic that combines
// conditions, and the vector is never computed if a split is all that wants it.
#pragma once

#include "simx/translator/emit/Values.h"

namespace vx::simx::jit {

class Conditions {
public:
  Conditions(Streams &streams, Values &values, const Forms &forms)
      : streams(streams), values(values), forms(forms) {}

  /// For Datum::zeros of an integer operation's result. Null if scalars cannot tell.
  llvm::Value *zerosOfResult(Action action, const Datum &a, const Datum &b);
  /// Those with bit 0 set. It syncs if it has to look at a vector.
  llvm::Value *oddLanes(const Datum &datum);

private:
  llvm::Value *zerosOf(const Datum &datum);
  llvm::Value *zerosOfLogic(Action action, const Datum &a, const Datum &b);
  llvm::Value *lanesWithLess(const Datum &a, const Datum &b, bool isSigned);
  bool isNarrowPattern(const Form &form) const;
  llvm::Value *lowestOf(const Datum &pattern);
  llvm::Value *lanesBelow(const Datum &pattern, llvm::Value *bound, bool isSigned);
  llvm::Value *lanesEqualTo(const Datum &pattern, llvm::Value *value);
  llvm::Value *lookUp(const Datum &pattern, llvm::Value *distance, bool wantsEqual);

  Streams &streams;
  Builder &builder = streams.scalar;
  Values &values;
  const Forms &forms;
};

} // namespace vx::simx::jit
