#include "vxops/Checks.h"

namespace vx::ops {
namespace {

/// As in "float32, float64 or complex64".
std::string toString(DTypeSet set) {
  std::string text;
  std::string last;
  for (int number = 0; number <= static_cast<int>(DType::Complex128); ++number) {
    if (const auto dtype = static_cast<DType>(number); set.contains(dtype)) {
      text += (text.empty() ? "" : ", ") + last;
      last = nameOf(dtype);
    }
  }
  return text.empty() ? last : text + " or " + last;
}

std::string hasDType(DType dtype) { return std::string("has dtype ") + nameOf(dtype); }
std::string hasShape(const Tensor &tensor) { return "has shape " + ops::toString(tensor.shape); }

/// The size along an axis counted from the end, where missing axes have size 1.
int64_t sizeFromEnd(const Dims &shape, int distance) {
  return distance <= shape.size() ? shape[shape.size() - distance] : 1;
}

} // namespace

void refuse(const char *name, const std::string &problem, Code code) {
  throw Refusal{code, std::string("'") + name + "' " + problem};
}

std::string toString(const Dims &dims) {
  std::string text;
  for (const int64_t item : dims)
    text += (text.empty() ? "" : ", ") + std::to_string(item);
  return "[" + text + "]";
}

void requireDType(const char *name, DType dtype, DTypeSet allowed) {
  if (!allowed.contains(dtype))
    refuse(name, hasDType(dtype) + ", but must have " + toString(allowed), Code::Unsupported);
}

void requireSameDType(const char *name, DType dtype, const char *otherName, DType otherDType) {
  if (dtype != otherDType)
    refuse(name, hasDType(dtype) + ", but '" + otherName + "' " + hasDType(otherDType));
}

void requireOperandOf(const char *name, const Operand &operand, DType dtype) {
  if (operand.isTensor() && operand.tensor.dtype != dtype)
    refuse(name, hasDType(operand.tensor.dtype) + ", but must have " + nameOf(dtype));
  if (operand.isTensor() || kComplexes.contains(dtype))
    return;
  const Scalar &number = operand.number;
  if (number.dtype == DType::Complex128)
    refuse(name, std::string("is a complex number, but the tensors are ") + nameOf(dtype));
  if (number.dtype == DType::Float64 && !kFloats.contains(dtype))
    refuse(name, std::string("is a real number, but the tensors are ") + nameOf(dtype));
}

void requireSingleValue(const char *name, const Operand &operand, DType dtype) {
  requireRank(name, operand.tensor, 0, 0);
  if (operand.tensor.dtype != widened(dtype))
    requireOperandOf(name, operand, dtype);
}

void requireRank(const char *name, const Tensor &tensor, int least, int most) {
  if (tensor.rank() >= least && tensor.rank() <= most)
    return;
  const std::string range =
      std::to_string(least) + (least == most ? "" : " to " + std::to_string(most));
  refuse(name, hasShape(tensor) + ", but must have " + range + (most == 1 ? " axis" : " axes"));
}

void requireShape(const char *name, const Tensor &tensor, const Dims &shape) {
  if (tensor.shape != shape)
    refuse(name, hasShape(tensor) + ", but must have " + toString(shape));
}

Dims requireBroadcast(const char *name, const Tensor &tensor, const Dims &shape) {
  Dims result;
  for (int distance = std::max(tensor.rank(), shape.size()); distance > 0; --distance) {
    const int64_t own = sizeFromEnd(tensor.shape, distance);
    const int64_t other = sizeFromEnd(shape, distance);
    if (own != other && own != 1 && other != 1)
      refuse(name, hasShape(tensor) + ", which does not broadcast with " + toString(shape));
    result.append(own == 1 ? other : own);
  }
  return result;
}

void requireBroadcastsTo(const char *name, const Tensor &tensor, const Dims &shape) {
  if (requireBroadcast(name, tensor, shape) != shape)
    refuse(name, hasShape(tensor) + ", which does not broadcast to " + toString(shape));
}

int requireAxis(const char *name, int64_t axis, int rank) {
  const int axes = std::max(rank, 1);
  if (axis < -axes || axis >= axes)
    refuse(name, "names axis " + std::to_string(axis) + ", but the axes go from " +
                     std::to_string(-axes) + " to " + std::to_string(axes - 1));
  return static_cast<int>(axis < 0 ? axis + axes : axis);
}

Tensor requireAlike(std::initializer_list<NamedOperand> operands, DTypeSet allowed) {
  const NamedOperand *first = operands.begin();
  while (first != operands.end() && !first->operand.isTensor())
    ++first;
  if (first == operands.end())
    refuse(operands.begin()->name, "is a number, but one of the operands must be a tensor");
  const DType dtype = first->operand.tensor.dtype;
  requireDType(first->name, dtype, allowed);

  Dims shape;
  for (const auto &[name, operand] : operands) {
    if (operand.isTensor()) {
      requireSameDType(name, operand.tensor.dtype, first->name, dtype);
      shape = requireBroadcast(name, operand.tensor, shape);
    } else {
      requireOperandOf(name, operand, dtype);
    }
  }
  return {dtype, shape};
}

void requireSuccess(cudaError_t error) {
  if (error != cudaSuccess)
    throw Refusal{error == cudaErrorMemoryAllocation ? Code::OutOfMemory : Code::DeviceError,
                  std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")"};
}

void requireSuccess(const Status &status) {
  if (!status.ok())
    throw Refusal{status.code, status.message};
}

} // namespace vx::ops
