// In runs along which the channel stays the same, its scale is computed once for each run.

#include "BatchNorm.h"

#include <vxops/Definition.h>
#include <vxops/Elementwise.cuh>

namespace vx::ops {
namespace {

template <class T> struct Normalize {
  T epsilon;

  __device__ T operator()(T x, T mean, T variance, T weight, T bias) const {
    return (x - mean) * (weight / sqrt(variance + epsilon)) + bias;
  }
};

void describeOutput(BatchNorm &op) {
  requireDType("x", op.x.dtype, kFloats);
  requireRank("x", op.x, 2, kMaxRank);
  for (const auto &[name, tensor] : {std::pair{"mean", op.mean},
                                     {"variance", op.variance},
                                     {"weight", op.weight},
                                     {"bias", op.bias}}) {
    if (!tensor.isPresent())
      continue;
    if (tensor.dtype != widened(op.x.dtype))
      requireSameDType(name, tensor.dtype, "x", op.x.dtype);
    requireShape(name, tensor, {op.x.shape[1]});
  }
  if (!(op.epsilon >= 0))
    refuse("epsilon", "must be 0 or more");
  op.y = Tensor(op.x.dtype, op.x.shape);
}

/// Calls `action` with the operands of Normalize, each of which broadcasts to x.
template <class Action> auto withOperands(const BatchNorm &op, Action action) {
  const auto perChannel = [&](Tensor tensor, double absent) -> Operand {
    if (!tensor.isPresent())
      return absent;
    while (tensor.rank() < op.x.rank() - 1) {
      tensor.shape.append(1);
      tensor.strides.append(0);
    }
    return tensor;
  };
  return action(Operand(op.x), perChannel(op.mean, 0), perChannel(op.variance, 1),
                perChannel(op.weight, 1), perChannel(op.bias, 0));
}

auto operandRuns(const BatchNorm &op) {
  return withOperands(op, [&](const auto &...each) { return runsOf(op.y, each.tensor...); });
}

bool hasRuns(const BatchNorm &op) { return operandRuns(op).exist(); }

Tiling tileRuns(const BatchNorm &op) { return operandRuns(op).tiling(); }
Tiling tileStrided(const BatchNorm &op) { return tileElements(op.y.elements()); }

void launchRuns(const BatchNorm &op, const Launch &launch) {
  withFloatType(op.x.dtype, [&]<class T>(T) {
    withOperands(op, [&](const auto &...each) {
      launchInRuns<T>(launch, Normalize<T>{static_cast<T>(op.epsilon)}, op.y, each...);
    });
  });
}

void launchStrided(const BatchNorm &op, const Launch &launch) {
  withFloatType(op.x.dtype, [&]<class T>(T) {
    withOperands(op, [&](const auto &...each) {
      launchElementwise<T>(launch, Normalize<T>{static_cast<T>(op.epsilon)}, op.y, each...);
    });
  });
}

} // namespace

VXOPS_DEFINE(BatchNorm) {
  using Op = BatchNorm;
  return {.name = "batch_norm",
          .summary = "y = (x - mean) / sqrt(variance + epsilon) * weight + bias, for each channel",
          .parameters = {input("x", &Op::x), input("mean", &Op::mean),
                         input("variance", &Op::variance), input("weight", &Op::weight).optional(),
                         input("bias", &Op::bias).optional(), output("y", &Op::y).inPlace(),
                         attribute("epsilon", &Op::epsilon)},
          .infer = describeOutput,
          .kernels = {{"runs", hasRuns, tileRuns, launchRuns},
                      {"strided", always, tileStrided, launchStrided}}};
}

} // namespace vx::ops
