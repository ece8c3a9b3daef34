// Shifts and conversions out of range give the same when their operands are constants.
#include <cmath>
#include <cstdio>

#define LOW_BITS(count) ((1u << (count)) - 1)

template <int kCount> __device__ unsigned highBits() { return ~(~0u >> kCount); }

__global__ void shift(int one) {
  const unsigned allLanes = LOW_BITS(warpSize);
  const unsigned table[] = {1u << 32, LOW_BITS(4), 1u << 40 - 8};
  printf("%x %x %x %x\n", allLanes, table[one - 1], table[one], table[one + 1]);
  printf("%x %x %llx\n", highBits<32>(), highBits<4>(), (1ull << 64) - 1);
  printf("%d %d\n", -8 >> 32, 8 >> 32);
}

__global__ void convert(int one) {
  const int limits[] = {int(INFINITY), int(-1e30)};
  printf("%d %d\n", limits[one - 1], limits[one]);
  printf("%u %u %lld\n", unsigned(-1.0f), unsigned(1e10f), (long long)1e30f);
  printf("%d %d\n", int(NAN), int(double(NAN)));
  printf("%d %d\n", (signed char)300.0f, short(1e9f));
}

int main() {
  shift<<<1, 1>>>(1);
  convert<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
