#include "Copy.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

template <class Bits>
__global__ void copyBits(const Bits *source, Bits *destination,
                         const __grid_constant__ Layout<2> layout) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<2> offsets = layout.offsetsOf(element);
    destination[offsets[0]] = source[offsets[1]];
  }
}

template <class T> __device__ void storeCast(Elements destination, int64_t offset, T value) {
  const DType dtype = destination.dtype;
  if (dtype == DType::Bool)
    destination.at<bool>(offset) = value != 0;
  else if (kComplexes.contains(dtype))
    destination.store(offset, Complex(value));
  else if (dtype == DType::Float64)
    destination.at<double>(offset) = realPart(value);
  else if (kFloats.contains(dtype))
    destination.store(offset, static_cast<float>(realPart(value)));
  else
    destination.store(offset, static_cast<int64_t>(realPart(value)));
}

template <class T>
__global__ void copyCast(Source<T> source, Elements destination,
                         const __grid_constant__ Layout<2> layout) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<2> offsets = layout.offsetsOf(element);
    storeCast(destination, offsets[0], source[offsets[1]]);
  }
}

void check(Copy &op) { requireBroadcastsTo("source", op.source.tensor, op.destination.shape); }

bool keepsDType(const Copy &op) { return op.source.tensor.dtype == op.destination.dtype; }

Tiling tile(const Copy &op) { return tileElements(op.destination.elements()); }

void launchBits(const Copy &op, const Launch &launch) {
  const Tensor &source = op.source.tensor;
  withBitsType(source.dtype, [&]<class Bits>(Bits) {
    launch(copyBits<Bits>, source.as<Bits>(), op.destination.as<Bits>(),
           layoutOf(op.destination, source));
  });
}

void launchCast(const Copy &op, const Launch &launch) {
  const DType dtype = op.source.isTensor() ? op.source.tensor.dtype : op.source.number.dtype;
  withComputeType(dtype, [&]<class T>(T) {
    launch(copyCast<T>, op.source, op.destination, layoutOf(op.destination, op.source.tensor));
  });
}

} // namespace

VXOPS_DEFINE(Copy) {
  return {.name = "copy",
          .summary = "destination = source, broadcast and cast",
          .parameters = {operand("source", &Copy::source),
                         updated("destination", &Copy::destination).inPlace()},
          .infer = check,
          .kernels = {{"bits", keepsDType, tile, launchBits}, {"cast", always, tile, launchCast}}};
}

} // namespace vx::ops
