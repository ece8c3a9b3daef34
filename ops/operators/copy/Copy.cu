#include "Copy.h"

#include <vxops/Definition.h>
#include <vxops/Runs.cuh>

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

template <class Bits>
__global__ void copyBitsInRuns(const Bits *source, Bits *destination,
                               const __grid_constant__ Runs<2> runs) {
  runs.withRun([&](const Run<2> &run) {
    const Bits *from = source + run.start[1];
    Bits *to = destination + run.start[0];
    if (runs.moves(1))
      run.forEach([&](int64_t element) { to[element] = from[element]; });
    else
      run.forEach([to, value = *from](int64_t element) { to[element] = value; });
  });
}

/// As PyTorch on CUDA: a float saturates at 32 bits, or at 64 on its way to int64 and uint8.
template <class Real> __device__ int64_t toInteger(Real value, DType dtype) {
  if (dtype == DType::Int64 || dtype == DType::UInt8)
    return static_cast<int64_t>(value);
  return static_cast<int32_t>(value);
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
    destination.store(offset, toInteger(realPart(value), dtype));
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

template <class T>
__global__ void copyCastInRuns(Source<T> source, Elements destination,
                               const __grid_constant__ Runs<2> runs) {
  runs.withRun([&](const Run<2> &run) {
    const RunSource<T> from(source, run.start[1], runs.moves(1));
    run.forEach([&](int64_t at) { storeCast(destination, run.start[0] + at, from[at]); });
  });
}

void check(Copy &op) { requireBroadcastsTo("source", op.source.tensor, op.destination.shape); }

DType sourceDType(const Copy &op) {
  return op.source.isTensor() ? op.source.tensor.dtype : op.source.number.dtype;
}

Runs<2> copiedRuns(const Copy &op) { return runsOf(op.destination, op.source.tensor); }

bool keepsDType(const Copy &op) { return op.source.tensor.dtype == op.destination.dtype; }
bool hasRuns(const Copy &op) { return copiedRuns(op).exist(); }
bool keepsDTypeInRuns(const Copy &op) { return keepsDType(op) && hasRuns(op); }

Tiling tileRuns(const Copy &op) { return copiedRuns(op).tiling(); }
Tiling tileStrided(const Copy &op) { return tileElements(op.destination.elements()); }

void launchBitsInRuns(const Copy &op, const Launch &launch) {
  withBitsType(op.destination.dtype, [&]<class Bits>(Bits) {
    launch(copyBitsInRuns<Bits>, op.source.tensor.as<Bits>(), op.destination.as<Bits>(),
           copiedRuns(op));
  });
}

void launchBits(const Copy &op, const Launch &launch) {
  const Tensor &source = op.source.tensor;
  withBitsType(source.dtype, [&]<class Bits>(Bits) {
    launch(copyBits<Bits>, source.as<Bits>(), op.destination.as<Bits>(),
           layoutOf(op.destination, source));
  });
}

void launchCastInRuns(const Copy &op, const Launch &launch) {
  withComputeType(sourceDType(op), [&]<class T>(T) {
    launch(copyCastInRuns<T>, op.source, op.destination, copiedRuns(op));
  });
}

void launchCast(const Copy &op, const Launch &launch) {
  withComputeType(sourceDType(op), [&]<class T>(T) {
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
          .kernels = {{"bits_in_runs", keepsDTypeInRuns, tileRuns, launchBitsInRuns},
                      {"bits", keepsDType, tileStrided, launchBits},
                      {"cast_in_runs", hasRuns, tileRuns, launchCastInRuns},
                      {"cast", always, tileStrided, launchCast}}};
}

} // namespace vx::ops
