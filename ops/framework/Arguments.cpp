// The checks that every operator's arguments get, so that no operator repeats them.

#include "ops/framework/Arguments.h"

#include <cstdlib>

namespace vx::ops {
namespace {

using Aliasing = Parameter::Aliasing;
using Kind = Parameter::Kind;

/// No two addresses are further apart, and below it no offset overflows.
constexpr int64_t kMaxSpan = int64_t{1} << 48;

void checkRank(const char *name, const Dims &dims) {
  if (dims.hasOverflowed())
    refuse(name, "has more than " + std::to_string(kMaxRank) + " axes", Code::Unsupported);
}

void checkTensor(const char *name, const Tensor &tensor) {
  if (sizeOf(tensor.dtype) == 0)
    refuse(name, "has the unknown dtype " + std::to_string(static_cast<int>(tensor.dtype)));
  checkRank(name, tensor.shape);
  if (tensor.strides.size() != tensor.rank() || tensor.strides.hasOverflowed())
    refuse(name,
           "has shape " + toString(tensor.shape) + " but strides " + toString(tensor.strides));
  for (const int64_t size : tensor.shape)
    if (size < 0)
      refuse(name, "has shape " + toString(tensor.shape) + ", with a negative size");
  for (int axis = 0; axis < tensor.rank(); ++axis)
    if (tensor.elements() > kMaxElements || tensor.shape[axis] > kMaxElements)
      refuse(name,
             "has shape " + toString(tensor.shape) + ", but the limit is " +
                 std::to_string(kMaxElements) + " elements",
             Code::Unsupported);
  for (int axis = 0; axis < tensor.rank() && tensor.elements() > 0; ++axis) {
    const int64_t limit = tensor.shape[axis] > 1 ? kMaxSpan / tensor.shape[axis] : INT64_MAX;
    if (tensor.strides[axis] > limit || tensor.strides[axis] < -limit)
      refuse(name, "has strides " + toString(tensor.strides) + ", which leave the address space");
  }
}

bool isMissing(const void *arguments, const Parameter &parameter) {
  if (parameter.kind == Kind::Operand)
    return !memberOf<Operand>(arguments, parameter).isPresent();
  return parameter.kind < Kind::Operand && parameter.isRequired && !tensorOf(arguments, parameter);
}

void checkArgument(const void *arguments, const Parameter &parameter) {
  if (isMissing(arguments, parameter))
    refuse(parameter.name, "is missing");
  if (const Tensor *tensor = tensorOf(arguments, parameter))
    checkTensor(parameter.name, *tensor);
  if (parameter.kind == Kind::List)
    checkRank(parameter.name, memberOf<Dims>(arguments, parameter));
  if (parameter.kind == Kind::Choice) {
    int number = 0;
    std::memcpy(&number, &memberOf<char>(arguments, parameter), sizeof number);
    if (static_cast<size_t>(number) >= parameter.choices.size())
      refuse(parameter.name, "is " + std::to_string(number) + ", which is none of its choices");
  }
}

/// The tensor's axes that have more than one element, by falling stride, with no stride negative.
Tensor normalized(const Tensor &tensor) {
  Tensor result(tensor.data, tensor.dtype, {}, {});
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.shape[axis] == 1)
      continue;
    result.shape.append(tensor.shape[axis]);
    result.strides.append(std::abs(tensor.strides[axis]));
    if (tensor.strides[axis] < 0)
      result.data = result.as<char>() + (tensor.shape[axis] - 1) * tensor.strides[axis] *
                                            static_cast<int64_t>(sizeOf(tensor.dtype));
  }
  sortAxes(result.shape, &result.strides, 1);
  return result;
}

bool isSameView(const Tensor &written, const Tensor &other) {
  const auto stridesOf = [&](const Tensor &own) { return own.broadcastTo(written.shape).strides; };
  return written.data == other.data && sizeOf(written.dtype) == sizeOf(other.dtype) &&
         written.elements() == other.elements() && stridesOf(written) == stridesOf(other);
}

