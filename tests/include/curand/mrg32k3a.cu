// MRG32k3a gives NVIDIA's sequence. The expected output is CUDA 13.0's, with `draw` run on the
// host.
#include <cstdio>
#include <curand_kernel.h>

__global__ void draw(unsigned long long seed, unsigned long long subsequence,
                     unsigned long long offset) {
  curandStateMRG32k3a_t state;
  curand_init(seed, subsequence, offset, &state);
  printf("%08x", curand(&state));
  skipahead(1003, &state);
  printf(" %.9g", curand_uniform(&state));
  skipahead_subsequence(77, &state);
  printf(" %.17g", curand_uniform_double(&state));
  skipahead_sequence(5, &state);
  for (int i = 0; i < 3; ++i)
    printf(" %.3f", curand_normal(&state));
  for (int i = 0; i < 3; ++i)
    printf(" %.10f", curand_normal_double(&state));
  printf(" %.3f", curand_log_normal(&state, 1, 0.5F));
  printf(" then %08x\n", curand(&state));
}

int main() {
  printf("size %zu\n", sizeof(curandStateMRG32k3a));
  for (const unsigned long long seed : {0ULL, 7ULL, ~0ULL, 0x123456789ABCDEFULL}) {
    draw<<<1, 1>>>(seed, 0, 0);
    draw<<<1, 1>>>(seed, 123456, 654321);
    draw<<<1, 1>>>(seed, (1ULL << 51) - 1, ~0ULL);
  }
  return cudaDeviceSynchronize();
}
