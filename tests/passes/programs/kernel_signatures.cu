// Parameters and calls at the edges of the calling conventions.
#include "buffers.cuh"

#include <cstdarg>
#include <cstring>

struct Empty {};
struct alignas(64) OverAligned {
  int value;
};
struct Bits {
  unsigned low : 3;
  int high : 9;
  bool flag;
};
struct Wide {
  int values[100];
};
union Either {
  float real;
  int integer;
};
enum class Small : unsigned char { A = 200 };

__global__ void oddTypes(Empty, char c, OverAligned aligned, Empty, Bits bits, __int128 big,
                         Small small, Either either, float4 vector, int *out) {
  out[0] = c + aligned.value + int(reinterpret_cast<size_t>(&aligned) % 64);
  out[1] = bits.low * 1000 + bits.high + bits.flag;
  out[2] = int(big >> 100) + int(small);
  out[3] = either.integer + int(vector.w);
}

__device__ __noinline__ Wide rotate(Wide wide, int by) {
  const int first = wide.values[0];
  for (int i = 0; i < 99; ++i)
    wide.values[i] = wide.values[i + 1] + by;
  wide.values[99] = first;
  return wide;
}

__global__ void byValue(const __grid_constant__ Wide wide, int *out) {
  const int t = threadIdx.x;
  Wide (*function)(Wide, int) = rotate;
  out[t] = function(rotate(wide, t), 1).values[t] - wide.values[t];
}

__device__ __noinline__ int many(int a, double b, char c, long long d, float e, short f, int g,
                                 double h, int i, float j, int k, int l, double m, int n, char o) {
  return int(a + b * 2 + c * 3 + d + e + f + g * 5 + h + i + j + k * 7 + l + m + n + o);
}

__device__ __noinline__ int sum(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int total = 0;
  for (int i = 0; i < count; ++i)
    total += i % 2 ? int(va_arg(arguments, double)) : va_arg(arguments, int);
  va_end(arguments);
  return total;
}

__global__ void calls(int *out) {
  const int t = threadIdx.x;
  out[t] = many(t, 1.5, 2, 3, 4, 5, t, 7, 8, 9, t, 11, 12, 13, 14) + sum(t % 4, 10, 2.5 * t, t);
}

__global__ void copies(int *out) {
  const int t = threadIdx.x;
  char text[64];
  for (int i = 0; i < 64; ++i)
    text[i] = char(i + t);
  memset(text + t % 5, t, t % 11);
  memcpy(text + 32 + t % 3, text + t % 7, t % 23);
  int hash = 0;
  for (const char c : text)
    hash = hash * 3 % 100003 + c;
  out[t] = hash;
}

int main() {
  int *out = zeros<int>(40);
  Either either;
  either.integer = 77;
  oddTypes<<<1, 1>>>({}, -3, {500}, {}, {5, -100, true}, __int128(9) << 100, Small::A, either,
                     make_float4(1, 2, 3, 4), out);
  show("odd types", out, 4);

  Wide wide;
  for (int i = 0; i < 100; ++i)
    wide.values[i] = i * i;
  byValue<<<1, 40>>>(wide, out);
  show("by value", out, 40);
  calls<<<1, 40>>>(out);
  show("calls", out, 40);
  copies<<<1, 40>>>(out);
  show("copies", out, 40);
}
