// The generators give NVIDIA's sequences: exactly for integers and uniform numbers, and to the
// accuracy of the maths functions for normal ones.
#include <cstdio>
#include <curand_kernel.h>

constexpr unsigned long long kSeed = 0x123456789ABCDEF;

template <class State>
__global__ void draw(unsigned long long subsequence, unsigned long long offset) {
  State state;
  curand_init(kSeed, subsequence, offset, &state);
  printf("%llx %llx:", subsequence, offset);
  for (int i = 0; i < 5; ++i)
    printf(" %08x", curand(&state));
  skipahead(1003, &state);
  skipahead_sequence(77, &state);
  printf("\n  uniform %.9g", curand_uniform(&state));
  printf(" %.17g\n  normal", curand_uniform_double(&state));
  for (int i = 0; i < 3; ++i)
    printf(" %.3f", curand_normal(&state));
  for (int i = 0; i < 3; ++i)
    printf(" %.10f", curand_normal_double(&state));
  const float2 pair = curand_normal2(&state);
  printf(" %.3f %.3f\n  log-normal %.3f", pair.x, pair.y, curand_log_normal(&state, 1, 0.5F));
  printf(" %.10f", curand_log_normal_double(&state, 1, 0.5));
  printf(" then %08x\n", curand(&state));
}

__global__ void drawFours(unsigned long long offset) {
  curandStatePhilox4_32_10_t state;
  curand_init(kSeed, 3, offset, &state);
  const uint4 words = curand4(&state);
  const float4 uniform = curand_uniform4(&state);
  const double2 doubles = curand_uniform2_double(&state);
  const float4 normal = curand_normal4(&state);
  printf("%08x %08x %08x %08x %.9g %.9g %.17g %.17g %.3f %.3f\n", words.x, words.y, words.z,
         words.w, uniform.x, uniform.w, doubles.x, doubles.y, normal.y, normal.z);
}

int main() {
  printf("sizes %zu %zu\n", sizeof(curandState), sizeof(curandStatePhilox4_32_10_t));
  const unsigned long long places[][2] = {{0, 0}, {1, 0}, {0, 7}, {123456, 654321}, {~0ULL, ~0ULL}};
  for (const auto &[subsequence, offset] : places) {
    draw<curandState><<<1, 1>>>(subsequence, offset);
    draw<curandStatePhilox4_32_10_t><<<1, 1>>>(subsequence, offset);
  }
  for (int offset = 0; offset < 4; ++offset)
    drawFours<<<1, 1>>>(offset);
  return cudaDeviceSynchronize();
}
