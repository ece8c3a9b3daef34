// flags: -lcuda -lnvrtc -lnvJitLink
// PTX that calls CUDA source and is called by it, and what bad input gets.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>

const char kCaller[] = R"(.version 7.0
.target sm_80
.address_size 64
.extern .func (.param .b32 y) scale(.param .b32 x, .param .b32 by);
.visible .func (.param .b64 y) offset() { st.param.f64 [y], 0d3FD0000000000000; ret; }
.visible .entry caller(.param .u64 out) {
  .reg .b64 %out;
  .reg .f32 %y;
  .param .b32 x;
  .param .b32 by;
  .param .b32 y;
  st.param.f32 [x], 0f3FC00000;
  st.param.b32 [by], -3;
  call (y), scale, (x, by);
  ld.param.f32 %y, [y];
  ld.param.u64 %out, [out];
  st.f32 [%out], %y;
})";

const char kCallee[] = R"(extern "C" __device__ double offset();
extern "C" __device__ float scale(float x, signed char by) { return x * by + offset(); })";

std::string compileCallee() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, kCallee, "callee.cu", 0, nullptr, nullptr);
  const char *options[] = {"-arch=compute_80", "-rdc=true"};
  nvrtcCompileProgram(program, 2, options);
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::string ptx(size, ' ');
  nvrtcGetPTX(program, ptx.data());
  nvrtcDestroyProgram(&program);
  return ptx;
}

void run(const char *how, const void *image) {
  CUlibrary library;
  CUkernel kernel;
  cuLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0);
  cuLibraryGetKernel(&kernel, library, "caller");
  float *out;
  cudaMallocManaged(&out, sizeof *out);
  void *arguments[] = {&out};
  cuLaunchKernel(reinterpret_cast<CUfunction>(kernel), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments,
                 nullptr);
  cuCtxSynchronize();
  std::printf("%s: %g\n", how, *out);
}

/// Prints the status, and whether the log has this word.
void load(const char *what, const std::string &text, const char *word) {
  char log[400] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  CUmodule module;
  const CUresult status = cuModuleLoadDataEx(&module, text.c_str(), 2, options, values);
  std::printf("%s: %d, %d\n", what, status, std::strstr(log, word) != nullptr);
}

int main() {
  cudaFree(nullptr);
  std::string callee = compileCallee();
  std::string caller(kCaller, sizeof kCaller);

  CUlinkState state;
  cuLinkCreate(0, nullptr, nullptr, &state);
  for (std::string *ptx : {&caller, &callee})
    cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx->data(), ptx->size(), "part", 0, nullptr, nullptr);
  std::printf("no such file: %d\n",
              cuLinkAddFile(state, CU_JIT_INPUT_PTX, "/no/such.ptx", 0, nullptr, nullptr));
  void *image = nullptr;
  size_t size = 0;
  std::printf("linked: %d\n", cuLinkComplete(state, &image, &size));
  run("cuLink", image);
  cuLinkDestroy(state);

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const std::string architecture = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
  const char *options[] = {architecture.c_str()};
  nvJitLinkHandle handle;
  nvJitLinkCreate(&handle, 1, options);
  for (const std::string &ptx : {caller, callee})
    nvJitLinkAddData(handle, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "part");
  nvJitLinkComplete(handle);
  nvJitLinkGetLinkedCubinSize(handle, &size);
  std::string cubin(size, ' ');
  nvJitLinkGetLinkedCubin(handle, cubin.data());
  nvJitLinkDestroy(&handle);
  run("nvJitLink", cubin.data());

  load("unresolved", caller, "scale");
  load("misspelt", std::string(caller).replace(caller.find("st.f32"), 2, "sx"), "17");
  load("cut short", caller.substr(0, caller.size() - 12), "");
  load("no version", caller.substr(caller.find('\n')), "");
  load("prose", "Not a module at all, and longer than any header of one would be.", "");
}
