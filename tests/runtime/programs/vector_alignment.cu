// Which accesses through a misaligned pointer fault, and which do not.
#include "check.h"

#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <sys/wait.h>
#include <unistd.h>

template <class T> __device__ T &as(void *at) { return *static_cast<T *>(at); }

__device__ float sumOf(float4 v) { return v.x + v.y + v.z + v.w; }

__global__ void loadFloat4(char *at, float *out) { *out = sumOf(as<float4>(at)); }
__global__ void loadThreeOfFour(char *at, float *out) {
  const float4 v = as<float4>(at);
  *out = v.x + v.y + v.z;
}
__global__ void loadOneOfFour(char *at, float *out) { *out = as<float4>(at).x; }
__global__ void storeInt4(char *at, float *out) {
  const int v = *out;
  as<int4>(at) = make_int4(v, v + 1, v * 3, v ^ 5);
}
__global__ void copyDouble2(char *at, float *out) { as<double2>(out) = as<double2>(at); }
__global__ void copyBytes(char *at, float *out) { memcpy(out, &as<float4>(at), sizeof(float4)); }
__global__ void loadFloat2(char *at, float *out) {
  const float2 v = as<float2>(at);
  *out = v.x * v.y;
}
__global__ void loadHalf2(char *at, float *out) {
  const float2 v = __half22float2(as<__half2>(at));
  *out = v.x * v.y;
}
__global__ void loadPastCache(char *at, float *out) { *out = sumOf(__ldcg(&as<float4>(at))); }

__global__ void loadInLoop(char *at, float *out) {
  for (int i = threadIdx.x; i < 8 + out[1]; i += blockDim.x)
    *out += sumOf((&as<float4>(at))[i]);
}
__global__ void loadIfAligned(char *at, float *out) {
  for (int i = 0; i < 8 + out[1]; ++i)
    *out += size_t(at) % 16 == 0 ? sumOf((&as<float4>(at))[i]) : at[i];
}
__global__ void stepOutOfLine(char *at, float *out) {
  for (int i = 0; i < 3 + out[1]; ++i, at += 24)
    *out += sumOf(as<float4>(at));
}

__global__ void loadShared(char *at, float *out) {
  __shared__ __align__(16) char bytes[64];
  bytes[threadIdx.x] = bytes[threadIdx.x + 32] = 0;
  __syncthreads();
  *out = sumOf(as<float4>(bytes + size_t(at) % 32));
}

__global__ void storePtxVector(char *at, float *) {
  asm volatile("st.global.v2.u32 [%0], {1, 2};" ::"l"(at) : "memory");
}
__global__ void loadVolatileVector(char *at, float *out) {
  long long low, high;
  asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(at));
  *out = low + high;
}

__global__ void copyAsync(char *at, float *out) {
  __shared__ float4 cells[32];
  __pipeline_memcpy_async(&cells[threadIdx.x], at, sizeof(float4));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  *out = cells[threadIdx.x].x;
}

__global__ void loadMatrix(char *at, float *out) {
  __shared__ __align__(16) char rows[32 * 32];
  unsigned pair;
  const unsigned row = __cvta_generic_to_shared(rows + 32 * threadIdx.x + size_t(at) % 16);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(row));
  *out = pair;
}

// A fault spoils the process, so each launch has a child of its own.
void tryOffsets(const char *name, void (*kernel)(char *, float *), int misaligned) {
  for (const int offset : {16, misaligned}) {
    fflush(stdout);
    if (fork() == 0) {
      kernel<<<1, 32>>>(zeros<char>(256) + offset, zeros<float>(4));
      printf("%s at %d: %s\n", name, offset, cudaGetErrorName(cudaDeviceSynchronize()));
      exit(0);
    }
    wait(nullptr);
  }
}

#define TRY(kernel, misaligned) tryOffsets(#kernel, kernel, misaligned)

int main() {
  TRY(loadFloat4, 8);
  TRY(loadThreeOfFour, 8);
  TRY(loadOneOfFour, 4);
  TRY(storeInt4, 8);
  TRY(copyDouble2, 8);
  TRY(copyBytes, 4);
  TRY(loadFloat2, 4);
  TRY(loadHalf2, 2);
  TRY(loadPastCache, 8);
  TRY(loadInLoop, 4);
  TRY(loadIfAligned, 4);
  TRY(stepOutOfLine, 8);
  TRY(loadShared, 8);
  TRY(storePtxVector, 4);
  TRY(loadVolatileVector, 8);
  TRY(copyAsync, 8);
  TRY(loadMatrix, 8);
}
