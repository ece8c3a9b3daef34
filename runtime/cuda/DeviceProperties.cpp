// What the device says about itself. It has the limits of compute capability 8.0, and the cores,
// clock and memory that libvortex reports.

#include "isa/image/LaunchList.h"
#include "runtime/cuda/Runtime.h"

#include <array>
#include <cstdio>
#include <string_view>

using namespace vx::cuda;

namespace {

constexpr int kKhzPerMhz = 1000;
constexpr cudaDeviceAttr kVirtualMemoryAttribute = cudaDevAttrReserved102;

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
  device.maxTexture1DMipmap = 32768;
  assign(device.maxTexture2DMipmap, {32768, 32768});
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

/// Its kernels run alone, on a copy of memory, and it may have little shared memory.
void limitToUpstream(cudaDeviceProp &device) {
  for (int *feature : {&device.deviceOverlap, &device.asyncEngineCount, &device.concurrentKernels,
                       &device.concurrentManagedAccess, &device.hostNativeAtomicSupported,
                       &device.canUseHostPointerForRegisteredMem})
    *feature = 0;
  // The second kibibyte is for the software forms of barriers.
  device.reservedSharedMemPerBlock = std::min<size_t>(2 << 10, device.sharedMemPerMultiprocessor);
  const size_t usable = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
  device.sharedMemPerBlock = std::min(device.sharedMemPerBlock, usable);
  device.sharedMemPerBlockOptin = std::min(device.sharedMemPerBlockOptin, usable);
}

void describeFeatures(cudaDeviceProp &device) {
  for (int *feature :
       {&device.deviceOverlap, &device.concurrentKernels, &device.canMapHostMemory,
        &device.unifiedAddressing, &device.streamPrioritiesSupported,
        &device.globalL1CacheSupported, &device.localL1CacheSupported, &device.managedMemory,
        &device.concurrentManagedAccess, &device.hostNativeAtomicSupported,
        &device.canUseHostPointerForRegisteredMem, &device.cooperativeLaunch,
        &device.hostRegisterSupported, &device.hostRegisterReadOnlySupported,
        &device.memoryPoolsSupported, &device.ipcEventSupported})
    *feature = 1;
  // Copies in both directions go on at once, and beside kernels.
  device.asyncEngineCount = 2;
  device.memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor;
  device.deviceNumaId = device.hostNumaId = -1;
  device.singleToDoublePrecisionPerfRatio = 2;
}

auto attributesOf(const cudaDeviceProp &device) {
  return std::to_array<std::pair<int, int64_t>>({
#define VX_ATTRIBUTE(number, name, driverName, field) {number, static_cast<int64_t>(device.field)},
#define VX_FIXED_ATTRIBUTE(number, name, driverName, value) {number, value},
#include <vxcc/device_attributes.def>
  });
}

int attributeOf(const cudaDeviceProp &device, int attribute) {
  const auto attributes = attributesOf(device);
  const auto found = std::ranges::find(attributes, attribute, &std::pair<int, int64_t>::first);
  require(found != attributes.end());
  return static_cast<int>(found->second);
}

/// The domain, the bus and the device.
using PciAddress = std::array<int64_t, 3>;

/// The domain may be left out, and a function after the device is ignored.
PciAddress parsePciAddress(const char *text) {
  unsigned parts[3] = {};
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths bound the values.
  const int count = std::sscanf(text, "%8x:%8x:%8x", &parts[0], &parts[1], &parts[2]);
  require(count >= 2);
  return count == 2 ? PciAddress{0, parts[0], parts[1]} : PciAddress{parts[0], parts[1], parts[2]};
}

} // namespace

void vx::cuda::shareAttributesWithKernels(const Context &context) {
  const auto attributes = attributesOf(context.properties);
  std::vector<int32_t> values(std::ranges::max(attributes).first + 1);
  for (const auto &[number, value] : attributes)
    values[number] = static_cast<int32_t>(value);
  values[isa::kCacheConfigAttribute] = context.hints.cacheConfig;
  check(vx_device_set_attributes(context.device, values.data(), values.size()));
}

bool vx::cuda::isUpstream(vx_device_h device) {
  const char *backend = nullptr;
  check(vx_device_get_backend(device, &backend));
  return std::string_view(backend) == "upstream";
}

cudaDeviceProp vx::cuda::describeDevice(vx_device_h handle) {
  const auto query = [handle](uint32_t capability) {
    uint64_t value = 0;
    check(vx_device_query(handle, capability, &value));
    return value;
  };
  cudaDeviceProp device{};
  // The same on every backend, so that a program prints the same on all.
  std::snprintf(device.name, sizeof device.name, "Vortex");
  uint32_t number = 0;
  check(vx_device_get_number(handle, &number));
  std::snprintf(device.uuid.bytes, sizeof device.uuid.bytes, "Vortex GPU %04hhu",
                static_cast<uint8_t>(number));
  device.pciBusID = static_cast<int>(number);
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
  if (isUpstream(handle))
    limitToUpstream(device);
  return device;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
  return bareApi([&](BareCall &call) { required(prop) = call.contexts.device(device).properties; });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device) {
  return bareApi([&](BareCall &call) {
    const DeviceEntry &known = call.contexts.device(device);
    const bool isWithheld = attr == kVirtualMemoryAttribute && isUpstream(known.handle);
    required(value) = isWithheld ? 0 : attributeOf(known.properties, numberOf(attr));
  });
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
  return bareApi([&](BareCall &call) {
    const cudaDeviceProp &own = call.contexts.device(device).properties;
    require(pciBusId && len > 0);
    std::snprintf(pciBusId, len, "%04X:%02X:%02X.0", own.pciDomainID, own.pciBusID,
                  own.pciDeviceID);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId) {
  return bareApi([&](BareCall &call) {
    require(device && pciBusId);
    const PciAddress wanted = parsePciAddress(pciBusId);
    for (int ordinal = 0; ordinal < deviceCount(); ++ordinal) {
      const cudaDeviceProp &own = call.contexts.device(ordinal).properties;
      if (wanted == PciAddress{own.pciDomainID, own.pciBusID, own.pciDeviceID}) {
        *device = ordinal;
        return;
      }
    }
    throw Error{cudaErrorInvalidDevice};
  });
}
