// flags: -lnvrtc -lcuda
// NVRTC's headers in memory, name expressions, options and log.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

// There is no C library, so these names are the program's own.
const char kTypes[] = R"(typedef long long int64_t;
typedef unsigned long long uint64_t;
namespace std { template <class A, class B> struct is_same { enum { value = 0 }; }; })";

const char kSource[] = R"(#include <stdint.h>
#include "detail/twice.h"
__device__ int time = 5;
namespace inner { __constant__ int table[2] = {PAIR}; }
template <class T, int N> __global__ void fill(T *out) {
  assert(N > 0);
  int64_t first = twice(N) + time + std::is_same<int, long>::value;
  out[threadIdx.x] = first + inner::table[threadIdx.x] + sqrt(16.0f) + min(1, 2);
})";

std::string logOf(nvrtcProgram program) {
  size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(program, log.data());
  return log;
}

void show(const char *what, nvrtcResult result) {
  std::printf("%s: %s\n", what, nvrtcGetErrorString(result));
}

void tryToCompile(const char *what, const char *source, std::vector<const char *> options,
                  const char *word) {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "a \"b\".cu", 0, nullptr, nullptr);
  show(what, nvrtcCompileProgram(program, options.size(), options.data()));
  std::printf("  the log has '%s': %d\n", word, logOf(program).find(word) != std::string::npos);
  nvrtcDestroyProgram(&program);
}

int main() {
  const char *headers[] = {kTypes, "#include \"two.h\"\nint twice(int x) { return TWO * x; }",
                           "#define TWO 2"};
  const char *names[] = {"stdint.h", "detail/twice.h", "two.h"};
  nvrtcProgram program;
  nvrtcCreateProgram(&program, kSource, "fill.cu", 3, headers, names);
  const char *expressions[] = {"fill<float, 3>", "&inner::table"};
  for (const char *expression : expressions)
    nvrtcAddNameExpression(program, expression);
  const char *symbol = nullptr;
  show("a name too early", nvrtcGetLoweredName(program, expressions[0], &symbol));

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const std::string architecture = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
  const char *options[] = {architecture.c_str(), "-DPAIR=100,200", "-default-device",
                           "--std=c++17"};
  show("compiling", nvrtcCompileProgram(program, 4, options));
  show("a name too late", nvrtcAddNameExpression(program, "fill<int, 1>"));
  show("a name not asked for", nvrtcGetLoweredName(program, "fill<int, 1>", &symbol));
  nvrtcGetLoweredName(program, expressions[1], &symbol);
  std::printf("%s\n", symbol);
  nvrtcGetLoweredName(program, expressions[0], &symbol);
  std::printf("%s\n", symbol);

  size_t size = 0;
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, ' ');
  nvrtcGetCUBIN(program, cubin.data());
  float *out;
  cudaMallocManaged(&out, 2 * sizeof *out);
  CUmodule module;
  CUfunction kernel;
  cuModuleLoadData(&module, cubin.data());
  cuModuleGetFunction(&kernel, module, symbol);
  void *arguments[] = {&out};
  cuLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr);
  cuCtxSynchronize();
  std::printf("%g %g\n", out[0], out[1]);
  nvrtcDestroyProgram(&program);
  show("destroyed twice", nvrtcDestroyProgram(&program));

  tryToCompile("an error", "\n\n__global__ void k() { nothing(); }", {}, "a \"b\".cu");
  tryToCompile("a missing header", "#include \"absent.h\"", {}, "absent.h");
  tryToCompile("an unknown option", "", {"--run"}, "--run");
  tryToCompile("an unknown device", "", {"-arch=fast"}, "arch");
}
