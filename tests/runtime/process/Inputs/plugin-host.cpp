// Loads, uses and closes each plug-in that is named on the command line.

#include <cuda_runtime.h>

#include <cstdio>

#include <dlfcn.h>

int main(int argc, char **argv) {
  int *cell = nullptr;
  cudaStream_t stream = nullptr;
  for (int index = 1; index < argc; ++index) {
    void *plugin = dlopen(argv[index], RTLD_NOW | RTLD_LOCAL);
    if (!plugin)
      return std::puts(dlerror());
    reinterpret_cast<void (*)(int **, cudaStream_t *)>(dlsym(plugin, "use"))(&cell, &stream);
    dlclose(plugin);
  }
#ifdef HAS_RUNTIME
  std::printf("host frees: %s\n", cudaGetErrorName(cudaFree(cell)));
#endif
}
