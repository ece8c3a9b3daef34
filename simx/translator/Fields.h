// Where translated code finds the fields of a warp.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/translator/Lir.h"

namespace vx::simx {

/// The distance from an object to one of its members, however deeply nested.
template <class Object, class Member> int32_t offsetIn(const Object &object, const Member &member) {
  return static_cast<int32_t>(reinterpret_cast<const char *>(&member) -
                              reinterpret_cast<const char *>(&object));
}

/// The same field of whichever warp runs the code.
template <class Member> Operand fieldOf(const Warp &warp, const Member &member) {
  return {Operand::InWarp, {}, offsetIn(warp, member), sizeof member};
}

template <class Member> Operand fieldOf(const Context &context, const Member &member) {
  return {Operand::InContext, {}, offsetIn(context, member), sizeof member};
}

} // namespace vx::simx
