/* Opens a cuBLAS by its file, and makes a handle with it. */
#include <cublas_v2.h>

#include <dlfcn.h>

int main(int argc, char **argv) {
  void *library = dlopen(argv[argc - 1], RTLD_NOW);
  cublasStatus_t (*create)(cublasHandle_t *) = library ? dlsym(library, "cublasCreate_v2") : NULL;
  cublasHandle_t handle;
  return !create || create(&handle) != CUBLAS_STATUS_SUCCESS;
}
