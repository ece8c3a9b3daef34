// A thread has a row of a product. A solution's rows depend on each other, so one thread has all.

#include "Band.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

using Form = BandProduct::Form;

struct Vector {
  Elements elements;
  int64_t length, stride;

  Vector(const Tensor &tensor)
      : elements(tensor), length(tensor.shape[0]), stride(tensor.strides[0]) {}
  template <class T> __device__ T at(int64_t index) const {
    return elements.load<T>(index * stride);
  }
  template <class T> __device__ void set(int64_t index, T value) const {
    elements.store(index * stride, value);
  }
};

/// The matrix that is applied.
class Matrix {
public:
  template <class Op>
  explicit Matrix(const Op &op)
      : elements(op.band), diagonalStride(op.band.strides[0]), columnStride(op.band.strides[1]),
        above(op.above), below(op.band.shape[0] - 1 - op.above), left(below), right(above),
        form(op.form), hasUnitDiagonal(op.hasUnitDiagonal) {
    if (form >= Form::Symmetric)
      left = right = above + below;
    else if (form != Form::Plain)
      std::swap(left, right);
  }

  __device__ bool isLower() const { return right == 0; }

  template <class T> __device__ T at(int64_t row, int64_t column) const {
    if (row == column && hasUnitDiagonal)
      return 1;
    const bool isStored = column - row <= above && row - column <= below;
    const bool isMirrored = form >= Form::Symmetric ? !isStored : form != Form::Plain;
    const int64_t i = isMirrored ? column : row;
    const int64_t j = isMirrored ? row : column;
    const T value = elements.load<T>((above + i - j) * diagonalStride + j * columnStride);
    if (form == Form::Hermitian && row == column)
      return realPart(value);
    return conjugateIf(isMirrored && (form == Form::Adjoint || form == Form::Hermitian), value);
  }

  /// A row times x, without one column's term.
  template <class T> __device__ T times(int64_t row, const Vector &x, int64_t skipped = -1) const {
    T sum = 0;
    const int64_t last = min(row + right, x.length - 1);
#pragma unroll 1
    for (int64_t column = max(row - left, int64_t{0}); column <= last; ++column)
      if (column != skipped)
        sum = sum + at<T>(row, column) * x.at<T>(column);
    return sum;
  }

private:
  Elements elements;
  int64_t diagonalStride, columnStride;
  int64_t above, below; ///< The diagonals that are stored.
  int64_t left, right;  ///< Those that are applied.
  Form form;
  bool hasUnitDiagonal;
};

template <class T>
__global__ void multiplyRows(Matrix a, Vector x, Vector y, Source<T> alpha, Source<T> beta) {
#pragma unroll 1
  for (const uint32_t row : threadElements(y.length))
    y.set(row, weightedSum(alpha[0], a.times<T>(row, x), beta[0], y.at<T>(row)));
}

template <class T> __global__ void substitute(Matrix a, Vector x) {
#pragma unroll 1
  for (int64_t step = 0; step < x.length; ++step) {
    const int64_t row = a.isLower() ? step : x.length - 1 - step;
    x.set(row, (x.at<T>(row) - a.times<T>(row, x, row)) / a.at<T>(row, row));
  }
}

template <class Action> void withSumType(DType dtype, Action action) {
  if (kComplexes.contains(dtype))
    action(Complex(0));
  else
    action(0.0);
}

void checkVector(const char *name, const Tensor &vector, const Tensor &band, bool spansColumns) {
  requireSameDType(name, vector.dtype, "band", band.dtype);
  requireRank(name, vector, 1, 1);
  if (spansColumns)
    requireShape(name, vector, {band.shape[1]});
}

void checkBand(const Tensor &band, int64_t above, bool isTriangle) {
  requireDType("band", band.dtype, kFloats | kComplexes);
  requireRank("band", band, 2, 2);
  const int64_t last = band.shape[0] - 1;
  if (above < 0 || above > last || (isTriangle && above != 0 && above != last))
    refuse("above", "is " + std::to_string(above) + ", but must be " +
                        (isTriangle ? "0 or " : "0 to ") + std::to_string(last));
}

void check(BandProduct &op) {
  checkBand(op.band, op.above, op.form >= Form::Symmetric);
  checkVector("x", op.x, op.band, op.form == Form::Plain || op.form >= Form::Symmetric);
  checkVector("y", op.y, op.band, op.form != Form::Plain);
  requireSingleValue("alpha", op.alpha, op.y.dtype);
  requireSingleValue("beta", op.beta, op.y.dtype);
}

void check(BandSolve &op) {
  if (op.form >= Form::Symmetric)
    refuse("form", "must be triangular");
  checkBand(op.band, op.above, true);
  checkVector("x", op.x, op.band, true);
}

Tiling tile(const BandProduct &op) { return tileElements(op.y.elements()); }
Tiling tile(const BandSolve &) { return {}; }

void start(const BandProduct &op, const Launch &launch) {
  withSumType(op.y.dtype, [&]<class T>(T) {
    launch(multiplyRows<T>, Matrix(op), op.x, op.y, op.alpha, op.beta);
  });
}

void start(const BandSolve &op, const Launch &launch) {
  withSumType(op.x.dtype, [&]<class T>(T) { launch(substitute<T>, Matrix(op), op.x); });
}

template <class Op> Parameter formOf() {
  return choice("form", &Op::form, {"plain", "transposed", "adjoint", "symmetric", "hermitian"});
}

} // namespace

VXOPS_DEFINE(BandProduct) {
  using Op = BandProduct;
  return {.name = "band_product",
          .summary = "y = alpha * a x + beta * y, for a banded matrix",
          .parameters = {formOf<Op>(), input("band", &Op::band), attribute("above", &Op::above),
                         input("x", &Op::x), updated("y", &Op::y), operand("alpha", &Op::alpha),
                         operand("beta", &Op::beta),
                         attribute("unit_diagonal", &Op::hasUnitDiagonal)},
          .infer = check,
          .kernels = {{"rows", always, tile, start}}};
}

VXOPS_DEFINE(BandSolve) {
  using Op = BandSolve;
  return {.name = "band_solve",
          .summary = "solves a x = b in place, for a triangular banded matrix",
          .parameters = {formOf<Op>(), input("band", &Op::band), attribute("above", &Op::above),
                         updated("x", &Op::x), attribute("unit_diagonal", &Op::hasUnitDiagonal)},
          .infer = check,
          .kernels = {{"substitution", always, tile, start}}};
}

} // namespace vx::ops
