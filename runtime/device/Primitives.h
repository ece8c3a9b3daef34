// The SIMT instructions, as functions that the code generator turns into one instruction each.
// Keeping them calls until then lets the optimiser and the divergence analysis know what they do.
//
// Any other instruction is plain RISC-V inline assembly. Its integer operands must be 64 bits wide,
// since the upper half of a narrower one is unspecified.
#pragma once

#include "isa/image/Features.h"
#include "isa/instructions/Csr.h"
#include "isa/instructions/Encoding.h"

#include <stdint.h>

extern "C" {

/// `csr` must be a constant in the calling function.
uint64_t __vx_csr(vx::isa::Csr csr);

void __vx_bar(uint64_t barrier, uint64_t warps);
uint64_t __vx_bar_arrive(uint64_t barrier, uint64_t warps);
void __vx_bar_wait(uint64_t barrier, uint64_t phase);

/// These look at bit 0 of `condition`, in the active lanes.
uint64_t __vx_vote_all(uint64_t condition);
uint64_t __vx_vote_any(uint64_t condition);
uint64_t __vx_vote_uni(uint64_t condition);
uint64_t __vx_vote_ballot(uint64_t condition);

/// `control` is the lane or offset | clamp << 6 | segment mask << 12.
uint64_t __vx_shfl_up(uint64_t value, uint64_t control);
uint64_t __vx_shfl_down(uint64_t value, uint64_t control);
uint64_t __vx_shfl_bfly(uint64_t value, uint64_t control);
uint64_t __vx_shfl_idx(uint64_t value, uint64_t control);

/// Floats, or the bits of integers.
struct __vx_sums {
  float s0, s1, s2, s3;
};

/// One step of the warp product whose word is `product`, for 16 x 8 of its sums. All registers are
/// as NVIDIA's mma has them. The compiler packs up to eight such calls into one instruction.
__vx_sums __vx_product_step(uint32_t product, uint32_t upper, uint32_t lower, uint32_t b, float s0,
                            float s1, float s2, float s3);

/// The same for a product that `routine` does. The compiler packs a run of such calls, of any
/// length, into one of that. It updates 16 x 16 sums, with a B for each half of their columns.
using __vx_tile_routine = void(float *sums, const int32_t *a, const int32_t *left,
                               const int32_t *right, uint32_t steps);
__vx_sums __vx_software_step(__vx_tile_routine *routine, uint32_t upper, uint32_t lower, uint32_t b,
                             float s0, float s1, float s2, float s3);

/// Whether the target has the feature, which must be a constant. The answer is filled in when the
/// caller is linked, and the code that it rules out is dropped even without optimisation.
[[gnu::const]] bool __vx_has_feature(vx::isa::Feature feature);

/// Defined by the linker script, around the __constant__ variables.
extern const char __vx_constant_begin[], __vx_constant_end[];
}
