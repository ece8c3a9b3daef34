// The CUDA peer of matmul.rs's kernel. NAME lets one program hold it compiled in two ways.

constexpr unsigned kTile = 16;

static __global__ void matmul(float *c, const float *a, const float *b, unsigned n) {
  __shared__ float aTile[kTile][kTile];
  __shared__ float bTile[kTile][kTile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned column = blockIdx.x * kTile + x;
  const unsigned row = blockIdx.y * kTile + y;
  float sum = 0;
  for (unsigned tile = 0; tile < n / kTile; ++tile) {
    aTile[y][x] = a[row * n + tile * kTile + x];
    bTile[y][x] = b[(tile * kTile + y) * n + column];
    __syncthreads();
    for (unsigned k = 0; k < kTile; ++k)
      sum += aTile[y][k] * bTile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

extern "C" void NAME(float *c, const float *a, const float *b, unsigned n) {
  matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(c, a, b, n);
}
