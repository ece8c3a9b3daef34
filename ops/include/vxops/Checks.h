// How an operator refuses its arguments. These functions throw a Refusal, which the framework turns
// into the call's Status. `name` is always the parameter at fault.
#pragma once

#include "vxops/Operator.h"

namespace vx::ops {

struct Refusal {
  Code code;
  std::string message;
};

/// `problem` continues a sentence that starts with the name: "is -1, but must not be negative".
[[noreturn]] void refuse(const char *name, const std::string &problem,
                         Code code = Code::InvalidArgument);

/// As in "[2, 3]".
std::string toString(const Dims &dims);

/// Refuses with Code::Unsupported.
void requireDType(const char *name, DType dtype, DTypeSet allowed);
void requireSameDType(const char *name, DType dtype, const char *otherName, DType otherDType);
/// A tensor must have the dtype, and a number must be of a kind that the dtype holds.
void requireOperandOf(const char *name, const Operand &operand, DType dtype);
/// A number that the dtype holds, or a tensor with no axes and either the dtype or, for a narrow
/// float, float32.
void requireSingleValue(const char *name, const Operand &operand, DType dtype);

void requireRank(const char *name, const Tensor &tensor, int least, int most);
void requireShape(const char *name, const Tensor &tensor, const Dims &shape);
void requireBroadcastsTo(const char *name, const Tensor &tensor, const Dims &shape);

/// The axis as a number from 0; a negative one counts from the end. A rank of 0 has axis 0.
int requireAxis(const char *name, int64_t axis, int rank);

struct NamedOperand {
  const char *name;
  const Operand &operand;
};

/// Requires that the tensors among the operands have one dtype, one of `allowed`, and shapes that
/// broadcast together, and that the numbers suit the dtype. Describes a tensor of both.
Tensor requireAlike(std::initializer_list<NamedOperand> operands, DTypeSet allowed);

/// The shape to which the tensor and a shape broadcast.
Dims requireBroadcast(const char *name, const Tensor &tensor, const Dims &shape);

/// Refuses with Code::DeviceError or Code::OutOfMemory.
void requireSuccess(cudaError_t error);
/// Passes on the failure of another operator.
void requireSuccess(const Status &status);

} // namespace vx::ops
