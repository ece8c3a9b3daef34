// A batch that is given as a list of addresses, for operators that only take strides. They work on
// a copy, since reading the list on the host would wait for the stream.
#pragma once

#include "ops/cublas/Call.h"
#include "ops/operators/copy/Copy.h"

namespace vx::blas {

class MatrixList {
public:
  /// `matrix` describes each entry, and its data is the list.
  MatrixList(Call &call, const char *name, const Tensor &matrix, int64_t count);

  /// Fills the copy from the listed matrices, and returns it.
  const Tensor &read() const;
  void writeBack() const;

  /// The copy, of three axes, and one matrix of it.
  const Tensor &batch() const { return transfer.batch; }
  Tensor operator[](int64_t index) const;

private:
  Call &call;
  CopyOnList transfer;
};

} // namespace vx::blas
