#include "ops/cublas/Call.h"

#include "ops/framework/Arguments.h"
#include "ops/operators/copy/Copy.h"

#include <algorithm>

namespace vx::blas {
namespace {

constexpr std::pair<cudaDataType, DType> kDTypes[] = {
    {CUDA_R_8I, DType::Int8},       {CUDA_R_32I, DType::Int32},     {CUDA_R_16F, DType::Float16},
    {CUDA_R_16BF, DType::BFloat16}, {CUDA_R_32F, DType::Float32},   {CUDA_R_64F, DType::Float64},
    {CUDA_C_32F, DType::Complex64}, {CUDA_C_64F, DType::Complex128}};

void requireKnownType(const char *name, Pointer pointer) {
  if (pointer.dtype == DType::None)
    refuse(name, "has a type that this routine does not take", Code::Unsupported);
}

/// cuComplex asks for more alignment than a std::complex that is passed for it has.
template <class T> T read(const void *address, size_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const char *>(address) + index * sizeof value, sizeof value);
  return value;
}

Scalar hostScalar(Pointer value) {
  switch (value.dtype) {
  case DType::Int32:
    return read<int32_t>(value.data);
  case DType::Float16:
    return __half2float(read<__half_raw>(value.data));
  case DType::BFloat16:
    return __bfloat162float(read<__nv_bfloat16_raw>(value.data));
  case DType::Float32:
    return read<float>(value.data);
  case DType::Complex64:
    return {read<float>(value.data), read<float>(value.data, 1)};
  case DType::Complex128:
    return {read<double>(value.data), read<double>(value.data, 1)};
  default:
    return read<double>(value.data);
  }
}

} // namespace

DType dtypeOf(cudaDataType type) {
  const auto *row = std::ranges::find(kDTypes, type, &std::pair<cudaDataType, DType>::first);
  return row == std::end(kDTypes) ? DType::None : row->second;
}

Pointer::Pointer(const void *data, cudaDataType type) : Pointer(data, dtypeOf(type)) {}

Pointer::Pointer(const void *data, cudaDataType type, cudaDataType executionType)
    : Pointer(data, type) {
  const bool hasItsPrecision = widened(realPartOf(dtype)) == realPartOf(dtypeOf(executionType));
  if (!hasItsPrecision || kIntegers.contains(dtype))
    dtype = DType::None;
}

void requireUpTo(const char *name, int value, int last) {
  if (value < 0 || value > last)
    refuse(name, noneOfItsValues(value));
}

void requireNonZero(const char *name, int64_t increment) {
  if (increment == 0)
    refuse(name, "must not be 0");
}

bool isUpper(cublasFillMode_t uplo) {
  requireUpTo("uplo", uplo, CUBLAS_FILL_MODE_UPPER);
  return uplo == CUBLAS_FILL_MODE_UPPER;
}

