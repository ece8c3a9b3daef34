// Every format, filter and address mode at random coordinates, bit for bit. With a file name as its
// argument, the program also writes all texels, coordinates and results there.
#include "check.h"

#include <cstring>
#include <cuda_fp16.h>
#include <vector>

constexpr int kSamples = 2048;
constexpr int kSize[] = {6, 10, 4};

enum Lookup { k1D, k2D, k3D, k1DLayered, k2DLayered, kGather, kCube };
enum Texels { kWeights, kFloat, kHalf, kUnorm8, kSnorm8, kUnorm16, kSnorm16 };
const char *const kLookupNames[] = {"1D", "2D", "3D", "1D-layered", "2D-layered", "gather", "cube"};
const char *const kTexelNames[] = {"weights", "float",   "half",   "unorm8",
                                   "snorm8",  "unorm16", "snorm16"};
const char *const kModeNames[] = {"wrap", "clamp", "mirror", "border"};

__global__ void sample(cudaTextureObject_t texture, Lookup lookup, const float3 *points,
                       float4 *results) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const float3 at = points[index];
  const int layer = index % 6;
  float4 &result = results[index];
  switch (lookup) {
  case k1D:
    result = tex1D<float4>(texture, at.x);
    break;
  case k2D:
    result = tex2D<float4>(texture, at.x, at.y);
    break;
  case k3D:
    result = tex3D<float4>(texture, at.x, at.y, at.z);
    break;
  case k1DLayered:
    result = tex1DLayered<float4>(texture, at.x, layer);
    break;
  case k2DLayered:
    result = tex2DLayered<float4>(texture, at.x, at.y, layer);
    break;
  case kGather:
    result = tex2Dgather<float4>(texture, at.x, at.y, 1);
    break;
  case kCube:
    result = texCubemap<float4>(texture, at.x - 0.5f, at.y - 0.5f, at.z - 0.5f);
    break;
  }
}

static FILE *dump;
static unsigned seed;

static unsigned randomBits() {
  seed = seed * 1664525 + 1013904223;
  return seed >> 8;
}

static float randomFloat(float low, float high) {
  return low + (high - low) * (randomBits() / 16777216.0);
}

static int bitsOf(Texels texels) {
  return texels <= kFloat ? 32 : texels == kUnorm8 || texels == kSnorm8 ? 8 : 16;
}

/// The "weights" are 1 in one channel of each texel of a 2 x 2 square, and so show the filter's.
static unsigned makeChannel(Texels texels, int x, int y, int z, int channel) {
  float value = randomFloat(-100, 100);
  if (texels == kWeights)
    value = x % 2 + y % 2 * 2 == channel && z % 2 == 0;
  unsigned bits = randomBits();
  if (texels <= kFloat)
    memcpy(&bits, &value, sizeof bits);
  return texels == kHalf ? __half_as_ushort(__float2half(value)) : bits;
}

static cudaArray_t makeArray(Lookup lookup, Texels texels) {
  const bool isLayered = lookup == k1DLayered || lookup == k2DLayered;
  cudaExtent extent =
      make_cudaExtent(kSize[0], lookup == k1D || lookup == k1DLayered ? 0 : kSize[1],
                      lookup == k3D || isLayered ? kSize[2] : 0);
  unsigned flags = isLayered ? cudaArrayLayered : lookup == kGather ? cudaArrayTextureGather : 0;
  if (lookup == kCube) {
    extent = make_cudaExtent(kSize[0], kSize[0], 6);
    flags = cudaArrayCubemap;
  }
  const int bits = bitsOf(texels);
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
  if (texels > kHalf)
    kind = texels == kUnorm8 || texels == kUnorm16 ? cudaChannelFormatKindUnsigned
                                                   : cudaChannelFormatKindSigned;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, bits, bits, bits, kind);
  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &format, extent, flags));

  extent.height += extent.height == 0;
  extent.depth += extent.depth == 0;
  std::vector<char> bytes;
  for (int index = 0; index < extent.width * extent.height * extent.depth * 4; ++index) {
    const int row = index / 4 / extent.width;
    const unsigned channel = makeChannel(texels, index / 4 % extent.width, row % extent.height,
                                         row / extent.height, index % 4);
    bytes.insert(bytes.end(), (const char *)&channel, (const char *)&channel + bits / 8);
  }
  cudaMemcpy3DParms copy = {};
  copy.srcPtr =
      make_cudaPitchedPtr(bytes.data(), extent.width * bits / 2, extent.width, extent.height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  bytes.resize(4096);
  if (dump)
    fwrite(bytes.data(), 1, bytes.size(), dump);
  return array;
}

static void test(Lookup lookup, Texels texels, bool isLinear, int mode, bool isNormalized) {
  seed = 1;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = makeArray(lookup, texels);
  cudaTextureDesc sampling = {};
  for (cudaTextureAddressMode &axis : sampling.addressMode)
    axis = cudaTextureAddressMode(mode);
  sampling.filterMode = isLinear ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode = texels > kHalf ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.normalizedCoords = isNormalized;
  sampling.borderColor[1] = texels == kWeights ? 0 : 0.3f;
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

  static float3 *points;
  static float4 *results;
  if (!points) {
    CHECK(cudaMallocHost(&points, kSamples * sizeof *points));
    CHECK(cudaMallocHost(&results, kSamples * sizeof *results));
  }
  for (int index = 0; index < kSamples; ++index) {
    float *point = &points[index].x;
    for (int axis = 0; axis < 3; ++axis) {
      // Some lie far outside, and some exactly where a texel or a weight changes.
      float at = kSize[axis] * (index % 4 == 0 ? randomFloat(-2, 3) : randomFloat(0, 1));
      if (index % 8 == 1)
        at = int(at * 512) / 512.0f;
      if (index % 8 == 2)
        at = int(at * 2) / 2.0f;
      point[axis] = isNormalized ? at / kSize[axis] : at;
    }
  }
  sample<<<kSamples / 128, 128>>>(texture, lookup, points, results);
  CHECK(cudaDeviceSynchronize());

  unsigned hash = 2166136261u;
  for (size_t index = 0; index < kSamples * sizeof *results; ++index)
    hash = (hash ^ ((const unsigned char *)results)[index]) * 16777619u;
  printf("%s %s %s %s%s: %08x\n", kLookupNames[lookup], kTexelNames[texels],
         isLinear ? "linear" : "point", kModeNames[mode], isNormalized ? " normalized" : "", hash);
  if (dump) {
    fwrite(points, sizeof *points, kSamples, dump);
    fwrite(results, sizeof *results, kSamples, dump);
  }
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFreeArray(resource.res.array.array));
}

int main(int argc, char **argv) {
  dump = argc > 1 ? fopen(argv[1], "wb") : nullptr;
  for (bool isLinear : {false, true}) {
    for (Lookup lookup : {k1D, k2D, k3D}) {
      for (int mode = 0; mode < 4; ++mode)
        for (bool isNormalized : {false, true})
          test(lookup, isLinear ? kWeights : kFloat, isLinear, mode, isNormalized);
      for (int texels = kFloat; texels <= kSnorm16; ++texels)
        for (int mode : {cudaAddressModeClamp, cudaAddressModeBorder})
          test(lookup, Texels(texels), isLinear, mode, false);
    }
    for (Lookup lookup : {k1DLayered, k2DLayered, kGather, kCube})
      for (int mode : {cudaAddressModeWrap, cudaAddressModeClamp})
        test(lookup, isLinear && lookup != kGather ? kWeights : kFloat, isLinear, mode, true);
  }
}
