// Textures at their extremes: great widths, coordinates and texels that are not finite or are tiny,
// and integer borders.
#include "check.h"

#include <cmath>
#include <vector>

template <class T> __global__ void sample(cudaTextureObject_t texture, float x, T *result) {
  *result = tex2D<T>(texture, x, 0.5f);
}

template <class T>
cudaTextureObject_t makeRow(const std::vector<T> &texels, const cudaTextureDesc &sampling) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  const size_t bytes = texels.size() * sizeof(T);
  cudaResourceDesc resource = {};
  CHECK(cudaMallocArray(&resource.res.array.array, &format, texels.size(), 1));
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), bytes, bytes, 1,
                            cudaMemcpyHostToDevice));
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

template <class T>
void show(const char *what, cudaTextureObject_t texture, const std::vector<float> &points) {
  static T *result = zeros<T>(1);
  printf("%s:", what);
  for (float x : points) {
    sample<<<1, 1>>>(texture, x, result);
    printf(" %.9g", double(fetch(result)));
  }
  printf("\n");
}

int main() {
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.normalizedCoords = 1;
  std::vector<float> points;
  for (int index = 1; index <= 12; ++index)
    points.push_back(index * 0.01234567f);
  for (int width : {4000, 8000, 16000, 32000, 65000, 130000}) {
    std::vector<float> ramp(width);
    for (int index = 0; index < width; ++index)
      ramp[index] = index % 64 * 256;
    printf("%d ", width);
    show<float>("wide", makeRow(ramp, sampling), points);
  }

  for (int mode = 0; mode < 4; ++mode) {
    sampling.addressMode[0] = cudaTextureAddressMode(mode);
    show<float>("far", makeRow<float>({1, 2, 4}, sampling),
                {NAN, INFINITY, -INFINITY, 1e30f, -1e30f, 1000.25f, -1e-30f});
  }

  sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  const std::vector<float> texels = {1,      INFINITY, -INFINITY, NAN,   1e-40f,
                                     3e-40f, -0.0f,    -0.0f,     3e38f, 3e38f};
  points.clear();
  for (int index = 1; index < 20; ++index)
    points.push_back(index * 0.5f);
  show<float>("special, linear", makeRow(texels, sampling), points);
  sampling.filterMode = cudaFilterModePoint;
  show<float>("special, point", makeRow(texels, sampling), points);

  sampling.addressMode[0] = cudaAddressModeBorder;
  sampling.borderColor[0] = 300.1f;
  show<int>("int border", makeRow<int>({1}, sampling), {-1, 0});
  show<int>("short border", makeRow<short>({1}, sampling), {-1, 0});
  show<unsigned>("byte border", makeRow<unsigned char>({1}, sampling), {-1, 0});
}
