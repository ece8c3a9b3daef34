// Runs a case of the suite through CUDA or through OpenCL.
#pragma once

#include "Timing.cuh"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <bit>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "Suite.cuh"

using Words = std::vector<uint32_t>;

inline Words generate(Input input, unsigned seed) {
  std::mt19937 random(seed);
  Words words(input.words);
  for (uint32_t &word : words)
    word = input.limit != 0
               ? random() % input.limit
               : std::bit_cast<uint32_t>(static_cast<float>(random() >> 8) / (1 << 24));
  for (size_t row = 0; row < input.rowStarts; ++row)
    words[row] = row == 0 ? 0 : words[row - 1] + words[row] % 16;
  return words;
}

class OnSimx {
public:
  OnSimx(const Case &test, const std::vector<Words> &buffers) : test(test) {
    for (const Words &words : buffers) {
      void *&memory = memories.emplace_back();
      require(cudaMalloc(&memory, 4 * words.size()), "cudaMalloc");
      require(cudaMemcpy(memory, words.data(), 4 * words.size(), cudaMemcpyDefault), "cudaMemcpy");
    }
  }
  ~OnSimx() {
    for (void *memory : memories)
      cudaFree(memory);
  }

  void run() {
    int n = test.n;
    void *arguments[] = {&memories[0], &memories[1], &memories[2], &n};
    const dim3 grid(test.threads.x / test.block.x, test.threads.y / test.block.y);
    require(cudaLaunchKernel(test.function, grid, test.block, arguments, 0, nullptr), test.name);
    require(cudaDeviceSynchronize(), test.name);
  }

  Words output() const {
    Words words(test.outputWords);
    require(cudaMemcpy(words.data(), memories[2], 4 * words.size(), cudaMemcpyDefault),
            "cudaMemcpy");
    return words;
  }

private:
  const Case &test;
  std::vector<void *> memories;
};

struct OpenCl {
  explicit OpenCl(const char *path) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    require(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "clGetDeviceIDs");
    cl_int status = 0;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    require(status, "clCreateContext");
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
    require(status, "clCreateCommandQueueWithProperties");

    const std::string source = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    const char *text = source.c_str();
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    require(clBuildProgram(program, 1, &device, "-Dhelper=", nullptr, nullptr), "clBuildProgram");
  }

  cl_context context;
  cl_command_queue queue;
  cl_program program;
};

class OnOpenCl {
public:
  OnOpenCl(const OpenCl &openCl, const Case &test, std::vector<Words> &buffers)
      : queue(openCl.queue), test(test),
        kernel(clCreateKernel(openCl.program, test.name, nullptr)) {
    for (Words &words : buffers) {
      memories.push_back(clCreateBuffer(openCl.context, CL_MEM_COPY_HOST_PTR, 4 * words.size(),
                                        words.data(), nullptr));
      require(clSetKernelArg(kernel, memories.size() - 1, sizeof(cl_mem), &memories.back()),
              "clSetKernelArg");
    }
    require(clSetKernelArg(kernel, memories.size(), sizeof test.n, &test.n), "clSetKernelArg");
  }
  ~OnOpenCl() {
    clReleaseKernel(kernel);
    for (cl_mem memory : memories)
      clReleaseMemObject(memory);
  }

  void run() {
    const size_t threads[] = {test.threads.x, test.threads.y};
    const size_t block[] = {test.block.x, test.block.y};
    require(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, threads, block, 0, nullptr, nullptr),
            test.name);
    require(clFinish(queue), test.name);
  }

  Words output() const {
    Words words(test.outputWords);
    require(clEnqueueReadBuffer(queue, memories[2], CL_TRUE, 0, 4 * words.size(), words.data(), 0,
                                nullptr, nullptr),
            "clEnqueueReadBuffer");
    return words;
  }

private:
  cl_command_queue queue;
  const Case &test;
  cl_kernel kernel;
  std::vector<cl_mem> memories;
};

/// The compilers fuse different operations and have different maths libraries.
inline bool agree(const Case &test, uint32_t ours, uint32_t theirs) {
  const float a = std::bit_cast<float>(ours);
  const float b = std::bit_cast<float>(theirs);
  return ours == theirs || (test.outputIsFloat && std::abs(a - b) <= 1e-4f * (1 + std::abs(b)));
}
