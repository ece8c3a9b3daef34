// vortex.h, in terms of vortex2.h and one hidden queue.

#include "runtime/vortex/Device.h"

#include <vortex.h>

#include <algorithm>

using namespace vx;

namespace {

constexpr uint64_t kNsPerMs = 1000000;

int toStatus(vx_result_t result) { return result == VX_SUCCESS ? 0 : -1; }

template <class Body> int legacyCall(Body body) { return toStatus(guarded(body)); }

vx_queue_h hiddenQueue(Device &device) {
  const std::lock_guard lock(device.legacy.mutex);
  if (!device.legacy.queue)
    check(vx_queue_create(&device, nullptr, &device.legacy.queue));
  return device.legacy.queue;
}

vx_queue_h hiddenQueue(vx_device_h device) { return hiddenQueue(objectOf<Device>(device)); }

/// Calls a vx_enqueue_ function and waits. A fault that nobody has asked about fails this call.
template <class Enqueue, class... Arguments> int runNow(Enqueue enqueue, Arguments... arguments) {
  return legacyCall([&] {
    vx_queue_h queue = hiddenQueue(Device::open(0));
    check(enqueue(queue, arguments..., 0, nullptr, nullptr));
    return vx_queue_finish(queue, VX_TIMEOUT_INFINITE);
  });
}

vx_command_t writeRegister(isa::Dcr dcr, uint64_t value) {
  return {VX_COMMAND_DCR_WRITE,
          {.dcr = {static_cast<uint32_t>(dcr), static_cast<uint32_t>(value)}}};
}

template <class Upload>
int uploadFile(Upload upload, vx_device_h device, const char *path, vx_buffer_h *buffer) {
  std::vector<uint8_t> content;
  if (legacyCall([&] { content = readFile(path); }) != 0)
    return -1;
  return upload(device, content.data(), content.size(), buffer);
}

} // namespace

int vx_dev_open(vx_device_h *device) { return toStatus(vx_device_open(0, device)); }

int vx_dev_close(vx_device_h device) { return vx_ready_wait(device, VX_TIMEOUT_INFINITE); }

int vx_dev_caps(vx_device_h device, uint32_t caps_id, uint64_t *value) {
  return toStatus(vx_device_query(device, caps_id, value));
}

int vx_mem_alloc(vx_device_h device, uint64_t size, int flags, vx_buffer_h *buffer) {
  return toStatus(vx_buffer_create(device, size, flags, buffer));
}

int vx_mem_reserve(vx_device_h device, uint64_t address, uint64_t size, int flags,
                   vx_buffer_h *buffer) {
  return toStatus(vx_buffer_reserve(device, address, size, flags, buffer));
}

int vx_mem_free(vx_buffer_h buffer) { return toStatus(vx_buffer_release(buffer)); }

int vx_mem_access(vx_buffer_h buffer, uint64_t offset, uint64_t size, int flags) {
  return toStatus(vx_buffer_access(buffer, offset, size, flags));
}

int vx_mem_address(vx_buffer_h buffer, uint64_t *address) {
  return toStatus(vx_buffer_address(buffer, address));
}

int vx_mem_info(vx_device_h device, uint64_t *free_bytes, uint64_t *used_bytes) {
  return toStatus(vx_device_memory_info(device, free_bytes, used_bytes));
}

int vx_copy_to_dev(vx_buffer_h buffer, const void *host_ptr, uint64_t dst_offset, uint64_t size) {
  return runNow(vx_enqueue_write, buffer, dst_offset, host_ptr, size);
}

int vx_copy_from_dev(void *host_ptr, vx_buffer_h buffer, uint64_t src_offset, uint64_t size) {
  return runNow(vx_enqueue_read, host_ptr, buffer, src_offset, size);
}

int vx_copy_dev_to_dev(vx_buffer_h dst, uint64_t dst_offset, vx_buffer_h src, uint64_t src_offset,
                       uint64_t size) {
  return runNow(vx_enqueue_copy, dst, dst_offset, src, src_offset, size);
}

