#include "ops/cufft/Transform.h"

#include "ops/framework/StreamBuffer.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/fft/Fft.h"

#include <algorithm>

namespace vx::cufft {
namespace {

struct Element {
  cudaDataType name;
  DType dtype;

  bool isReal() const { return !kComplexes.contains(dtype); }
};

constexpr Element kR = {CUDA_R_32F, DType::Float32}, kC = {CUDA_C_32F, DType::Complex64};
constexpr Element kD = {CUDA_R_64F, DType::Float64}, kZ = {CUDA_C_64F, DType::Complex128};

struct Kind {
  cufftType type;
  Element input, output;

  bool isReal() const { return input.isReal() || output.isReal(); }
};

constexpr Kind kKinds[] = {{CUFFT_C2C, kC, kC}, {CUFFT_R2C, kR, kC}, {CUFFT_C2R, kC, kR},
                           {CUFFT_Z2Z, kZ, kZ}, {CUFFT_D2Z, kD, kZ}, {CUFFT_Z2D, kZ, kD}};

const Kind &kindOf(cufftType type) {
  const Kind *kind = std::ranges::find(kKinds, type, &Kind::type);
  if (kind == std::end(kKinds))
    refuseWith(CUFFT_INVALID_TYPE, "type", noneOfItsValues(type));
  return *kind;
}

void requireSize(const char *name, int64_t size, int64_t least = 1) {
  if (size < least)
    refuseWith(CUFFT_INVALID_SIZE, name,
               "is " + std::to_string(size) + ", but must be at least " + std::to_string(least));
}

/// The batch of inputs or outputs. In place, the basic layout pads real rows to the size of complex
/// ones.
Tensor tensorOf(const Transform &transform, void *data, Element element, const Placement &placement,
                bool isInPlace) {
  const int rank = transform.sizes.size();
  const int64_t half = transform.sizes[rank - 1] / 2 + 1;
  Dims shape = {transform.batch};
  for (const int64_t size : transform.sizes)
    shape.append(size);
  if (kindOf(transform.type).isReal() && !element.isReal())
    shape[rank] = half;

  Dims room = shape;
  if (element.isReal() && isInPlace)
    room[rank] = 2 * half;
  Tensor tensor(data, element.dtype, shape, Tensor(element.dtype, room).strides);
  if (placement.embedding.size() == 0)
    return tensor;

  tensor.strides[0] = placement.distance;
  tensor.strides[rank] = placement.stride;
  for (int axis = rank - 1; axis > 0; --axis)
    if (__builtin_mul_overflow(tensor.strides[axis + 1], placement.embedding[axis],
                               &tensor.strides[axis]))
      refuseWith(CUFFT_INVALID_SIZE, "n", "is embedded in an array that no memory can hold");
  return tensor;
}

Fft operatorFor(const Transform &transform, void *in, void *out, int direction) {
  const Kind &kind = kindOf(transform.type);
  const bool isInPlace = in == out && in;
  Fft op = {.x = tensorOf(transform, in, kind.input, transform.input, isInPlace),
            .y = tensorOf(transform, out, kind.output, transform.output, isInPlace),
            .axes = {},
            .inverse = kind.isReal() ? kind.output.isReal() : direction == CUFFT_INVERSE};
  for (int axis = 1; axis < op.x.rank(); ++axis)
    op.axes.append(axis);
  if (kind.output.isReal())
    op.realLength = op.y.shape[transform.sizes.size()];
  return op;
}

/// Fft works in place only if the input and the output are the same view. If they are not, the
/// input is first copied to the start of the work area.
size_t bytesForCopy(const Fft &op) {
  constexpr int64_t kAlignment = 256;
  if (op.x.dtype == op.y.dtype && op.x.strides == op.y.strides)
    return 0;
  return divideRoundingUp(op.x.elements() * sizeOf(op.x.dtype), kAlignment) * kAlignment;
}

} // namespace

size_t Transform::check() const {
  for (const int64_t size : sizes)
    requireSize("n", size);
  requireSize("batch", batch);

  const Fft op = operatorFor(*this, nullptr, nullptr, CUFFT_FORWARD);
  for (int axis = 1; axis < input.embedding.size(); ++axis) {
    requireSize("inembed", input.embedding[axis], op.x.shape[axis + 1]);
    requireSize("onembed", output.embedding[axis], op.y.shape[axis + 1]);
  }
  Plan needs;
  if (const Status status = plan(op, needs); !status.ok())
    throw Failure<cufftResult>{{status.code, status.message}, CUFFT_INVALID_SIZE};
  return bytesForCopy(op) + needs.tiling.workspaceBytes;
}

void Transform::execute(void *in, void *out, int direction, cudaStream_t stream,
                        Workspace area) const {
  const Kind &kind = kindOf(type);
  if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    refuse("direction", noneOfItsValues(direction));
  if (kind.input.isReal() && direction != CUFFT_FORWARD)
    refuse("direction", "must be CUFFT_FORWARD for real input");
  requireDeviceMemory("idata", in, sizeOf(kind.input.dtype));
  requireDeviceMemory("odata", out, sizeOf(kind.output.dtype));

  Fft op = operatorFor(*this, in, out, direction);
  const size_t copied = in == out ? bytesForCopy(op) : 0;
  const StreamBuffer own(area.data ? 0 : copied, stream);
  if (copied) {
    const Tensor copy(area.data ? area.data : own.data(), op.x.dtype, op.x.shape);
    requireSuccess(run(Copy{op.x, copy}, stream));
    op.x = copy;
  }
  if (area.data)
    area = {static_cast<char *>(area.data) + copied, area.bytes - copied};
  requireSuccess(run(op, stream, area));
}

cufftType typeFor(cudaDataType input, cudaDataType output, cudaDataType execution) {
  if (execution == CUDA_C_16F || execution == CUDA_C_16BF)
    refuse("executiontype", "is a 16-bit float, which Vortex does not transform",
           Code::Unsupported);
  for (const Kind &kind : kKinds)
    if (kind.input.name == input && kind.output.name == output &&
        (execution == input || execution == output))
      return kind.type;
  refuseWith(CUFFT_INVALID_TYPE, "executiontype", "does not go with 'inputtype' and 'outputtype'");
}

} // namespace vx::cufft