/// Tensors with gaps may interleave, so those count only if they start at the same element.
bool surelyOverlap(const Tensor &first, const Tensor &second) {
  if (first.data == second.data)
    return true;
  const Tensor a = normalized(first);
  const Tensor b = normalized(second);
  const auto endOf = [](const Tensor &own) {
    return own.as<char>() + own.elements() * sizeOf(own.dtype);
  };
  return a.isContiguous() && b.isContiguous() && a.as<char>() < endOf(b) && b.as<char>() < endOf(a);
}

void checkOverlaps(const Operator &op, const void *arguments, const Parameter &parameter) {
  const Tensor &written = *tensorOf(arguments, parameter);
  for (const Parameter &other : op.parameters) {
    const Tensor *tensor = tensorOf(arguments, other);
    if (&other == &parameter || !tensor || tensor->elements() == 0)
      continue;
    const bool isAllowed =
        parameter.aliasing == Aliasing::Anything ||
        (parameter.aliasing == Aliasing::SameView && isSameView(written, *tensor));
    if (isAllowed && !isWritten(other))
      continue;
    if (surelyOverlap(written, *tensor))
      refuse(parameter.name, std::string("overlaps '") + other.name + "'");
  }
}

} // namespace

bool overlapsItself(const Tensor &tensor) {
  const Tensor sorted = normalized(tensor);
  for (int axis = 0; axis < sorted.rank(); ++axis) {
    const int64_t stride = sorted.strides[axis];
    if (stride == 0)
      return true;
    for (int outer = 0; outer < axis; ++outer)
      if (sorted.strides[outer] % stride == 0 &&
          sorted.strides[outer] / stride < sorted.shape[axis])
        return true;
  }
  return false;
}

const Tensor *tensorOf(const void *arguments, const Parameter &parameter) {
  if (parameter.kind > Kind::Operand)
    return nullptr;
  const Tensor &tensor = parameter.kind == Kind::Operand
                             ? memberOf<Operand>(arguments, parameter).tensor
                             : memberOf<Tensor>(arguments, parameter);
  return tensor.isPresent() ? &tensor : nullptr;
}

void inferOutputs(const Operator &op, void *arguments) {
  for (const Parameter &parameter : op.parameters)
    if (parameter.kind != Kind::Output)
      checkArgument(arguments, parameter);
  op.infer(arguments);
  for (const Parameter &parameter : op.parameters)
    if (parameter.kind == Kind::Output)
      checkArgument(arguments, parameter);
}

void checkDescriptions(const Operator &op, const void *arguments) {
  const ArgumentsCopy inferred(op, arguments);
  inferOutputs(op, inferred.get());
  for (const Parameter &parameter : op.parameters) {
    if (parameter.kind == Kind::Output)
      checkArgument(arguments, parameter);
    const Tensor *tensor = tensorOf(arguments, parameter);
    if (!tensor || !isWritten(parameter))
      continue;
    const Tensor &expected = memberOf<Tensor>(inferred.get(), parameter);
    requireOperandOf(parameter.name, *tensor, expected.dtype);
    requireShape(parameter.name, *tensor, expected.shape);
    if (tensor->elements() > 0 && overlapsItself(*tensor))
      refuse(parameter.name, "has shape " + toString(tensor->shape) + " and strides " +
                                 toString(tensor->strides) + ", so its elements overlap");
  }
}

void requireDeviceMemory(const char *name, const void *data, size_t alignment) {
  if (!data)
    refuse(name, "is a null pointer");
  if (reinterpret_cast<uintptr_t>(data) % alignment != 0)
    refuse(name, "is not aligned to " + std::to_string(alignment) + " bytes");
  cudaPointerAttributes attributes;
  requireSuccess(cudaPointerGetAttributes(&attributes, data));
  if (attributes.type == cudaMemoryTypeUnregistered)
    refuse(name, "points to memory that the device cannot reach");
}

void checkMemory(const Operator &op, const void *arguments) {
  for (const Parameter &parameter : op.parameters) {
    const Tensor *tensor = tensorOf(arguments, parameter);
    if (!tensor || tensor->elements() == 0)
      continue;
    requireDeviceMemory(parameter.name, tensor->data, sizeOf(realPartOf(tensor->dtype)));
    if (isWritten(parameter))
      checkOverlaps(op, arguments, parameter);
  }
}

} // namespace vx::ops
