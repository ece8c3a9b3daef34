// What a GPU does where C++ does not say: casts out of range, and shifts by the width or more.
#include "buffers.cuh"

#include <cmath>

constexpr int kColumns = 8;

template <class Real> __global__ void convert(const Real *in, long long *out) {
  const Real x = in[threadIdx.x];
  long long *row = out + threadIdx.x * kColumns;
  row[0] = static_cast<signed char>(x);
  row[1] = static_cast<unsigned char>(x);
  row[2] = static_cast<short>(x);
  row[3] = static_cast<unsigned short>(x);
  row[4] = static_cast<int>(x);
  row[5] = static_cast<unsigned>(x);
  row[6] = static_cast<long long>(x);
  row[7] = static_cast<unsigned long long>(x);
}

__global__ void shift(const int *in, long long *out, int word, long long wide) {
  const int amount = in[threadIdx.x];
  long long *row = out + threadIdx.x * kColumns;
  row[0] = unsigned(word) << amount;
  row[1] = unsigned(word) >> amount;
  row[2] = word >> amount;
  row[3] = (1U << amount) - 1;
  row[4] = static_cast<unsigned long long>(wide) << amount;
  row[5] = static_cast<unsigned long long>(wide) >> amount;
  row[6] = wide >> amount;
  const int turn = min(unsigned(amount), 32U);
  row[7] = unsigned(word) << turn | unsigned(word) >> (32 - turn);
}

template <class T> void print(const char *name, const std::vector<T> &in, const long long *out) {
  const std::vector<long long> rows = download(out, in.size() * kColumns);
  for (size_t i = 0; i < in.size(); ++i) {
    std::printf("%s %g:", name, double(in[i]));
    for (int column = 0; column < kColumns; ++column)
      std::printf(" %lld", rows[i * kColumns + column]);
    std::printf("\n");
  }
}

int main() {
  const std::vector<float> floats = {-1.5F, 200, 300, -300, 70000, -70000, 3e9F, -3e9F, 1e30F, NAN};
  const std::vector<double> doubles(floats.begin(), floats.end());
  const std::vector<int> amounts = {0, 1, 31, 32, 33, 63, 64, 65, 255, 256, -1};
  long long *out = zeros<long long>(16 * kColumns);

  convert<<<1, floats.size()>>>(upload(floats), out);
  print("float", floats, out);
  convert<<<1, doubles.size()>>>(upload(doubles), out);
  print("double", doubles, out);
  shift<<<1, amounts.size()>>>(upload(amounts), out, -0x12345679, -0x123456789abcdefLL);
  print("shift", amounts, out);
}
