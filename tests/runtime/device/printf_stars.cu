// Widths and precisions from arguments, and the lengths of C99, which CUDA's manual leaves out.
// The program checks itself: the expected output is what C prescribes.
#include "Support.h"

__global__ void stars(const char *unterminated) {
  printf("[%*d] [%-*d] [%*.*f] [%lld]\n", 5, 1, 4, 2, 7, 2, 3.14159, 1LL << 33);
  printf("[%.*s] [%.*s] [%.s] [%*.3s]\n", 2, unterminated, -1, "whole", "none", 5, unterminated);
  printf("[%zu] [%hhd] [%td] [%jx] [%d]\n", size_t{1} << 40, 257, ptrdiff_t{-2}, ~0UL, 9);
}

int main() {
  const DeviceArray<char> text(std::vector<char>(256, 'x'));
  stars<<<1, 1>>>(text.data() + 253);
  check(cudaDeviceSynchronize());
}