int vx_start(vx_device_h device, vx_buffer_h kernel, vx_buffer_h arguments) {
  return legacyCall([&] {
    vx_queue_h queue = hiddenQueue(device);
    const uint64_t start = objectOf<Buffer>(kernel).address();
    const uint64_t argumentBlock = objectOf<Buffer>(arguments).address();
    check(vx_queue_finish(queue, VX_TIMEOUT_INFINITE));

    vx_launch_info_t launch{};
    launch.struct_size = sizeof launch;
    launch.ndim = 1;
    launch.grid_dim[0] = objectOf<Device>(device).shape.cores;
    launch.block_dim[0] = isa::kWarpLanes;
    const vx_command_t commands[] = {writeRegister(isa::Dcr::StartAddressLow, start),
                                     writeRegister(isa::Dcr::StartAddressHigh, start >> 32),
                                     writeRegister(isa::Dcr::ArgumentsLow, argumentBlock),
                                     writeRegister(isa::Dcr::ArgumentsHigh, argumentBlock >> 32),
                                     {VX_COMMAND_LAUNCH, {.launch = &launch}}};
    return vx_enqueue_commands(queue, commands, std::size(commands), 0, nullptr, nullptr);
  });
}

int vx_ready_wait(vx_device_h device, uint64_t timeout_ms) {
  const uint64_t timeoutNs =
      timeout_ms < VX_TIMEOUT_INFINITE / kNsPerMs ? timeout_ms * kNsPerMs : VX_TIMEOUT_INFINITE;
  return legacyCall([&] { return vx_queue_finish(hiddenQueue(device), timeoutNs); });
}

int vx_dcr_write(vx_device_h device, uint32_t addr, uint32_t value) {
  return device ? runNow(vx_enqueue_dcr_write, addr, value) : -1;
}

// Upstream's tag selects a performance counter, which vx_mpm_query reads directly.
int vx_dcr_read(vx_device_h device, uint32_t addr, uint32_t /*tag*/, uint32_t *value) {
  return legacyCall([&] {
    require(addr < isa::kDcrCount && addr != static_cast<uint32_t>(isa::Dcr::ReadCounter));
    required(value) = objectOf<Device>(device).registers.read(addr);
  });
}

int vx_mpm_query(vx_device_h device, uint32_t mpm_class, uint32_t addr, uint32_t core_id,
                 uint64_t *value) {
  return toStatus(vx_device_mpm_query(device, mpm_class, addr, core_id, value));
}

int vx_upload_kernel_bytes(vx_device_h device, const void *content, uint64_t size,
                           vx_buffer_h *buffer) {
  return legacyCall([&] {
    require(content && buffer);
    const LoadedImage image(objectOf<Device>(device).memory, objectOf<Device>(device).shape,
                            {static_cast<const uint8_t *>(content), size},
                            LoadedImage::Placement::AtLinkAddress);
    *buffer = Ref<Buffer>(image.buffer()).detach();
  });
}

int vx_upload_kernel_file(vx_device_h device, const char *filename, vx_buffer_h *buffer) {
  return uploadFile(vx_upload_kernel_bytes, device, filename, buffer);
}

int vx_upload_bytes(vx_device_h device, const void *content, uint64_t size, vx_buffer_h *buffer) {
  return legacyCall([&] {
    require(content != nullptr);
    check(vx_buffer_create(device, size, VX_MEM_READ, buffer));
    std::copy_n(static_cast<const uint8_t *>(content), size,
                objectOf<Buffer>(*buffer).expose(0, size));
  });
}

int vx_upload_file(vx_device_h device, const char *filename, vx_buffer_h *buffer) {
  return uploadFile(vx_upload_bytes, device, filename, buffer);
}

int vx_check_occupancy(vx_device_h device, uint32_t block_size, uint32_t max_localmem) {
  return legacyCall([&] {
    const isa::DeviceShape &shape = objectOf<Device>(device).shape;
    require(residentBlocks(shape, std::max(block_size, 1U), max_localmem) > 0);
  });
}

int vx_max_occupancy_grid(vx_device_h device, uint32_t ndim, const uint32_t *global_dim,
                          uint32_t *grid_dim, uint32_t *block_dim) {
  return toStatus(vx_device_max_occupancy_grid(device, ndim, global_dim, grid_dim, block_dim));
}

int vx_dump_perf(vx_device_h device, FILE *stream) {
  return toStatus(vx_device_dump_perf(device, stream));
}
