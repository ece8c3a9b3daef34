// Level 1. As in BLAS, a length below 1 is no error: there is nothing to do, and a result is 0.

#include "ops/cublas/Routines.h"
#include "ops/operators/axpby/Axpby.h"
#include "ops/operators/binary/Binary.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/dot/Dot.h"

#include <algorithm>
#include <cmath>

namespace vx::blas {
namespace {

void deliverZero(Call &call, Pointer result) {
  call.deliver(result, [&](const Tensor &value) { call.run(Copy{0, value}); });
}

/// Whether the value lies between the vector's first and last elements.
bool isAmong(const Tensor &value, const Tensor &vector) {
  const auto *first = static_cast<const char *>(vector.data);
  const int64_t span = (vector.shape[0] - 1) * vector.strides[0] * int64_t(sizeOf(vector.dtype));
  const char *begin = first + std::min<int64_t>(span, 0);
  const char *end = first + std::max<int64_t>(span, 0) + sizeOf(vector.dtype);
  return value.data >= begin && value.data < end;
}

/// As Call::deliver. The result may replace an element of the inputs, which no operator allows.
template <class Compute>
void deliverFrom(Call &call, std::initializer_list<Tensor> inputs, Pointer result,
                 Compute compute) {
  call.deliver(result, [&](const Tensor &value) {
    if (std::ranges::none_of(inputs, [&](const Tensor &input) { return isAmong(value, input); }))
      return compute(value);
    const Tensor aside = call.scratch(value.dtype, {});
    compute(aside);
    call.run(Copy{aside, value});
  });
}

/// The Ex routines can be given a mixture.
void requireType(const char *name, Pointer pointer, DType dtype) {
  requireDType(name, pointer.dtype, dtype);
}

/// A complex vector as a real matrix with two columns; a real one as it is.
Tensor partsOf(const Tensor &vector) {
  if (!kComplexes.contains(vector.dtype))
    return vector;
  return {vector.data, realPartOf(vector.dtype), {vector.shape[0], 2}, {2 * vector.strides[0], 1}};
}

/// A row and a column may share their first element, which a copy or a swap leaves as it is. The
/// operators would take it for an overlap.
void skipSharedStart(Tensor &a, Tensor &b) {
  if (a.data != b.data || !a.data)
    return;
  for (Tensor *vector : {&a, &b}) {
    vector->data = vector->as<char>() + vector->strides[0] * static_cast<int64_t>(sizeOf(a.dtype));
    --vector->shape[0];
  }
}

Tensor copyOf(Call &call, const Tensor &vector) {
  const Tensor copy = call.scratch(vector.dtype, vector.shape);
  call.run(Copy{vector, copy});
  return copy;
}

} // namespace

void findPosition(Call &call, Reduce::Function function, int64_t n, Pointer x, int64_t incx,
                  Pointer result) {
  if (n <= 0 || incx <= 0)
    return deliverZero(call, result);
  call.deliver(result, [&](const Tensor &fromOne) {
    const Tensor position = call.scratch(DType::Int64, {});
    call.run(Reduce{function, call.vector("x", x, n, incx), position, {}});
    call.run(Binary{Binary::Function::Add, position, 1, position});
    call.run(Copy{position, fromOne});
  });
}

void norm(Call &call, Reduce::Function function, int64_t n, Pointer x, int64_t incx,
          Pointer result) {
  if (n <= 0 || incx <= 0)
    return deliverZero(call, result);
  const Tensor vector = call.vector("x", x, n, incx);
  const Tensor parts = partsOf(vector);
  requireType("result", result, parts.dtype);
  deliverFrom(call, {vector}, result,
              [&](const Tensor &value) { call.run(Reduce{function, parts, value, {}}); });
}

void dot(Call &call, Form form, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy,
         Pointer result) {
  if (n <= 0)
    return deliverZero(call, result);
  const Tensor left = call.vector("x", x, n, incx);
  const Tensor right = call.vector("y", y, n, incy);
  requireType("y", y, x.dtype);
  requireType("result", result, x.dtype);
  deliverFrom(call, {left, right}, result,
              [&](const Tensor &value) { call.run(Dot{left, right, value, form == kConjugated}); });
}

void axpy(Call &call, int64_t n, Pointer alpha, Pointer x, int64_t incx, Pointer y, int64_t incy) {
  if (n <= 0)
    return;
  const Tensor source = call.vector("x", x, n, incx);
  const Tensor target = call.vector("y", y, n, incy);
  requireType("y", y, x.dtype);
  call.run(Axpby{call.scalar("alpha", alpha, x.dtype), source, 1, target, target});
}

void copy(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy) {
  if (n <= 0)
    return;
  Tensor source = call.vector("x", x, n, incx);
  Tensor target = call.vector("y", y, n, incy);
  skipSharedStart(source, target);
  call.run(Copy{source, target});
}

void swap(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy) {
  if (n <= 0)
    return;
  if (n > 1)
    requireNonZero("incx", incx);
  Tensor first = call.vector("x", x, n, incx);
  Tensor second = call.vector("y", y, n, incy);
  skipSharedStart(first, second);
  const Tensor oldSecond = copyOf(call, second);
  call.run(Copy{first, second});
  call.run(Copy{oldSecond, first});
}

void scal(Call &call, int64_t n, Pointer alpha, Pointer x, int64_t incx) {
  if (n <= 0 || incx <= 0)
    return;
  Tensor vector = call.vector("x", x, n, incx);
  if (!kComplexes.contains(alpha.dtype))
    vector = partsOf(vector);
  Operand factor = call.scalar("alpha", alpha, vector.dtype);
  // A factor on the device may be one of the elements, as when a column is divided by its pivot.
  if (factor.isTensor())
    factor = copyOf(call, factor.tensor);
  else if (!isKnownToBe(factor, 0))
    return call.run(Axpby{factor, vector, 0, vector, vector});
  // In NVIDIA's library a factor of 0 keeps NaNs, which Axpby drops. Adding to -0 changes no bit.
  const Scalar nothing = kComplexes.contains(vector.dtype) ? Scalar(-0.0, -0.0) : Scalar(-0.0);
  call.run(Binary{Binary::Function::Add, nothing, vector, vector, factor});
}

void rot(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy, Pointer c,
         Pointer s) {
  if (n <= 0)
    return;
  if (n > 1)
    requireNonZero("incx", incx);
  const Tensor first = call.vector("x", x, n, incx);
  const Tensor second = call.vector("y", y, n, incy);
  const Operand cosine = call.scalar("c", c, x.dtype);
  const Operand sine = call.scalar("s", s, x.dtype);

  // x = c x + s y, and y = c y - conj(s) x.
  const Tensor newFirst = call.scratch(x.dtype, {n});
  const Tensor weight = call.scratch(x.dtype, {});
  call.run(Axpby{cosine, first, sine, second, newFirst});
  call.run(Copy{sine, weight});
  call.run(Axpby{.alpha = -1, .x = weight, .beta = 0, .y = 0, .out = weight, .conjugateX = true});
  call.run(Axpby{weight, first, cosine, second, second});
  call.run(Copy{newFirst, first});
}

void rotm(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy, Pointer param) {
  if (n <= 0)
    return;
  const auto parameter = [&](size_t index) -> double {
    const Pointer source(static_cast<char *>(param.data) + index * sizeOf(x.dtype), x.dtype);
    float narrow = 0;
    double wide = 0;
    call.readScalar("param", source,
                    x.dtype == DType::Float32 ? static_cast<void *>(&narrow) : &wide);
    return x.dtype == DType::Float32 ? narrow : wide;
  };
  // The flag says which of the matrix's elements are implied.
  constexpr double kIdentity = -2;
  const double flag = parameter(0);
  if (flag == kIdentity)
    return;
  const double h11 = flag == 0 ? 1 : parameter(1);
  const double h21 = flag > 0 ? -1 : parameter(2);
  const double h12 = flag > 0 ? 1 : parameter(3);
  const double h22 = flag == 0 ? 1 : parameter(4);
  if (n > 1)
    requireNonZero("incx", incx);
  const Tensor first = call.vector("x", x, n, incx);
  const Tensor second = call.vector("y", y, n, incy);
  const Tensor oldFirst = copyOf(call, first);
  const Tensor oldSecond = copyOf(call, second);
  call.run(Axpby{h21, oldFirst, h22, oldSecond, second});
  call.run(Axpby{h11, oldFirst, h12, oldSecond, first});
}

} // namespace vx::blas
