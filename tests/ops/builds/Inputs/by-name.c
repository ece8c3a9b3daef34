/* Loads the libraries that it is given, and runs softshrink in place. */
#include <cuda_runtime_api.h>
#include <vxops.h>

#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    puts(vxops_load(argv[i]) ? vxops_last_error() : "loaded");

  float *x;
  if (cudaMallocManaged((void **)&x, 3 * sizeof *x, cudaMemAttachGlobal))
    return 1;
  x[0] = -3, x[1] = 0.25, x[2] = 2;
  const vxops_argument tensor = {VXOPS_TENSOR, VXOPS_FLOAT32, x, 1, {3}, {1}};
  const vxops_argument arguments[] = {tensor, tensor, {VXOPS_ABSENT}};
  if (vxops_run("softshrink", arguments, 3, NULL, NULL, 0) || cudaDeviceSynchronize())
    return 1;
  printf("%g %g %g\n", x[0], x[1], x[2]);
  return 0;
}
