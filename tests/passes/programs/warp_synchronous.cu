// Older idioms that count on the lanes of a warp staying together, or on nvcc's tolerance.
#include "buffers.cuh"

__global__ void volatileReduction(int *out) {
  __shared__ int values[128];
  const int t = threadIdx.x;
  values[t] = t * t + blockIdx.x;
  __syncthreads();
  if (t < 64)
    values[t] += values[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile int *v = values;
    v[t] += v[t + 32];
    v[t] += v[t + 16];
    v[t] += v[t + 8];
    v[t] += v[t + 4];
    v[t] += v[t + 2];
    v[t] += v[t + 1];
  }
  if (t == 0)
    out[blockIdx.x] = values[0];
}

__global__ void uninitialisedBroadcast(int *out) {
  int value;
  if (threadIdx.x == 0)
    value = out[0] + 5;
  out[threadIdx.x] = __shfl_sync(0xffffffff, value, 0) + threadIdx.x;
}

__global__ void typePunning(int *out) {
  __shared__ char flag;
  __shared__ __align__(16) float tile[128];
  const int t = threadIdx.x;
  flag = 1;
  reinterpret_cast<float4 *>(tile)[t] = make_float4(t, t + 1, t + 2, t + 3);
  __syncthreads();
  float x = tile[127 - t];
  *reinterpret_cast<int *>(&x) ^= 0x80000000;
  out[t] = int(x) + flag;
}

// The last block to finish adds up what all of them wrote.
__global__ void lastBlock(volatile int *partial, unsigned *finished, int *out) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x * 3;
    __threadfence();
    isLast = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast)
    atomicAdd(out, partial[threadIdx.x]);
}

int main() {
  int *out = zeros<int>(32);
  volatileReduction<<<4, 128>>>(out);
  show("volatile reduction", out, 4);
  uninitialisedBroadcast<<<1, 32>>>(out);
  show("uninitialised broadcast", out, 32);
  typePunning<<<1, 32>>>(out);
  show("type punning", out, 32);
  lastBlock<<<40, 40>>>(zeros<int>(40), zeros<unsigned>(1), out = zeros<int>(1));
  show("last block", out, 1);
}
