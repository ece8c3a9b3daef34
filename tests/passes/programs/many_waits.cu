// Lanes resume in forty loops that all lead into each other. Each loop waits for another lane of
// the warp.
#include <cstdio>

constexpr int kRounds = 40;

__global__ void passTokens(int *turns, int *sums) {
  volatile int *turn = turns;
  int seen[kRounds];
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    while ((seen[round] = turn[round]) != (threadIdx.x + round) % 4) {
    }
    turn[round] = seen[round] + 1;
  }
  int sum = 0;
#pragma unroll
  for (int round = 0; round < kRounds; ++round)
    sum += seen[round] * round;
  sums[threadIdx.x] = sum;
}

int main() {
  int *memory;
  cudaMallocManaged(&memory, (kRounds + 4) * sizeof(int));
  cudaMemset(memory, 0, kRounds * sizeof(int));
  passTokens<<<1, 4>>>(memory, memory + kRounds);
  cudaDeviceSynchronize();
  for (int lane = 0; lane < 4; ++lane)
    std::printf("%d\n", memory[kRounds + lane]);
}
