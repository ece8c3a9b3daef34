#include "ops/cublas/MatrixList.h"

#include "ops/framework/Arguments.h"

namespace vx::blas {

MatrixList::MatrixList(Call &call, const char *name, const Tensor &matrix, int64_t count)
    : matrix(matrix), addresses(count) {
  requireDeviceMemory(name, matrix.data, alignof(void *));
  call.copyAndWait(static_cast<void *>(addresses.data()), matrix.data, count * sizeof(void *));
  for (int64_t index = 0; index < count; ++index) {
    const std::string entry = name + ("[" + std::to_string(index) + "]");
    requireDeviceMemory(entry.c_str(), addresses[index], sizeOf(realPartOf(matrix.dtype)));
  }
}

int64_t MatrixList::gapAfter(int64_t index) const {
  return reinterpret_cast<intptr_t>(addresses[index + 1]) -
         reinterpret_cast<intptr_t>(addresses[index]);
}

Tensor MatrixList::operator[](int64_t index) const {
  return {addresses[index], matrix.dtype, matrix.shape, matrix.strides};
}

Tensor MatrixList::operator[](Run run) const {
  const auto elementBytes = static_cast<int64_t>(sizeOf(matrix.dtype));
  return repeated((*this)[run.first], run.count,
                  run.count > 1 ? gapAfter(run.first) / elementBytes : 0);
}

bool MatrixList::continues(Run run) const {
  const int64_t last = run.first + run.count - 1;
  return last + 1 < size() && gapAfter(last) == gapAfter(run.first) &&
         gapAfter(last) % static_cast<int64_t>(sizeOf(matrix.dtype)) == 0;
}

std::vector<Run> runsOf(const MatrixList &a, const MatrixList &b) {
  std::vector<Run> runs;
  for (int64_t first = 0; first < a.size(); first += runs.back().count) {
    Run &run = runs.emplace_back(Run{first, 1});
    while (a.continues(run) && b.continues(run))
      ++run.count;
  }
  return runs;
}

} // namespace vx::blas
