// What is known of the result of integer arithmetic, as an interval and as low bits.
#pragma once

#include "isa/model/Operation.h"
#include "simx/translation/Form.h"

namespace vx::simx::jit {

/// A form that has only the range of the result filled in.
Form resultRange(Operation operation, const Form &a, const Form &b);

/// A form that has only the base of the result filled in: the operation on the two bases.
Form resultBase(Operation operation, const Form &a, const Form &b);

/// Whether a 64-bit operation gives what the one on words gives, for all values of the forms.
bool cannotOverflowWord(Action action, const Form &a, const Form &b);

} // namespace vx::simx::jit
