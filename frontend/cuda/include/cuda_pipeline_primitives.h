// The primitives of asynchronous copies to shared memory. Vortex copies at once, so every batch is
// complete by the time it is committed.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"
#include "cuda_runtime.h"

// Copies 4, 8 or 16 aligned bytes, of which the last `__zeros` are zeros instead.
__VX_DEVICE void __pipeline_memcpy_async(void *__restrict__ __to, const void *__restrict__ __from,
                                         size_t __bytes, size_t __zeros = 0) {
  __to = __builtin_assume_aligned(__to, 4);
  memcpy(__to, __builtin_assume_aligned(__from, 4), __bytes - __zeros);
  memset((char *)__to + __bytes - __zeros, 0, __zeros);
}

__VX_DEVICE void __pipeline_commit() {}
__VX_DEVICE void __pipeline_wait_prior(size_t) {}
__VX_DEVICE void __pipeline_arrive_on(__mbarrier_t *) {}

#endif
