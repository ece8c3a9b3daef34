// flags: -lcublas
// The interface of cublas.h. Its results are small integers, worked out in the comments.
#include <cublas.h>

#include <cstdio>

int main() {
  float values[] = {1, 2, 3, 4};
  float *a, *c;
  if (cublasInit() || cublasAlloc(4, sizeof *a, (void **)&a) ||
      cublasAlloc(4, sizeof *c, (void **)&c) || cublasSetVector(4, sizeof *a, values, 1, a, 1))
    return 1;
  const auto show = [&] {
    cublasGetMatrix(2, 2, sizeof *c, c, 2, values, 2);
    std::printf("%g %g %g %g: %s\n", values[0], values[1], values[2], values[3],
                cublasGetStatusName(cublasGetError()));
  };

  cublasSgemm('t', 'N', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2); // 5 11 11 25
  show();
  cublasSaxpy(4, -1, a, 1, c, 1); // 4 9 8 21
  show();
  cublasStrsm('L', 'L', 'N', 'U', 2, 2, 1, a, 2, c, 2); // Each second row loses twice the first.
  show();
  cublasSgemm('x', 'N', 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
  show();
  show();
  std::printf("%g %d\n", cublasSdot(4, a, 1, a, 1), cublasIsamax(4, c, 1)); // 30 3
  return cublasFree(a) || cublasFree(c) || cublasShutdown();
}
