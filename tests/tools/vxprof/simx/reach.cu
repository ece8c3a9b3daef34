// Each finding says whether it would hold on an NVIDIA GPU too.
//
// RUN: vxcc -lineinfo %s -o %t
// RUN: vxprof --lines 40 --json %t.json %t | sed -n '/== Findings/,/^$/p' > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: not grep 'any GPU.*\(vectors\|spilled\)' %t.txt
// RUN: grep '"holdsOn": "NVIDIA alone"' %t.json

__global__ void copyVectors(float4 *out, const float4 *in) {
  // CHECK-DAG: reach.cu:[[#@LINE+1]] Vortex alone vectors moved in parts: {{.*}} on NVIDIA, 1.0 times the fewest sectors
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void sumVectors(float *out, const float4 *in) {
  // CHECK-DAG: reach.cu:[[#@LINE+1]] Vortex alone vectors moved in parts: 4.0 times the fewest transactions; on NVIDIA, 1.0 times the fewest sectors
  const float4 dense = in[threadIdx.x];
  // CHECK-DAG: reach.cu:[[#@LINE+1]] any GPU scattered global accesses: {{.*}} on NVIDIA, 2.0 times the fewest sectors
  const float4 sparse = in[8 * threadIdx.x];
  out[threadIdx.x] =
      dense.x * dense.y * dense.z * dense.w + sparse.x * sparse.y * sparse.z * sparse.w;
}

struct Point {
  float x, y, z, w;
};

__global__ void sumPoints(float *out, const Point *in) {
  const Point &point = in[threadIdx.x];
  // CHECK-DAG: reach.cu:[[#@LINE+1]] any GPU scattered global accesses: 4.0 times the fewest transactions; on NVIDIA, 4.0 times the fewest sectors
  const float sum = point.x * point.y * point.z * point.w;
  out[threadIdx.x] = sum;
}

__global__ void useBanks(float *out) {
  __shared__ float tile[1024];
  // CHECK-DAG: reach.cu:[[#@LINE+1]] NVIDIA alone bank conflicts: 1.0 times the fewest transactions; on NVIDIA, 2.0 times the fewest passes
  tile[2 * threadIdx.x] = 1;
  __syncthreads();
  // CHECK-DAG: reach.cu:[[#@LINE+1]] any GPU bank conflicts: 16.0 times the fewest transactions; on NVIDIA, 32.0 times the fewest passes
  const float value = tile[32 * threadIdx.x];
  out[threadIdx.x] = value;
}

__global__ void lookUp(float *out, const float *in) {
  float table[8];
  for (int i = 0; i < 8; ++i)
    table[i] = in[i] + 1;
  // CHECK-DAG: reach.cu:[[#@LINE+1]] any GPU local variable in memory: 1 access to the stack
  out[threadIdx.x] = table[threadIdx.x % 8];
}

// CHECK-DAG: Vortex alone spilled registers
__global__ void keepMany(volatile float *data) {
  float values[48];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    values[i] = data[32 * i + threadIdx.x];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    data[32 * i + threadIdx.x] = values[47 - i];
}

template <class T> T *allocate() {
  T *memory = nullptr;
  cudaMalloc(&memory, 2048 * sizeof(T));
  return memory;
}

int main() {
  copyVectors<<<1, 32>>>(allocate<float4>(), allocate<float4>());
  sumVectors<<<1, 32>>>(allocate<float>(), allocate<float4>());
  sumPoints<<<1, 32>>>(allocate<float>(), allocate<Point>());
  useBanks<<<1, 32>>>(allocate<float>());
  lookUp<<<1, 32>>>(allocate<float>(), allocate<float>());
  keepMany<<<1, 32>>>(allocate<float>());
  return cudaDeviceSynchronize();
}
