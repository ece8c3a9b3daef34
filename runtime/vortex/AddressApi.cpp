// The vx_address_ functions, and the buffers that are made for them.

#include "runtime/vortex/Device.h"
#include "runtime/vortex/VirtualMemory.h"

using namespace vx;

namespace {

GlobalMemory &memoryOf(vx_device_h device) { return objectOf<Device>(device).memory; }

} // namespace

vx_result_t vx_buffer_create_mappable(vx_device_h device, uint64_t size, int file,
                                      vx_buffer_h *out) {
  return guarded([&] {
    require(size > 0 && out);
    GlobalMemory &memory = memoryOf(device);
    const Block block =
        memory.allocateApart({.size = size, .kind = HostMapping::Kind::Mirrorable, .file = file});
    // Another process may write a file unseen.
    const auto use = file < 0 ? isa::MemoryUse::Device : isa::MemoryUse::Reserved;
    *out = makeRef<Buffer>(memory, block, use).detach();
  });
}

vx_result_t vx_buffer_create_view(vx_device_h device, uint64_t address, uint64_t size,
                                  uint32_t flags, vx_buffer_h *out) {
  return guarded([&] {
    require(out && flags != 0);
    GlobalMemory &memory = memoryOf(device);
    uint8_t *host = VirtualMemory::ofProcess().bytes(memory, address, size, flags);
    *out = makeRef<Buffer>(memory, Block{address, size, host}, std::nullopt).detach();
  });
}

vx_result_t vx_address_reserve(uint64_t size, uint64_t alignment, uint64_t preferred,
                               uint64_t *address) {
  return guarded([&] {
    require(address != nullptr);
    *address = VirtualMemory::ofProcess().reserve(size, alignment, preferred);
  });
}

vx_result_t vx_address_free(uint64_t address, uint64_t size) {
  return guarded([&] { VirtualMemory::ofProcess().free(address, size); });
}

vx_result_t vx_address_map(uint64_t address, vx_buffer_h buffer) {
  return guarded([&] { VirtualMemory::ofProcess().map(address, objectOf<Buffer>(buffer)); });
}

vx_result_t vx_address_unmap(uint64_t address, uint64_t size) {
  return guarded([&] { VirtualMemory::ofProcess().unmap(address, size); });
}

vx_result_t vx_address_set_access(vx_device_h device, uint64_t address, uint64_t size,
                                  uint32_t flags) {
  return guarded(
      [&] { VirtualMemory::ofProcess().setAccess(memoryOf(device), address, size, flags); });
}

vx_result_t vx_address_get_info(vx_device_h device, uint64_t address, vx_address_info_t *info) {
  return guarded([&] {
    sizedInfo(info) = VirtualMemory::ofProcess().describe(memoryOf(device), address);
    info->is_in_pool = memoryOf(device).isInAnyDevicePool(address);
  });
}
