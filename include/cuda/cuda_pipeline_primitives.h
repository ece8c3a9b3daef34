// The primitives of asynchronous copies to shared memory. Vortex copies at once, so every batch is
// complete by the time it is committed. The waits are there for vxcheck.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"
#include "cuda_runtime.h"

// Copies 4, 8 or 16 aligned bytes, of which the last `__zeros` are zeros instead.
__VX_DEVICE void __pipeline_memcpy_async(void *__restrict__ __to, const void *__restrict__ __from,
                                         size_t __bytes, size_t __zeros = 0) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(
                   unsigned(__cvta_generic_to_shared(__to))),
               "l"(__from), "r"(unsigned(__bytes)), "r"(unsigned(__bytes - __zeros))
               : "memory");
}

__VX_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
__VX_DEVICE void __pipeline_wait_prior(size_t __batches) {
  asm volatile("cp.async.wait_group %0;" ::"r"(unsigned(__batches)) : "memory");
}
__VX_DEVICE void __pipeline_arrive_on(__mbarrier_t *) {
  asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif
