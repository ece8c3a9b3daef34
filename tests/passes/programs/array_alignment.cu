// Arrays of narrow elements are read as vectors, with no __align__ to say so.
#include <cassert>
#include <cstdio>

__device__ char odd[3];
__device__ char bytes[40];
__constant__ char alsoOdd[5];
__constant__ float floats[8] = {1, 2, 3, 4, 5, 6, 7, 8};

__device__ __noinline__ void fill(void *array, int vectors, int value) {
  for (int i = 0; i < vectors; ++i)
    static_cast<int4 *>(array)[i] = make_int4(value, value, value, value);
}

__device__ __noinline__ void touch(char *flags) { flags[0] = char(odd[0] + alsoOdd[0]); }

__global__ void kernel(int index) {
  char first[3];
  short shorts[16];
  char second[1];
  char local[17];
  touch(first);
  touch(second);
  fill(shorts, 2, 0x10002);
  fill(local, 1, 0x03030303);
  fill(bytes, 2, 0x04040404);
  const float4 vector = reinterpret_cast<const float4 *>(floats)[index];
  assert(shorts[index] == 1 && local[index] == 3 && bytes[index] == 4 && vector.w == 8);
  assert(first[0] + second[0] == 0);
}

int main() {
  kernel<<<1, 1>>>(1);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
