// Every integer has 64 bits. The rules are C's, except that a remainder is always unsigned and a
// shift's count is taken modulo 64.

#include "passes/ptx/Constants.h"

#include <functional>

namespace vx::ptx {
namespace {

using Folded = std::optional<Integer>;

int64_t asSigned(Integer value) { return static_cast<int64_t>(value.bits); }

bool eitherIsUnsigned(Integer a, Integer b) { return a.isUnsigned || b.isUnsigned; }

template <class Operation> Folded wrapping(Integer a, Integer b) {
  return Integer{Operation{}(a.bits, b.bits), eitherIsUnsigned(a, b)};
}

template <class Relation> Folded truth(Integer a, Integer b) {
  return Integer{eitherIsUnsigned(a, b) ? Relation{}(a.bits, b.bits)
                                        : Relation{}(asSigned(a), asSigned(b))};
}

Folded shiftLeft(Integer a, Integer b) { return Integer{a.bits << b.bits % 64, a.isUnsigned}; }

Folded shiftRight(Integer a, Integer b) {
  const uint64_t count = b.bits % 64;
  return Integer{a.isUnsigned ? a.bits >> count : asSigned(a) >> count, a.isUnsigned};
}

Folded quotient(Integer a, Integer b) {
  if (b.bits == 0)
    return std::nullopt;
  if (eitherIsUnsigned(a, b))
    return Integer{a.bits / b.bits, true};
  if (asSigned(a) == INT64_MIN && asSigned(b) == -1)
    return std::nullopt;
  return Integer{static_cast<uint64_t>(asSigned(a) / asSigned(b))};
}

Folded modulo(Integer a, Integer b) {
  return b.bits != 0 ? Folded({a.bits % b.bits, true}) : std::nullopt;
}

// An operator comes before those that its spelling starts with.
// clang-format off
constexpr BinaryOperator kOperators[] = {
    {"||", 1, truth<std::logical_or<>>},  {"&&", 2, truth<std::logical_and<>>},
    {"|",  3, wrapping<std::bit_or<>>},   {"^",  4, wrapping<std::bit_xor<>>},
    {"&",  5, wrapping<std::bit_and<>>},
    {"==", 6, truth<std::equal_to<>>},    {"!=", 6, truth<std::not_equal_to<>>},
    {"<<", 8, shiftLeft},                 {">>", 8, shiftRight},
    {"<=", 7, truth<std::less_equal<>>},  {">=", 7, truth<std::greater_equal<>>},
    {"<",  7, truth<std::less<>>},        {">",  7, truth<std::greater<>>},
    {"+",  9, wrapping<std::plus<>>},     {"-",  9, wrapping<std::minus<>>},
    {"*", 10, wrapping<std::multiplies<>>},
    {"/", 10, quotient},                  {"%", 10, modulo},
};
// clang-format on

} // namespace

const BinaryOperator *findOperatorAtStart(llvm::StringRef text) {
  for (const BinaryOperator &candidate : kOperators)
    if (text.starts_with(candidate.spelling))
      return &candidate;
  return nullptr;
}

} // namespace vx::ptx
