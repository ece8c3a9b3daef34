// How an operator is defined. Its header declares a struct of its arguments:
//
//   struct Scale {
//     Tensor x, y;
//     double factor = 1;
//     static const Operator &definition();
//   };
//
// and one of its sources says what the members are, and which functions do the work:
//
//   VXOPS_DEFINE(Scale) {
//     return {.name = "scale",
//             .summary = "y = factor * x",
//             .parameters = {input("x", &Scale::x), output("y", &Scale::y),
//                            attribute("factor", &Scale::factor)},
//             .infer = describeOutput,
//             .kernels = {{"strided", always, tile, launchStrided}}};
//   }
//
// Before `infer` runs, the framework has checked that each argument is well formed. Before a kernel
// is picked, it has checked the outputs against what `infer` said, and that one has elements.
#pragma once

#include "vxops/Checks.h"
#include "vxops/Tiling.h"

#include <vector>

namespace vx::ops {

/// A member of an operator's struct, as the framework and other languages see it.
struct Parameter {
  /// The order is that of vxops_kind.
  enum class Kind { Input, Output, Updated, Operand, Integer, Real, Boolean, List, Choice };

  /// What a written tensor may share with those that are read.
  enum class Aliasing { Nothing, SameView, Anything };

  const char *name;
  Kind kind;
  size_t offset;
  bool isRequired;
  Aliasing aliasing = Aliasing::Nothing;
  std::vector<const char *> choices = {};

  /// For a tensor that may be left out.
  Parameter optional() && {
    isRequired = false;
    return std::move(*this);
  }
  /// For a written tensor that may be the very same view as one that is read.
  Parameter inPlace() && {
    aliasing = Aliasing::SameView;
    return std::move(*this);
  }
  /// For a tensor that is written only when all reading is done, and so may overlap what is read.
  Parameter writtenLast() && {
    aliasing = Aliasing::Anything;
    return std::move(*this);
  }
};

namespace detail {

template <class Op, class T>
Parameter parameter(const char *name, Parameter::Kind kind, T Op::*member, bool isRequired) {
  const Op probe = {};
  const auto *start = reinterpret_cast<const char *>(&probe);
  const size_t offset = reinterpret_cast<const char *>(&(probe.*member)) - start;
  return {name, kind, offset, isRequired};
}

constexpr Parameter::Kind kindOf(const int64_t *) { return Parameter::Kind::Integer; }
constexpr Parameter::Kind kindOf(const double *) { return Parameter::Kind::Real; }
constexpr Parameter::Kind kindOf(const bool *) { return Parameter::Kind::Boolean; }
constexpr Parameter::Kind kindOf(const Dims *) { return Parameter::Kind::List; }

} // namespace detail

/// A tensor that is read.
template <class Op> Parameter input(const char *name, Tensor Op::*member) {
  return detail::parameter(name, Parameter::Kind::Input, member, true);
}

/// A tensor that is written, and whose shape and dtype follow from the other arguments.
template <class Op> Parameter output(const char *name, Tensor Op::*member) {
  return detail::parameter(name, Parameter::Kind::Output, member, true);
}

/// A tensor that is written and perhaps read, and whose shape and dtype the caller chooses.
template <class Op> Parameter updated(const char *name, Tensor Op::*member) {
  return detail::parameter(name, Parameter::Kind::Updated, member, true);
}

/// A tensor or a number that is read. It may be left out if the member has a default.
template <class Op> Parameter operand(const char *name, Operand Op::*member) {
  return detail::parameter(name, Parameter::Kind::Operand, member, !(Op{}.*member).isPresent());
}

/// An int64_t, double, bool or Dims. Left out, it keeps the member's default.
template <class Op, class T> Parameter attribute(const char *name, T Op::*member) {
  return detail::parameter(name, detail::kindOf(static_cast<T *>(nullptr)), member, false);
}

/// An enum whose values count from 0, with a name for each.
template <class Op, class Enum>
Parameter choice(const char *name, Enum Op::*member, std::vector<const char *> names) {
  static_assert(std::is_same_v<std::underlying_type_t<Enum>, int>);
  Parameter result = detail::parameter(name, Parameter::Kind::Choice, member, true);
  result.choices = std::move(names);
  return result;
}

/// The `name` of each row of a table, for a choice.
template <class Row, size_t kRows> std::vector<const char *> namesOf(const Row (&table)[kRows]) {
  std::vector<const char *> names;
  for (const Row &row : table)
    names.push_back(row.name);
  return names;
}

/// One way to compute an operator.
template <class Op> struct Kernel {
  const char *name;
  bool (*applies)(const Op &);
  Tiling (*tile)(const Op &);
  void (*launch)(const Op &, const Launch &);
};

/// The rule of a kernel that takes all arguments.
template <class Op> bool always(const Op &) { return true; }

template <class Op> struct Definition {
  const char *name;
  const char *summary;
  std::vector<Parameter> parameters;
  /// Refuses wrong arguments, and sets each output to Tensor(dtype, shape).
  void (*infer)(Op &);
  /// The best first. A call goes to the first that applies.
  std::vector<Kernel<Op>> kernels;
};

/// A definition without its type, which is all that the framework needs.
class Operator {
public:
  const char *name;
  const char *summary;
  std::vector<Parameter> parameters;
  std::vector<const char *> kernelNames;
  const void *defaults; ///< The operator's struct, as it is constructed.
  size_t argumentBytes;

