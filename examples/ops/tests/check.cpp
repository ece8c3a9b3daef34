#include "SoftShrink.h"

#include <algorithm>
#include <cstdio>
#include <vector>

using namespace vx::ops;

int main() {
  float *x = nullptr, *y = nullptr;
  if (cudaMallocManaged((void **)&x, 4 * sizeof *x) ||
      cudaMallocManaged((void **)&y, 4 * sizeof *y))
    return 1;
  std::copy_n(std::vector<float>{-3, -0.25, 1.5, 2}.begin(), 4, x);

  int failures = 0;
  const auto check = [&](const SoftShrink &op, Code code, const std::vector<float> &wanted) {
    const Status status = run(op);
    cudaDeviceSynchronize();
    std::printf("%g %g %g %g  %s\n", y[0], y[1], y[2], y[3], status.message.c_str());
    failures += status.code != code || !std::equal(y, y + 4, wanted.begin());
  };

  const Tensor in(x, {2, 2}), out(y, {2, 2});
  check({in, out}, Code::Success, {-2.5, 0, 1, 1.5});
  check({in.transposed(0, 1), out, 1}, Code::Success, {-2, 0.5, 0, 1});
  check({in, out, -1}, Code::InvalidArgument, {-2, 0.5, 0, 1});
  check({in, Tensor(y, {4})}, Code::InvalidArgument, {-2, 0.5, 0, 1});
  return failures;
}
