// Chooses how to do integer arithmetic, given the operands' forms, and gives the result's form.
#pragma once

#include "simx/translator/analysis/Forms.h"

namespace vx::simx::jit {

struct IntegerPlan {
  enum Method : uint8_t {
    Fixed,     ///< The form says all.
    Copy,      ///< It is the first operand.
    OnScalars, ///< The operation on the bases and on the steps. A vector passes through.
    UpperWord, ///< A shift right of a vector that lies wholly in the upper words.
    OnWords,
    OnWide,
  };

  /// What must hold for a result OnScalars to have its form. The code checks it.
  enum Bet : uint8_t {
    Safe,
    NoWrap,   ///< Every lane lies in the range of a number of `fieldBits`.
    Disjoint, ///< The bases have none of `patternBits`.
  };

  Form result;
  Method method = OnWide;
  /// Perhaps of another width than the instruction's, or with the operands swapped.
  Operation operation;
  bool swaps = false;
  Bet bet = Safe;
  uint8_t fieldBits = 64;
  bool isFieldSigned = false;
  uint64_t patternBits = 0;
  /// If the first operand's offsets become steps, the step that gives them.
  int64_t firstStep = 0;
};

struct IntegerOptions {
  bool onlyLowWord; ///< Of the result is ever read.
  bool mayBet;
};

IntegerPlan planInteger(Forms &forms, Operation operation, const Form &a, const Form &b,
                        IntegerOptions options);

} // namespace vx::simx::jit
