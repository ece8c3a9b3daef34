// Setting and getting vectors and matrices. The runtime knows each pointer's side, so one function
// serves both directions.

#include "ops/cublas/Routines.h"

namespace vx::blas {
namespace {

/// NVIDIA's library leaves some mistakes for the copy to find, and so they have its status.
constexpr Code kMappingError = Code::DeviceError;

void requireArray(const char *name, const void *data, bool isEmpty) {
  if (!data && !isEmpty)
    refuse(name, "is a null pointer", kMappingError);
}

/// Copies `count` runs of `length` elements. The steps between runs are in elements too.
void copyRuns(int64_t count, int64_t length, size_t elementBytes, const void *source,
              int64_t sourceStep, void *target, int64_t targetStep, MaybeStream stream) {
  if (count == 0 || length == 0)
    return;
  if (count == 1 || (sourceStep == length && targetStep == length)) {
    sourceStep = targetStep = length *= count;
    count = 1;
  }
  const size_t width = length * elementBytes;
  const size_t sourcePitch = sourceStep * elementBytes;
  const size_t targetPitch = targetStep * elementBytes;
  requireSuccess(stream ? cudaMemcpy2DAsync(target, targetPitch, source, sourcePitch, width, count,
                                            cudaMemcpyDefault, *stream)
                        : cudaMemcpy2D(target, targetPitch, source, sourcePitch, width, count,
                                       cudaMemcpyDefault));
}

} // namespace

void copyVector(int64_t n, int64_t elemSize, const void *x, int64_t incx, void *y, int64_t incy,
                MaybeStream stream) {
  requireAtLeast("elemSize", elemSize, 1);
  requireAtLeast("incx", incx, 1);
  requireAtLeast("incy", incy, 1);
  requireAtLeast("n", n, 0, kMappingError);
  requireArray("x", x, n == 0);
  requireArray("y", y, n == 0);
  copyRuns(n, 1, elemSize, x, incx, y, incy, stream);
}

void copyMatrix(int64_t rows, int64_t cols, int64_t elemSize, const void *a, int64_t lda, void *b,
                int64_t ldb, MaybeStream stream) {
  requireAtLeast("rows", rows, 0);
  requireAtLeast("cols", cols, 0);
  requireAtLeast("elemSize", elemSize, 1);
  requireAtLeast("lda", lda, 1);
  requireAtLeast("ldb", ldb, 1);
  requireAtLeast("lda", lda, rows, kMappingError);
  requireAtLeast("ldb", ldb, rows, kMappingError);
  requireArray("A", a, rows == 0 || cols == 0);
  requireArray("B", b, rows == 0 || cols == 0);
  copyRuns(cols, rows, elemSize, a, lda, b, ldb, stream);
}

} // namespace vx::blas
