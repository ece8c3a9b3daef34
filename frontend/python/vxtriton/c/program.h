// What the body of a program uses, besides arithmetic. No C library's headers are needed.

#include <stddef.h>

// Triton makes no promise about the order of a tensor's elements, so these loops' turns are
// independent. Unrolling them first would hide them from the vectoriser.
#ifdef __riscv_vector
#define VX_VECTORISE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#else
#define VX_VECTORISE
#endif
#define VX_KEEP_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")

#define VX_COMPARE_EXCHANGE(address, expected, desired, order)                                     \
  __atomic_compare_exchange_n(address, expected, desired, false, order,                            \
                              order == __ATOMIC_ACQUIRE || order == __ATOMIC_ACQ_REL               \
                                  ? __ATOMIC_ACQUIRE                                               \
                                  : __ATOMIC_RELAXED)

typedef struct {
  int32_t id[3], count[3];
} vx_program;

int printf(const char *format, ...);
int dprintf(int descriptor, const char *format, ...);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *memory);

// The launcher's parameters have the user's names, which may hide those.
VX_INLINE void *vx_allocate(size_t alignment, size_t size) {
  return aligned_alloc(alignment, size);
}
VX_INLINE void vx_free(void *memory) { free(memory); }
