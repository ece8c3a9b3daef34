// The arrive-and-wait barrier that CUDA had before cuda::barrier. It must be in shared memory.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

namespace nvcuda {
namespace experimental {

class awbarrier {
public:
  class arrival_token {
  public:
    arrival_token() = default;

  private:
    friend awbarrier;
    __device__ explicit arrival_token(__mbarrier_token_t __state) : __state(__state) {}
    __mbarrier_token_t __state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  __device__ arrival_token arrive() { return arrival_token(__mbarrier_arrive(&__word)); }
  __device__ arrival_token arrive_and_drop() {
    return arrival_token(__mbarrier_arrive_and_drop(&__word));
  }
  // It may give up sooner than asked, and here looks only once.
  __device__ bool timed_wait(arrival_token __token, uint32_t) {
    return __mbarrier_test_wait(&__word, __token.__state);
  }
  __device__ void wait(arrival_token __token) {
    while (!timed_wait(__token, 0)) {
    }
  }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __host__ __device__ static constexpr uint32_t max() { return __mbarrier_maximum_count(); }

  __mbarrier_t __word;
};

__VX_DEVICE void init(awbarrier *__barrier, uint32_t __count) {
  __mbarrier_init(&__barrier->__word, __count);
}
__VX_DEVICE void inval(awbarrier *__barrier) { __mbarrier_inval(&__barrier->__word); }

} // namespace experimental
} // namespace nvcuda

#endif
