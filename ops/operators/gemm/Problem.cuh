// A batch of matrix products, as both kernels see it.
#pragma once

#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {

/// A batch of matrices. For a factor, `inner` is the axis that is summed over. For the result, it
/// is the columns.
struct Matrices {
  Elements elements;
  int64_t batchBytes;
  int64_t outerStride;
  int64_t innerStride;
  void *const *list; ///< If not null, it gives each matrix's address.
  bool isConjugated;

  __device__ Elements operator[](uint32_t batch) const {
    Elements matrix = elements;
    matrix.data = list ? list[batch] : static_cast<char *>(matrix.data) + batch * batchBytes;
    return matrix;
  }
  __device__ int64_t offsetOf(uint32_t outer, uint32_t inner) const {
    return outer * outerStride + inner * innerStride;
  }
};

struct Problem {
  Matrices a, b, c;
  uint32_t batches, rows, columns, depth;
};

/// alpha and beta, and how a sum of products becomes an element of the result.
template <class T> struct Weights {
  T alpha, beta;
  uint32_t depth; ///< 0 if the factors must not be read.

  __device__ Weights(Source<T> alphaSource, Source<T> betaSource, uint32_t fullDepth)
      : alpha(fullDepth ? alphaSource[0] : 0), beta(betaSource[0]),
        depth(alpha == 0 ? 0 : fullDepth) {}

  __device__ void update(Elements c, int64_t offset, T sum) const {
    c.store(offset, weightedSum(alpha, sum, beta, beta == 0 ? T(0) : c.load<T>(offset)));
  }
};

} // namespace vx::ops