  virtual ~Operator() = default;
  virtual void infer(void *arguments) const = 0;
  virtual bool applies(size_t kernel, const void *arguments) const = 0;
  virtual Tiling tile(size_t kernel, const void *arguments) const = 0;
  virtual void launch(size_t kernel, const void *arguments, const Launch &launch) const = 0;
};

template <class Op> class TypedOperator final : public Operator {
  static_assert(std::is_trivially_copyable_v<Op>, "the framework copies arguments as bytes");

public:
  explicit TypedOperator(Definition<Op> source) : definition(std::move(source)) {
    name = definition.name;
    summary = definition.summary;
    parameters = std::move(definition.parameters);
    for (const Kernel<Op> &kernel : definition.kernels)
      kernelNames.push_back(kernel.name);
    defaults = &prototype;
    argumentBytes = sizeof prototype;
  }

  void infer(void *arguments) const override { definition.infer(*static_cast<Op *>(arguments)); }
  bool applies(size_t kernel, const void *arguments) const override {
    return definition.kernels[kernel].applies(*static_cast<const Op *>(arguments));
  }
  Tiling tile(size_t kernel, const void *arguments) const override {
    return definition.kernels[kernel].tile(*static_cast<const Op *>(arguments));
  }
  void launch(size_t kernel, const void *arguments, const Launch &launch) const override {
    definition.kernels[kernel].launch(*static_cast<const Op *>(arguments), launch);
  }

private:
  Definition<Op> definition;
  Op prototype = {};
};

/// Makes an operator known by its name. The definition is built when it is first needed.
struct Registration {
  explicit Registration(const Operator &(*definition)()) noexcept;
};

} // namespace vx::ops

/// Defines Op::definition() and registers the operator. The body of a function that returns the
/// Definition follows. The operator is never destroyed, so static destructors may call it.
#define VXOPS_DEFINE(Op)                                                                           \
  static ::vx::ops::Definition<Op> describe##Op();                                                 \
  static const ::vx::ops::Registration kRegistrationOf##Op(&Op::definition);                       \
  const ::vx::ops::Operator &Op::definition() {                                                    \
    static const auto *const op = new ::vx::ops::TypedOperator<Op>(describe##Op());                \
    return *op;                                                                                    \
  }                                                                                                \
  static ::vx::ops::Definition<Op> describe##Op()
