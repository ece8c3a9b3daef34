#include "ops/framework/CArguments.h"

#include "ops/framework/Arguments.h"

#include <algorithm>

namespace vx::ops {
namespace {

using Kind = Parameter::Kind;

static_assert(VXOPS_MAX_RANK == kMaxRank);
static_assert(VXOPS_COMPLEX128 == static_cast<int>(DType::Complex128));
static_assert(VXOPS_KIND_CHOICE == static_cast<int>(Kind::Choice));

struct Expectation {
  unsigned types; ///< A bit for each vxops_type.
  const char *words;
};

constexpr unsigned kTensor = 1U << VXOPS_TENSOR;
constexpr unsigned kInteger = 1U << VXOPS_INTEGER;
constexpr unsigned kReal = kInteger | 1U << VXOPS_REAL;

/// By Kind.
constexpr Expectation kExpectations[] = {
    {kTensor, "a tensor"},
    {kTensor, "a tensor"},
    {kTensor, "a tensor"},
    {kTensor | kReal | 1U << VXOPS_COMPLEX, "a tensor or a number"},
    {kInteger, "an integer"},
    {kReal, "a real number"},
    {kInteger, "true or false"},
    {kInteger | 1U << VXOPS_LIST, "a list of integers"},
    {1U << VXOPS_TEXT, "the name of a choice"},
};

Dims dimsFrom(const char *name, const int64_t *items, int64_t count) {
  if (count < 0)
    refuse(name, "has a negative rank");
  Dims dims;
  for (int64_t index = 0; index < std::min<int64_t>(count, kMaxRank + 1); ++index)
    dims.append(index < kMaxRank ? items[index] : 0);
  return dims;
}

Tensor tensorFrom(const char *name, const vxops_argument &argument) {
  if (argument.dtype == VXOPS_NO_DTYPE)
    refuse(name, "has no dtype");
  return {argument.data, static_cast<DType>(argument.dtype),
          dimsFrom(name, argument.shape, argument.rank),
          dimsFrom(name, argument.strides, argument.rank)};
}

Scalar numberFrom(const vxops_argument &argument) {
  if (argument.type == VXOPS_COMPLEX)
    return {argument.real, argument.imaginary};
  return argument.type == VXOPS_REAL ? Scalar(argument.real) : Scalar(argument.integer);
}

int choiceFrom(const Parameter &parameter, const std::string &text) {
  const auto found = std::ranges::find(parameter.choices, text);
  if (found != parameter.choices.end())
    return static_cast<int>(found - parameter.choices.begin());
  std::string names;
  for (const char *name : parameter.choices)
    names += (names.empty() ? "" : ", ") + std::string(name);
  refuse(parameter.name, "is \"" + text + "\", but must be one of " + names);
}

vxops_argument withItems(vxops_type type, const Dims &items) {
  vxops_argument argument = {};
  argument.type = type;
  argument.rank = items.size();
  std::ranges::copy(items, argument.shape);
  return argument;
}

vxops_argument withNumber(const Scalar &number) {
  vxops_argument argument = {};
  argument.type = number.dtype == DType::Int64     ? VXOPS_INTEGER
                  : number.dtype == DType::Float64 ? VXOPS_REAL
                                                   : VXOPS_COMPLEX;
  argument.integer = number.integer;
  argument.real = number.real;
  argument.imaginary = number.imaginary;
  return argument;
}

} // namespace

vxops_argument toCArgument(const void *arguments, const Parameter &parameter) {
  vxops_argument argument = {};
  if (const Tensor *tensor = tensorOf(arguments, parameter)) {
    argument = withItems(VXOPS_TENSOR, tensor->shape);
    argument.dtype = static_cast<int32_t>(tensor->dtype);
    argument.data = tensor->data;
    std::ranges::copy(tensor->strides, argument.strides);
    return argument;
  }
  switch (parameter.kind) {
  case Kind::Operand:
    return withNumber(memberOf<Operand>(arguments, parameter).number);
  case Kind::Integer:
    return withNumber(memberOf<int64_t>(arguments, parameter));
  case Kind::Real:
    return withNumber(memberOf<double>(arguments, parameter));
  case Kind::Boolean:
    return withNumber(memberOf<bool>(arguments, parameter));
  case Kind::List:
    return withItems(VXOPS_LIST, memberOf<Dims>(arguments, parameter));
  case Kind::Choice: {
    int number = 0;
    std::memcpy(&number, &memberOf<char>(arguments, parameter), sizeof number);
    argument.type = VXOPS_TEXT;
    argument.text = parameter.choices.at(number);
    return argument;
  }
  default:
    return argument;
  }
}

void fromCArgument(const vxops_argument &argument, const Parameter &parameter, void *arguments) {
  const char *name = parameter.name;
  if (argument.type == VXOPS_ABSENT) {
    if (parameter.isRequired)
      refuse(name, "is missing");
    return;
  }
  const auto [types, words] = kExpectations[static_cast<int>(parameter.kind)];
  if (argument.type < 0 || argument.type > VXOPS_TEXT || !(types >> argument.type & 1))
    refuse(name, std::string("must be ") + words);

  switch (parameter.kind) {
  case Kind::Input:
  case Kind::Output:
  case Kind::Updated:
    memberOf<Tensor>(arguments, parameter) = tensorFrom(name, argument);
    break;
  case Kind::Operand:
    memberOf<Operand>(arguments, parameter) = argument.type == VXOPS_TENSOR
                                                  ? Operand(tensorFrom(name, argument))
                                                  : Operand(numberFrom(argument));
    break;
  case Kind::Integer:
    memberOf<int64_t>(arguments, parameter) = argument.integer;
    break;
  case Kind::Real:
    memberOf<double>(arguments, parameter) = numberFrom(argument).real;
    break;
  case Kind::Boolean:
    memberOf<bool>(arguments, parameter) = argument.integer != 0;
    break;
  case Kind::List:
    memberOf<Dims>(arguments, parameter) = argument.type == VXOPS_LIST
                                               ? dimsFrom(name, argument.shape, argument.rank)
                                               : Dims{argument.integer};
    break;
  case Kind::Choice: {
    const int number = choiceFrom(parameter, argument.text ? argument.text : "");
    std::memcpy(&memberOf<char>(arguments, parameter), &number, sizeof number);
    break;
  }
  }
}

} // namespace vx::ops
