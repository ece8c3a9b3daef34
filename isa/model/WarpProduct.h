// What a warp product means. It rounds as upstream's simulator does.
#pragma once

#include "isa/instructions/Tile.h"
#include "isa/model/Lanes.h"
#include "isa/model/Operation.h"
#include "isa/model/SoftFloat.h"

namespace vx::model {

/// The elements of A and B.
struct FactorFormat {
  unsigned bits; ///< That each takes up in a word. A float lies in the lowest of them.
  FloatFormat floats{};
  bool isSigned = true;

  constexpr bool isFloat() const { return floats.exponentBits != 0; }
  constexpr unsigned perWord() const { return 32 / bits; }
};

constexpr FactorFormat factorFormatOf(Action product) {
  // clang-format off
  switch (product) {
  case Action::MmaTf32: return {.bits = 32, .floats = {8, 10}};
  case Action::MmaF16:  return {.bits = 16, .floats = kHalf};
  case Action::MmaBf16: return {.bits = 16, .floats = {8, 7}};
  case Action::MmaS8:   return {.bits = 8};
  case Action::MmaU8:   return {.bits = 8, .isSigned = false};
  case Action::MmaS4:   return {.bits = 4};
  case Action::MmaU4:   return {.bits = 4, .isSigned = false};
  default:              __builtin_unreachable();
  }
  // clang-format on
}

/// Carries out a warp product on a warp's float registers.
void warpProduct(Operation operation, std::array<Lanes<uint64_t>, isa::kRegisterCount> &f);

} // namespace vx::model
