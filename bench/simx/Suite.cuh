// The size, inputs and launch shape of each kernel in Kernels.cl.
#pragma once

#include "OpenClDialect.cuh"

#include <cstddef>
#include <vector>

/// Words of random input: floats from 0 to 1, or whole numbers below `limit`.
struct Input {
  size_t words = 1;
  unsigned limit = 0;
  /// So many of the first are instead where rows of 0 to 15 entries start.
  size_t rowStarts = 0;
};

struct Case {
  const char *name;
  const void *function;
  int n;
  dim3 threads; ///< In the whole grid.
  dim3 block;
  Input a, b;
  size_t outputWords;
  bool outputIsFloat = true;
};

/// `scale` multiplies the work of the kernels that are linear in their size.
inline std::vector<Case> suite(unsigned scale) {
  const auto square = [](size_t side) { return side * side; };
  const unsigned k = 1024 * scale;
  const unsigned m = 1024 * k;
  const int signedK = k, signedM = m;
#define VX_KERNEL(name) #name, reinterpret_cast<const void *>(name)
  // clang-format off
  return {
    {VX_KERNEL(triad),          8 * signedM,   8 * m,        256,      {8 * m}, {8 * m}, 8 * m},
    {VX_KERNEL(transpose),      2048,          {2048, 2048}, {16, 16}, {square(2048)}, {}, square(2048)},
    {VX_KERNEL(naive_sgemm),    512,           {512, 512},   {16, 16}, {square(512)}, {square(512)}, square(512)},
    {VX_KERNEL(tiled_sgemm),    512,           {512, 512},   {16, 16}, {square(512)}, {square(512)}, square(512)},
    {VX_KERNEL(stencil),        2048,          {2048, 2048}, {32, 8},  {square(2048)}, {}, square(2048)},
    {VX_KERNEL(reduction),      4 * signedM,   4 * m,        256,      {4 * m}, {}, 16 * k},
    {VX_KERNEL(scan),           2 * signedM,   2 * m,        256,      {2 * m, 100}, {}, 2 * m, false},
    {VX_KERNEL(collatz),        128 * signedK, 128 * k,      256,      {128 * k, 1000000}, {}, 128 * k, false},
    {VX_KERNEL(nbody),          4096,          4096,         128,      {3 * 4096}, {4096}, 4096},
    {VX_KERNEL(transcendental), signedM,       m,            256,      {m}, {m}, m},
    {VX_KERNEL(gather),         signedM,       m,            256,      {8 * m, 1 << 20}, {1 << 20}, m},
    {VX_KERNEL(histogram),      8 * signedM,   m / 2,        256,      {8 * m, 1 << 20}, {}, 256, false},
    {VX_KERNEL(local_sort),     64 * signedK,  64 * k,       128,      {24 * 64 * k}, {}, 64 * k},
    {VX_KERNEL(double_orbit),   64 * signedK,  64 * k,       256,      {64 * k}, {64 * k}, 64 * k},
    {VX_KERNEL(spilling_sgemm), 768,           {96, 96},     {16, 16}, {square(768)}, {square(768)}, square(768)},
    {VX_KERNEL(softmax),        1024,          512 * k,      128,      {4 * m}, {}, 4 * m},
    {VX_KERNEL(sparse_rows),    256 * signedK, 256 * k,      256,      {5 * m, 1 << 16, 256 * k + 1}, {4 * m}, 256 * k},
    {VX_KERNEL(byte_edges),     4096,          {4096, 4096}, {32, 8},  {square(2048), UINT32_MAX}, {}, square(2048), false},
    {VX_KERNEL(calls),          512 * signedK, 512 * k,      256,      {512 * k}, {512 * k}, 512 * k},
    {VX_KERNEL(few_lanes),      512 * signedK, 512 * k,      256,      {512 * k, UINT32_MAX}, {4096, UINT32_MAX}, 512 * k, false},
    {VX_KERNEL(empty),          1,             1,            1,        {}, {}, 1},
  };
  // clang-format on
#undef VX_KERNEL
}