bool isLeft(cublasSideMode_t side) {
  requireUpTo("side", side, CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT;
}

Tensor asColumn(const Tensor &vector) {
  return {vector.data, vector.dtype, {vector.shape[0], 1}, {vector.strides[0], 0}};
}

Tensor repeated(const Tensor &matrix, int64_t count, int64_t stride) {
  return {matrix.data,
          matrix.dtype,
          {count, matrix.shape[0], matrix.shape[1]},
          {stride, matrix.strides[0], matrix.strides[1]}};
}

bool isKnownToBe(const Operand &scalar, double value) {
  return !scalar.isTensor() && scalar.number.real == value && scalar.number.imaginary == 0;
}

Tensor Call::vector(const char *name, Pointer x, int64_t length, int64_t increment) {
  requireKnownType(name, x);
  if (length > 0)
    arrays.push_back({name, x});
  auto first = reinterpret_cast<uintptr_t>(x.data);
  if (increment < 0 && length > 0 && x.data)
    first -= static_cast<uint64_t>(length - 1) * increment * sizeOf(x.dtype);
  return {reinterpret_cast<void *>(first), x.dtype, {length}, {increment}};
}

Tensor Call::matrix(const char *name, Pointer a, int64_t rows, int64_t columns,
                    const char *leadingName, int64_t leading) {
  requireAtLeast(leadingName, leading, std::max<int64_t>(rows, 1));
  if (rows > 0 && columns > 0)
    arrays.push_back({name, a});
  return {a.data, a.dtype, {rows, columns}, {1, leading}};
}

Factor Call::factor(const char *name, Pointer a, cublasOperation_t operation, int64_t rows,
                    int64_t columns, const char *leadingName, int64_t leading) {
  if (operation == CUBLAS_OP_N)
    return {matrix(name, a, rows, columns, leadingName, leading)};
  return {matrix(name, a, columns, rows, leadingName, leading).transposed(0, 1),
          operation == CUBLAS_OP_C};
}

void Call::requireScalarPlace(const char *name, Pointer scalar) const {
  requireKnownType(name, scalar);
  requireNonNull(name, scalar.data);
  cudaPointerAttributes place;
  requireSuccess(cudaPointerGetAttributes(&place, scalar.data));
  if (handle.pointerMode == CUBLAS_POINTER_MODE_HOST && place.type == cudaMemoryTypeDevice)
    refuse(name, "points to the device, but the pointer mode is CUBLAS_POINTER_MODE_HOST");
  if (handle.pointerMode == CUBLAS_POINTER_MODE_DEVICE && place.type == cudaMemoryTypeUnregistered)
    refuse(name, "points to the host, but the pointer mode is CUBLAS_POINTER_MODE_DEVICE");
}

Operand Call::scalar(const char *name, Pointer value, DType dtype) {
  requireScalarPlace(name, value);
  if (handle.pointerMode == CUBLAS_POINTER_MODE_HOST)
    return hostScalar(value);
  const Tensor given(value.data, value.dtype, {});
  if (value.dtype != realPartOf(dtype) || value.dtype == dtype)
    return given;
  return converted(given, dtype);
}

void Call::readScalar(const char *name, Pointer source, void *value) {
  requireScalarPlace(name, source);
  copyAndWait(value, source.data, sizeOf(source.dtype));
}

void Call::writeScalar(const char *name, Pointer target, const void *value) {
  requireScalarPlace(name, target);
  copyAndWait(target.data, value, sizeOf(target.dtype));
}

Tensor Call::scratch(DType dtype, const Dims &shape) {
  Tensor tensor(dtype, shape);
  if (tensor.elements() > kMaxElements)
    throw Refusal{Code::Unsupported, "the limit is " + std::to_string(kMaxElements) + " elements"};
  tensor.data = buffers.emplace_front(tensor.elements() * sizeOf(dtype), handle.stream).data();
  return tensor;
}

Tensor Call::scratchLike(const Tensor &matrix, DType dtype) {
  if (matrix.rank() < 2 || matrix.strides[matrix.rank() - 2] != 1)
    return scratch(dtype, matrix.shape);
  return scratch(dtype, matrix.transposed(-2, -1).shape).transposed(-2, -1);
}

Tensor Call::converted(const Tensor &tensor, DType dtype) {
  if (tensor.dtype == dtype)
    return tensor;
  const Tensor copy = scratchLike(tensor, dtype);
  run(Copy{tensor, copy});
  return copy;
}

void Call::copyAndWait(void *target, const void *source, size_t bytes) const {
  requireSuccess(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, handle.stream));
  requireSuccess(cudaStreamSynchronize(handle.stream));
}

void Call::fail(const Status &status) const {
  if (status.code == Code::InvalidArgument)
    for (const auto &[name, pointer] : arrays)
      requireDeviceMemory(name, pointer.data, sizeOf(realPartOf(pointer.dtype)));
  throw Refusal{status.code, status.message};
}

cublasStatus_t conclude(const Status &status) { return kResults.of(status); }

cublasStatus_t refuseNullHandle(const char *routine) {
  conclude(statusOf(routine, [] { refuse("handle", "is null; cublasCreate makes one"); }));
  return CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace vx::blas
