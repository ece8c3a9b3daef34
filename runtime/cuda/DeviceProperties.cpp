// What the device says about itself. It has the limits of compute capability 8.0, and the cores,
// clock and memory that libvortex reports.

#include "runtime/cuda/Runtime.h"

#include <cstdio>
#include <cstring>

using namespace vx::cuda;

namespace {

constexpr int kKhzPerMhz = 1000;

template <size_t kSize> void assign(int (&field)[kSize], const int (&values)[kSize]) {
  std::ranges::copy(values, field);
}

void describeLimits(cudaDeviceProp &device) {
  device.major = 8;
  device.minor = 0;
  device.maxThreadsPerBlock = std::min(1024, device.maxThreadsPerMultiProcessor);
  assign(device.maxThreadsDim, {1024, 1024, 64});
  assign(device.maxGridSize, {INT_MAX, 65535, 65535});
  device.sharedMemPerBlock = kDefaultSharedBytes;
  device.sharedMemPerBlockOptin = std::min<size_t>(163 << 10, device.sharedMemPerMultiprocessor);
  device.reservedSharedMemPerBlock = 1 << 10;
  device.totalConstMem = 64 << 10;
  device.regsPerBlock = device.regsPerMultiprocessor = 64 << 10;
  device.memPitch = INT_MAX;
  // Programs size buffers and cache hints by these. The hints are accepted and change nothing.
  device.l2CacheSize = 4 << 20;
  device.persistingL2CacheMaxSize = 3 << 20;
  device.accessPolicyMaxWindowSize = 128 << 20;
}

void describeTextures(cudaDeviceProp &device) {
  device.textureAlignment = device.surfaceAlignment = 256;
  device.texturePitchAlignment = 32;
  device.maxTexture1D = 131072;
  device.maxTexture1DLinear = 1 << 28;
  assign(device.maxTexture2D, {131072, 65536});
  assign(device.maxTexture2DLinear, {131072, 65000, 2097120});
  assign(device.maxTexture2DGather, {32768, 32768});
  assign(device.maxTexture3D, {16384, 16384, 16384});
  assign(device.maxTexture3DAlt, {8192, 8192, 32768});
  device.maxTextureCubemap = device.maxSurfaceCubemap = device.maxSurface1D = 32768;
  assign(device.maxTexture1DLayered, {32768, 2048});
  assign(device.maxTexture2DLayered, {32768, 32768, 2048});
  assign(device.maxTextureCubemapLayered, {32768, 2046});
  assign(device.maxSurface2D, device.maxTexture2D);
  assign(device.maxSurface3D, device.maxTexture3D);
  assign(device.maxSurface1DLayered, device.maxTexture1DLayered);
  assign(device.maxSurface2DLayered, device.maxTexture2DLayered);
  assign(device.maxSurfaceCubemapLayered, device.maxTextureCubemapLayered);
}

void describeFeatures(cudaDeviceProp &device) {
  for (int *feature : {&device.deviceOverlap, &device.concurrentKernels, &device.canMapHostMemory,
                       &device.unifiedAddressing, &device.streamPrioritiesSupported,
                       &device.globalL1CacheSupported, &device.localL1CacheSupported,
                       &device.managedMemory, &device.concurrentManagedAccess,
                       &device.hostNativeAtomicSupported, &device.canUseHostPointerForRegisteredMem,
                       &device.cooperativeLaunch, &device.hostRegisterSupported,
                       &device.hostRegisterReadOnlySupported, &device.memoryPoolsSupported})
    *feature = 1;
  // Copies in both directions go on at once, and beside kernels.
  device.asyncEngineCount = 2;
  device.singleToDoublePrecisionPerfRatio = 2;
}

int attributeOf(const cudaDeviceProp &device, int attribute) {
  const std::pair<int, size_t> attributes[] = {
#define VX_ATTRIBUTE(number, name, driverName, field) {number, device.field},
#include <vxcc/device_attributes.def>
  };
  return static_cast<int>(lookUp(attributes, attribute));
}

} // namespace

cudaDeviceProp vx::cuda::describeDevice(vx_device_h handle) {
  const auto query = [handle](uint32_t capability) {
    uint64_t value = 0;
    check(vx_device_query(handle, capability, &value));
    return value;
  };
  cudaDeviceProp device{};
  // The same on every backend, so that a program prints the same on all.
  std::snprintf(device.name, sizeof device.name, "Vortex");
  std::memcpy(device.uuid.bytes, "Vortex GPU 0000", sizeof device.uuid.bytes);
  device.totalGlobalMem = query(VX_CAPS_GLOBAL_MEM_SIZE);
  device.warpSize = query(VX_CAPS_NUM_THREADS);
  device.multiProcessorCount = query(VX_CAPS_NUM_CORES);
  device.maxBlocksPerMultiProcessor = query(VX_CAPS_NUM_WARPS);
  device.maxThreadsPerMultiProcessor = device.maxBlocksPerMultiProcessor * device.warpSize;
  device.sharedMemPerMultiprocessor = query(VX_CAPS_LOCAL_MEM_SIZE);
  device.clockRate = query(VX_CAPS_CLOCK_RATE) * kKhzPerMhz;
  // Programs take the bandwidth to be two transfers of the bus's width in each memory clock.
  device.memoryBusWidth = query(VX_CAPS_CACHE_LINE_SIZE) * CHAR_BIT;
  device.memoryClockRate =
      query(VX_CAPS_PEAK_MEM_BW) * kKhzPerMhz / query(VX_CAPS_CACHE_LINE_SIZE) / 2;
  describeLimits(device);
  describeTextures(device);
  describeFeatures(device);
  return device;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
  return api(
      [&](Call &call) {
        requireDevice(device);
        required(prop) = call.context.properties;
      },
      AfterFault::Proceed);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device) {
  return api(
      [&](Call &call) {
        requireDevice(device);
        required(value) = attributeOf(call.context.properties, numberOf(attr));
      },
      AfterFault::Proceed);
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
  return api([&](Call &call) {
    requireDevice(device);
    require(pciBusId && len > 0);
    const cudaDeviceProp &own = call.context.properties;
    std::snprintf(pciBusId, len, "%04X:%02X:%02X.0", own.pciDomainID, own.pciBusID,
                  own.pciDeviceID);
  });
}
