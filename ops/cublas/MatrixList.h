// A batch that is given as a list of addresses, for operators that only take strides. The list is
// read back, which waits for the stream. Most are evenly spaced, and so make one strided batch.
#pragma once

#include "ops/cublas/Call.h"

namespace vx::blas {

/// Consecutive entries of a batch.
struct Run {
  int64_t first;
  int64_t count;
};

class MatrixList {
public:
  /// `matrix` describes each entry, and its data is the list. Every address is checked.
  MatrixList(Call &call, const char *name, const Tensor &matrix, int64_t count);

  int64_t size() const { return static_cast<int64_t>(addresses.size()); }
  Tensor operator[](int64_t index) const;
  /// An evenly spaced run as a tensor of three axes.
  Tensor operator[](Run run) const;

  /// True if the entry after the run keeps its spacing.
  bool continues(Run run) const;

private:
  /// The distance in bytes from an entry to the next.
  int64_t gapAfter(int64_t index) const;

  Tensor matrix;
  std::vector<void *> addresses;
};

/// Cuts a batch into runs in which both lists are evenly spaced.
std::vector<Run> runsOf(const MatrixList &a, const MatrixList &b);

} // namespace vx::blas
