// The tiled kernel for halves and bfloats, on the tensor core. A warp has 16 x 32 sums, so a panel
// takes it two whole instructions. The factors stay as they are stored, two to a word.
#pragma once

#include "../../../isa/image/Features.h"
#include "TiledKernel.cuh"

/// The compiler answers it; see runtime/device/Primitives.h.
extern "C" __device__ bool __vx_has_feature(vx::isa::Feature feature);

namespace vx::ops::tiled {

template <class Half> class TensorSums {
public:
  using Stored = uint16_t;
  using Sum = float;
  /// With rows of 20 words, those of a fragment lie in different banks.
  struct alignas(uint32_t) APanel : Panel<Stored, true, 8> {};
  using BPanel = APanel;

  __device__ TensorSums() {
#pragma unroll
    for (int own = 0; own < kSums; ++own)
      sumOf(threadIdx.x, own) = 0;
  }

  /// Adds all of the panels, which end in zeros.
  __device__ void accumulate(APanel &a, BPanel &b, int64_t /*depth*/) {
#pragma unroll
    for (int first = 0; first < kSums; first += kSumsOfInstruction) {
      float sums[kSumsOfInstruction];
#pragma unroll
      for (int i = 0; i < kSumsOfInstruction; ++i)
        sums[i] = sumOf(threadIdx.x, first + i);
#pragma unroll
      for (int i = 0; i < kSumsOfInstruction; i += 4)
#pragma unroll
        for (int step = 0; step < kDepth; step += kMmaDepth)
          mma(&sums[i], fragment(a, ownRow(), step), fragment(a, ownRow() + kQuads, step),
              fragment(b, ownColumn() + (first + i) / 4 * kQuads, step));
#pragma unroll
      for (int i = 0; i < kSumsOfInstruction; ++i)
        sumOf(threadIdx.x, first + i) = sums[i];
    }
  }

  /// Each lane takes one column, so that the warp writes whole rows.
  __device__ void store(const Target<float> &target) const {
    __syncwarp();
    const uint32_t column = threadIdx.x;
#pragma unroll 1
    for (uint32_t row = 0; row < 2 * kQuads; ++row)
      target.update(ownRow() + row, ownColumn() + column,
                    sumOf(row % kQuads * 4 + column % kQuads / 2,
                          column / kQuads * 4 + row / kQuads * 2 + column % 2));
  }

private:
  static constexpr int kQuads = 8;
  static constexpr int kMmaDepth = 16;
  static constexpr int kSums = 16; ///< Of a lane: four for each eight columns.
  static constexpr int kSumsOfInstruction = 8;

  /// The instruction takes 24 of the 32 float registers, so sums that were kept in registers would
  /// be spilled, and would drive the factors out of the caches.
  __device__ static float &sumOf(int64_t lane, int64_t own) {
    __shared__ float sums[kWarps][kSums][kWarpThreads + 4];
    return sums[threadIdx.y][own][lane];
  }

  __device__ static uint32_t quad() { return threadIdx.x / 4; }
  __device__ static uint32_t placeInQuad() { return threadIdx.x % 4; }
  __device__ static int64_t ownRow() { return threadIdx.y / 2 * 2 * kQuads; }
  __device__ static int64_t ownColumn() { return threadIdx.y % 2 * kWarpThreads; }

  /// The lane's words of eight lines.
  __device__ static uint2 fragment(APanel &panel, int64_t firstLine, int step) {
    using Word [[gnu::may_alias]] = uint32_t;
    const Word *words =
        reinterpret_cast<Word *>(&panel.at(firstLine + quad(), step)) + placeInQuad();
    return {words[0], words[4]};
  }

  __device__ static void mma(float *sums, uint2 upper, uint2 lower, uint2 b) {
#define VXOPS_MMA(type)                                                                            \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "                               \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                            \
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                 \
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(b.x), "r"(b.y))
    if constexpr (std::is_same_v<Half, __half>)
      VXOPS_MMA("f16");
    else
      VXOPS_MMA("bf16");
#undef VXOPS_MMA
  }
};

/// In software, mma is slower than the plain kernel.
template <class Half>
__global__ void multiplyHalves(const __grid_constant__ Problem problem, Source<float> alpha,
                               Source<float> beta, Divisor tilesAcross, Divisor tilesDown) {
  if (__vx_has_feature(isa::Feature::Tensor))
    multiplyTile<TensorSums<Half>>(problem, alpha, beta, tilesAcross, tilesDown);
  else
    multiplyTile<Sums<Half, float>>(problem, alpha, beta, tilesAcross, tilesDown);
}

} // namespace vx::ops::tiled
