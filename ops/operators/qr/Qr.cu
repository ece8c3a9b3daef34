// The batches that this is for have many small matrices, so a thread has a whole one.

#include "Qr.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

#include <algorithm>

namespace vx::ops {
namespace {

/// One matrix of a batch. A batch of vectors has one column, and an absent one none.
template <class T> struct Matrix {
  Elements elements;
  int64_t rows = 0, columns = 0;
  int64_t strides[3] = {};
  int64_t start = 0;

  Matrix(const Tensor &batch) : elements(batch) {
    if (!batch.isPresent())
      return;
    rows = batch.shape[1];
    columns = batch.rank() == 3 ? batch.shape[2] : 1;
    std::ranges::copy(batch.strides, strides);
  }

  __device__ void select(int64_t index) { start = index * strides[0]; }
  __device__ T at(int64_t row, int64_t column) const {
    return elements.load<T>(start + row * strides[1] + column * strides[2]);
  }
  __device__ void set(int64_t row, int64_t column, T value) const {
    elements.store(start + row * strides[1] + column * strides[2], value);
  }
};

__device__ double lengthOf(double value) { return fabs(value); }
__device__ double lengthOf(Complex value) { return hypot(value.real, value.imaginary); }

/// Makes the reflection that clears a column below the diagonal, and returns its tau.
template <class T> __device__ T makeReflection(const Matrix<T> &a, int64_t k) {
  const T top = a.at(k, k);
  double below = 0;
#pragma unroll 1
  for (int64_t row = k + 1; row < a.rows; ++row)
    below = hypot(below, lengthOf(a.at(row, k)));
  if (below == 0 && top == realPart(top))
    return 0;
  const T diagonal = -copysign(hypot(below, lengthOf(top)), realPart(top));
#pragma unroll 1
  for (int64_t row = k + 1; row < a.rows; ++row)
    a.set(row, k, a.at(row, k) / (top - diagonal));
  a.set(k, k, diagonal);
  return (diagonal - top) / diagonal;
}

/// Applies the adjoint of a's reflection k to the target's columns from `first` on.
template <class T>
__device__ __noinline__ void reflect(const Matrix<T> &a, int64_t k, T tau, const Matrix<T> &target,
                                     int64_t first) {
#pragma unroll 1
  for (int64_t column = first; column < target.columns; ++column) {
    T weight = target.at(k, column);
#pragma unroll 1
    for (int64_t row = k + 1; row < a.rows; ++row)
      weight = weight + conjugateIf(true, a.at(row, k)) * target.at(row, column);
    weight = weight * conjugateIf(true, tau);
#pragma unroll 1
    for (int64_t row = k; row < a.rows; ++row)
      target.set(row, column, target.at(row, column) - weight * (row == k ? 1 : a.at(row, k)));
  }
}

template <class T> __device__ void substituteBack(const Matrix<T> &r, const Matrix<T> &b) {
#pragma unroll 1
  for (int64_t column = 0; column < b.columns; ++column) {
#pragma unroll 1
    for (int64_t row = r.columns - 1; row >= 0; --row) {
      T rest = b.at(row, column);
#pragma unroll 1
      for (int64_t known = row + 1; known < r.columns; ++known)
        rest = rest - r.at(row, known) * b.at(known, column);
      b.set(row, column, rest / r.at(row, row));
    }
  }
}

template <class T>
__global__ void factorise(Matrix<T> a, Matrix<T> taus, Matrix<T> b, int32_t *info,
                          int64_t infoStride, uint32_t count) {
  const uint32_t index = blockIdx.x * kWarpThreads + threadIdx.x;
  if (index >= count)
    return;
  a.select(index);
  taus.select(index);
  b.select(index);
  int32_t firstZero = 0;
#pragma unroll 1
  for (int32_t k = 0; k < taus.rows; ++k) {
    const T tau = makeReflection(a, k);
    taus.set(k, 0, tau);
    reflect(a, k, tau, a, k + 1);
    reflect(a, k, tau, b, 0);
    if (firstZero == 0 && a.at(k, k) == 0)
      firstZero = k + 1;
  }
  if (firstZero == 0)
    substituteBack(a, b);
  if (info)
    info[index * infoStride] = firstZero;
}

void check(Qr &op) {
  requireDType("a", op.a.dtype, kFloats | kComplexes);
  requireRank("a", op.a, 3, 3);
  const Dims &shape = op.a.shape;
  op.taus = Tensor(op.a.dtype, {shape[0], std::min(shape[1], shape[2])});
  op.info = Tensor(DType::Int32, {shape[0]});
  if (!op.b.isPresent())
    return;
  requireSameDType("b", op.b.dtype, "a", op.a.dtype);
  requireRank("b", op.b, 3, 3);
  requireShape("b", op.b, {shape[0], shape[1], op.b.shape[2]});
  if (shape[1] < shape[2])
    refuse("a", "has more columns than rows, so it has no one solution", Code::Unsupported);
}

Tiling tile(const Qr &op) { return tileWarps(divideRoundingUp(op.a.shape[0], kWarpThreads)); }

void launchMatrices(const Qr &op, const Launch &launch) {
  const auto start = [&](auto kernel) {
    launch(kernel, op.a, op.taus, op.b, op.info.as<int32_t>(), op.info.strides[0], op.a.shape[0]);
  };
  if (kComplexes.contains(op.a.dtype))
    start(factorise<Complex>);
  else
    start(factorise<double>);
}

} // namespace

VXOPS_DEFINE(Qr) {
  return {.name = "qr",
          .summary = "factorises a batch of matrices as Q R, and solves least-squares problems",
          .parameters = {updated("a", &Qr::a), output("taus", &Qr::taus),
                         updated("b", &Qr::b).optional(), output("info", &Qr::info).optional()},
          .infer = check,
          .kernels = {{"thread_per_matrix", always, tile, launchMatrices}}};
}

} // namespace vx::ops
