// What every cuBLAS routine does: it turns BLAS's arguments into tensors and runs operators on the
// handle's stream. One function serves all precisions, since a Pointer carries its dtype.
#pragma once

#include "ops/framework/Reporting.h"
#include "ops/framework/StreamBuffer.h"

#include <cublas_api.h>

#include <forward_list>
#include <vector>

struct cublasContext {
  cudaStream_t stream = nullptr;
  vx::ops::Workspace workspace;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int coreTarget = 0;
};

namespace vx::blas {

using namespace ops;

/// None if no routine takes the type.
DType dtypeOf(cudaDataType type);

/// A pointer to elements, or to a list of pointers to them.
struct Pointer {
  void *data;
  DType dtype;

  Pointer(const void *data, DType dtype) : data(const_cast<void *>(data)), dtype(dtype) {}
  template <class T> Pointer(const T *data) : Pointer(data, kDTypeOf<T>) {}
  template <class T> Pointer(T *const *list) : Pointer(list, kDTypeOf<std::remove_const_t<T>>) {}
  Pointer(const void *data, cudaDataType type);
  /// For the Ex routines of level 1, whose arguments must suit the type that they compute in.
  Pointer(const void *data, cudaDataType type, cudaDataType executionType);
};

/// op(A), as BLAS calls a matrix after its transposition.
struct Factor {
  Tensor matrix;
  bool isConjugated = false;

  Factor transposed() const { return {matrix.transposed(0, 1), isConjugated}; }
};

/// Requires an enum's value to be from 0 to `last`.
void requireUpTo(const char *name, int value, int last);
void requireNonZero(const char *name, int64_t increment);

bool isUpper(cublasFillMode_t uplo);
bool isLeft(cublasSideMode_t side);

/// A vector as a matrix with one column.
Tensor asColumn(const Tensor &vector);

/// A batch of matrices like this one, a stride apart.
Tensor repeated(const Tensor &matrix, int64_t count, int64_t stride);

/// True only for a scalar on the host, since one on the device cannot be seen.
bool isKnownToBe(const Operand &scalar, double value);

class Call {
public:
  explicit Call(const cublasContext &handle) : handle(handle) {}

  /// With a negative increment, the vector runs backwards from the far end.
  Tensor vector(const char *name, Pointer x, int64_t length, int64_t increment);
  /// A column-major matrix. `leadingName` is the name of its leading dimension.
  Tensor matrix(const char *name, Pointer a, int64_t rows, int64_t columns, const char *leadingName,
                int64_t leading);
  /// The same for op(A), which has the rows and columns.
  Factor factor(const char *name, Pointer a, cublasOperation_t operation, int64_t rows,
                int64_t columns, const char *leadingName, int64_t leading);

  /// alpha or beta, wherever the pointer mode puts it, for an operator on tensors of the dtype.
  Operand scalar(const char *name, Pointer value, DType dtype);
  /// Reads or writes a scalar wherever the pointer mode puts it, and waits if that is the device.
  void readScalar(const char *name, Pointer source, void *value);
  void writeScalar(const char *name, Pointer target, const void *value);

  /// Has `compute` write a tensor with no axes, and delivers it where the pointer mode says.
  template <class Compute> void deliver(Pointer result, Compute compute) {
    requireScalarPlace("result", result);
    if (handle.pointerMode == CUBLAS_POINTER_MODE_DEVICE)
      return compute(Tensor(result.data, result.dtype, {}));
    const Tensor value = scratch(result.dtype, {});
    compute(value);
    copyAndWait(result.data, value.data, sizeOf(result.dtype));
  }

  /// A contiguous tensor that lasts for the work of this call.
  Tensor scratch(DType dtype, const Dims &shape);
  /// The same with a matrix's shape, and by columns if that is.
  Tensor scratchLike(const Tensor &matrix, DType dtype);
  /// The tensor itself if it has the dtype, or else a copy that does.
  Tensor converted(const Tensor &tensor, DType dtype);

  /// Copies between any two places, after the work on the stream.
  void copyAndWait(void *target, const void *source, size_t bytes) const;

  template <class Op> void run(const Op &op) {
    Status status = ops::run(op, handle.stream, workspaceFor(op));
    if (!status.ok())
      fail(status);
  }

private:
  template <class Op> Workspace workspaceFor(const Op &op) const {
    Plan needs;
    const bool fits = handle.workspace.data && plan(op, needs).ok() &&
                      needs.tiling.workspaceBytes <= handle.workspace.bytes;
    return fits ? handle.workspace : Workspace{};
  }

  void requireScalarPlace(const char *name, Pointer scalar) const;
  [[noreturn]] void fail(const Status &status) const;

  struct Named {
    const char *name;
    Pointer pointer;
  };

  const cublasContext &handle;
  std::vector<Named> arrays; ///< So that a bad pointer is reported under cuBLAS's name for it.
  std::forward_list<StreamBuffer> buffers;
};

inline constexpr Results<cublasStatus_t> kResults = {
    CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_ALLOC_FAILED,
    CUBLAS_STATUS_EXECUTION_FAILED};

/// Prints why a routine failed, and gives cuBLAS's code for it.
cublasStatus_t conclude(const Status &status);
/// The same for a routine that was given no handle.
cublasStatus_t refuseNullHandle(const char *routine);

} // namespace vx::blas
