// The conversions for which printf must know how much of an argument to copy.
#include "Support.h"

__device__ char unterminated[4] = {'a', 'b', 'c', 'd'};

__global__ void conversions(const char *null) {
  printf("[%.2s] [%s] [%s] [%s]\n", unterminated, "1234567", "12345678", null);
  printf("%d %lld %d %f %c %s %d\n", 1, 1LL << 40, 3, 4.5, '5', "six", 7);
  printf("%d arguments\n", printf("100%% of %hd %lu, ", short(-2), ~0UL));
  printf("%d arguments\n", printf("none, "));
  printf("%d for no format\n", printf(null, 0));
}

/// Lanes print in order, however long their records are.
__global__ void lanes() {
  const char *words[] = {"", "a rather longer string than the others", "short"};
  printf("%u:%s.\n", threadIdx.x, words[threadIdx.x % 3]);
}

int main() {
  conversions<<<1, 1>>>(nullptr);
  check(cudaDeviceSynchronize());
  lanes<<<1, 5>>>();
  check(cudaDeviceSynchronize());
}
