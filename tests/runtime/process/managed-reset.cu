// A managed variable keeps its value across a reset, even if only a kernel has used it before.
// RUN: vxcc -run %s -o %t | grep -x 7

__managed__ int total = 5;

__global__ void addTwo() { total += 2; }

int main() {
  addTwo<<<1, 1>>>();
  cudaDeviceReset();
  printf("%d\n", total);
}
