// The vx_buffer_ functions.

#include "runtime/vortex/Device.h"
#include "support/Messages.h"

#include <cinttypes>

using namespace vx;

namespace {

/// `makeBlock` takes the device's GlobalMemory.
template <class MakeBlock>
vx_result_t createBuffer(vx_device_h device, uint64_t size, isa::MemoryUse use, vx_buffer_h *out,
                         MakeBlock makeBlock) {
  return guarded([&] {
    require(device && size > 0 && out);
    GlobalMemory &memory = objectOf<Device>(device).memory;
    Ref<Buffer> buffer = makeRef<Buffer>(memory, makeBlock(memory), use);
    logLine("create buffer: address=0x%" PRIx64 " size=%" PRIu64, buffer->address(), size);
    *out = buffer.detach();
  });
}

} // namespace

vx_result_t vx_buffer_create(vx_device_h device, uint64_t size, uint32_t flags, vx_buffer_h *out) {
  const bool isOnHost = (flags & VX_MEM_HOST) != 0;
  const auto use = isOnHost ? isa::MemoryUse::Host : isa::MemoryUse::Device;
  return createBuffer(device, size, use, out, [&](GlobalMemory &memory) {
    return isOnHost ? memory.allocateOnHost(size) : memory.allocate(size);
  });
}

vx_result_t vx_buffer_reserve(vx_device_h device, uint64_t address, uint64_t size,
                              uint32_t /*flags*/, vx_buffer_h *out) {
  return createBuffer(device, size, isa::MemoryUse::Reserved, out,
                      [&](GlobalMemory &memory) { return memory.reserve(address, size); });
}

vx_result_t vx_buffer_import(vx_device_h device, void *host_ptr, uint64_t size, uint32_t flags,
                             vx_buffer_h *out) {
  return createBuffer(device, size, isa::MemoryUse::Imported, out, [&](GlobalMemory &memory) {
    return memory.import(host_ptr, size, flags & VX_MEM_WRITE);
  });
}

vx_result_t vx_buffer_open_file(vx_device_h device, int file, uint64_t offset, uint64_t size,
                                vx_buffer_h *out) {
  return createBuffer(device, size, isa::MemoryUse::Reserved, out,
                      [&](GlobalMemory &memory) { return memory.openFile(file, offset, size); });
}

vx_result_t vx_buffer_export(vx_buffer_h buffer, int *file, uint64_t *offset) {
  return guarded([&] {
    require(file && offset);
    std::tie(*file, *offset) = objectOf<Buffer>(buffer).shareWithProcesses();
  });
}

vx_result_t vx_buffer_retain(vx_buffer_h buffer) {
  return guarded([&] { objectOf<Buffer>(buffer).retain(); });
}

vx_result_t vx_buffer_release(vx_buffer_h buffer) {
  return guarded([&] { objectOf<Buffer>(buffer).release(); });
}

vx_result_t vx_buffer_address(vx_buffer_h buffer, uint64_t *address) {
  return guarded([&] { required(address) = objectOf<Buffer>(buffer).address(); });
}

vx_result_t vx_buffer_get_size(vx_buffer_h buffer, uint64_t *size) {
  return guarded([&] { required(size) = objectOf<Buffer>(buffer).size(); });
}

vx_result_t vx_buffer_is_checked(vx_buffer_h buffer, int *is_checked) {
  return guarded([&] {
    isa::Tool *tool = objectOf<Buffer>(buffer).tool();
    required(is_checked) = tool && tool->wantsGuards();
  });
}

vx_result_t vx_buffer_access(vx_buffer_h buffer, uint64_t offset, uint64_t size,
                             uint32_t /*flags*/) {
  return guarded([&] { objectOf<Buffer>(buffer).bytes(offset, size); });
}

vx_result_t vx_buffer_map(vx_buffer_h buffer, uint64_t offset, uint64_t size, uint32_t /*flags*/,
                          void **host_ptr) {
  return guarded([&] {
    auto &mapped = objectOf<Buffer>(buffer);
    require(host_ptr != nullptr);
    *host_ptr = mapped.map(offset, size);
  });
}

vx_result_t vx_buffer_unmap(vx_buffer_h buffer, void *host_ptr) {
  return guarded([&] { objectOf<Buffer>(buffer).unmap(host_ptr); });
}
