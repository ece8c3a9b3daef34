__device__ int offset = 100;

extern "C" __global__ void sample(cudaTextureObject_t texture, float *out) {
  *out = tex2D<float>(texture, 1, 0.5f) + offset;
}
