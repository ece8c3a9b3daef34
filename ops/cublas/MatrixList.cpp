#include "ops/cublas/MatrixList.h"

#include "ops/framework/Arguments.h"

namespace vx::blas {

MatrixList::MatrixList(Call &call, const char *name, const Tensor &matrix, int64_t count)
    : call(call) {
  requireDeviceMemory(name, matrix.data, alignof(void *));
  transfer = {.list = Tensor(matrix.data, DType::Int64, {count}),
              .batch = call.scratch(matrix.dtype, {count, matrix.shape[0], matrix.shape[1]}),
              .strides = matrix.strides};
}

const Tensor &MatrixList::read() const {
  call.run(transfer);
  return transfer.batch;
}

void MatrixList::writeBack() const {
  CopyOnList back = transfer;
  back.fillsBatch = false;
  call.run(back);
}

Tensor MatrixList::operator[](int64_t index) const {
  const Tensor &all = transfer.batch;
  const auto bytes = static_cast<int64_t>(sizeOf(all.dtype));
  return {all.as<char>() + index * all.strides[0] * bytes, all.dtype, {all.shape[1], all.shape[2]}};
}

} // namespace vx::blas
