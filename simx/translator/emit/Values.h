// A register's value while code is being generated: its form, and the IR for what the form holds.
#pragma once

#include "simx/translator/analysis/Forms.h"
#include "simx/translator/emit/Streams.h"

namespace vx::simx::jit {

struct Datum {
  Form form;
  llvm::Value *base = nullptr; ///< Of any anchor.
  llvm::Value *step = nullptr; ///< Zero if there are no steps.
  Bundle vector{};
  /// The lanes in which it is zero, if scalars can tell. See Conditions.
  llvm::Value *zeros = nullptr;
};

/// Spells values out, lane by lane, and converts between forms.
class Values {
public:
  Values(Streams &streams, const Forms &forms) : streams(streams), forms(forms) {}

  /// A uniform value gives a scalar. Both make NaNs canonical.
  Bundle words(const Datum &datum) { return spell(canonical(datum), 32); }
  Bundle wide(const Datum &datum) { return spell(canonical(datum), 64); }
  /// As floats or doubles to compute with, whose NaNs may be any.
  Bundle numbers(const Datum &datum, Type type);

  Bundle isZero(const Datum &datum);
  Bundle isOdd(const Datum &datum);
  /// The value of the highest lane in `mask`.
  llvm::Value *ofHighestLane(const Datum &datum, llvm::Value *mask);

  /// Of a form that is uniform or a bare vector. `bits` has numbers of `type`, or their bits.
  Datum make(const Form &form, const Bundle &bits, Type type);
  Datum convert(const Datum &datum, const Form &form);

  Datum canonical(Datum datum);
  Bundle withCanonicalNans(const Bundle &numbers);
  llvm::Type *typeOf(Type type) const;

private:
  Bundle spell(const Datum &datum, unsigned bits);
  Bundle resize(const Datum &datum, unsigned bits);

  Streams &streams;
  const Forms &forms;
};

/// The truth of which a value of 0 or 1 was made, or null.
llvm::Value *truthBehind(llvm::Value *value);

} // namespace vx::simx::jit
