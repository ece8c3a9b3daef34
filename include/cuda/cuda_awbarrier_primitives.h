// The primitives of arrive-and-wait barriers in shared memory, which are PTX's mbarrier.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include "cuda_runtime.h"

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__VX_HOST_DEVICE constexpr uint32_t __mbarrier_maximum_count() { return (1U << 20) - 1; }

__VX_DEVICE void __mbarrier_init(__mbarrier_t *__barrier, uint32_t __count) {
  __nvvm_mbarrier_init((int64_t *)__barrier, __count);
}
__VX_DEVICE void __mbarrier_inval(__mbarrier_t *__barrier) {
  __nvvm_mbarrier_inval((int64_t *)__barrier);
}
__VX_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *__barrier) {
  return __nvvm_mbarrier_arrive((int64_t *)__barrier);
}
__VX_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *__barrier) {
  return __nvvm_mbarrier_arrive_drop((int64_t *)__barrier);
}
__VX_DEVICE bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) {
  return __nvvm_mbarrier_test_wait((int64_t *)__barrier, __token);
}

#endif
