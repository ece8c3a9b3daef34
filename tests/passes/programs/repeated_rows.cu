// A block with rows that the kernel ignores. Each row makes the same update, and on a GPU all of
// them read the old value first.
#include "buffers.cuh"

__global__ void accumulate(int *sums, const int *terms, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = sums[i];
  for (int j = 0; j < count; ++j)
    sum += terms[j] * i;
  sums[i] = sum;
}

int main() {
  constexpr int kSums = 256;
  constexpr int kTerms = 100;
  int *sums = upload(std::vector<int>(kSums, 7));
  accumulate<<<kSums / 32, dim3(32, 8)>>>(sums, upload(std::vector<int>(kTerms, 1)), kTerms);
  const std::vector<int> results = download(sums, kSums);
  int wrong = 0;
  for (int i = 0; i < kSums; ++i)
    wrong += results[i] != 7 + kTerms * i;
  std::printf("%d wrong\n", wrong);
}
