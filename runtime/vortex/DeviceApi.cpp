// The vx_device_ functions.

#include "isa/instructions/Csr.h"
#include "runtime/vortex/Device.h"
#include "runtime/vortex/VisibleDevices.h"

#include <cinttypes>
#include <cstdlib>

using namespace vx;

namespace {

constexpr uint32_t kAllCores = 0xFFFFFFFF;
constexpr auto kCycleCounter = static_cast<uint32_t>(isa::Csr::Mcycle);
constexpr auto kInstructionCounter = static_cast<uint32_t>(isa::Csr::Minstret);

constexpr const char *kResultNames[] = {"VX_SUCCESS",
                                        "VX_ERR_INVALID_HANDLE",
                                        "VX_ERR_INVALID_INFO",
                                        "VX_ERR_INVALID_VALUE",
                                        "VX_ERR_OUT_OF_HOST_MEMORY",
                                        "VX_ERR_OUT_OF_DEVICE_MEMORY",
                                        "VX_ERR_DEVICE_LOST",
                                        "VX_ERR_TIMEOUT",
                                        "VX_ERR_EVENT_FAILED",
                                        "VX_ERR_NOT_SUPPORTED",
                                        "VX_ERR_INTERNAL"};

/// The bit of a one-letter RISC-V extension.
constexpr uint64_t extension(char letter) { return uint64_t{1} << (letter - 'A'); }
constexpr uint64_t kIs64Bit = uint64_t{2} << 30;
constexpr uint64_t kIsaFlags = kIs64Bit | extension('I') | extension('M') | extension('A') |
                               extension('F') | extension('D') | extension('U') | extension('X') |
                               VX_ISA_EXT_ICACHE | VX_ISA_EXT_DCACHE | VX_ISA_EXT_LMEM |
                               VX_ISA_EXT_ZICOND;

uint64_t capability(const Device &device, uint32_t id) {
  const isa::DeviceShape &shape = device.shape;
  const std::pair<uint32_t, uint64_t> capabilities[] = {
      {VX_CAPS_VERSION, 0},
      {VX_CAPS_NUM_THREADS, isa::kWarpLanes},
      {VX_CAPS_NUM_WARPS, shape.warpsPerCore},
      {VX_CAPS_NUM_CORES, shape.cores},
      {VX_CAPS_CACHE_LINE_SIZE, shape.cacheLineBytes},
      {VX_CAPS_GLOBAL_MEM_SIZE, device.memory.capacity()},
      {VX_CAPS_LOCAL_MEM_SIZE, shape.sharedBytesPerCore},
      {VX_CAPS_ISA_FLAGS, kIsaFlags},
      {VX_CAPS_NUM_MEM_BANKS, 1},
      {VX_CAPS_MEM_BANK_SIZE, uint64_t{1} << isa::kAddressBits},
      {VX_CAPS_NUM_CLUSTERS, 1},
      {VX_CAPS_SOCKET_SIZE, shape.cores},
      {VX_CAPS_ISSUE_WIDTH, 1},
      {VX_CAPS_CLOCK_RATE, shape.clockMhz},
      {VX_CAPS_PEAK_MEM_BW, uint64_t{shape.cacheLineBytes} * shape.clockMhz},
      {VX_CAPS_VM_SUPPORT, 0},
      {VX_CAPS_VM_PINNED_SIZE, 0},
      {VX_CAPS_VM_PINNED_FREE, 0}};
  for (const auto &[candidate, value] : capabilities)
    if (candidate == id)
      return value;
  throw Failure{VX_ERR_INVALID_VALUE};
}

std::optional<uint64_t> readCounter(isa::Backend &backend, uint32_t counterClass, uint32_t csr,
                                    uint32_t core) {
  if (core != kAllCores)
    return backend.readCounter(counterClass, csr, core);
  uint64_t sum = 0;
  for (core = 0; core < backend.shape().cores; ++core) {
    const std::optional<uint64_t> value = backend.readCounter(counterClass, csr, core);
    if (!value)
      return std::nullopt;
    sum += *value;
  }
  return sum;
}

void printCounters(isa::Backend &backend, FILE *stream) {
  const char *setting = std::getenv("VORTEX_PROFILING");
  const uint32_t counterClass = setting ? std::strtoul(setting, nullptr, 0) : 0;
  for (uint32_t csr = kInstructionCounter + 1; csr <= isa::kLastCounterCsr; ++csr) {
    const char *name = backend.counterName(counterClass, csr);
    if (const auto value = name ? readCounter(backend, counterClass, csr, kAllCores) : std::nullopt)
      std::fprintf(stream, "PERF: %s=%" PRIu64 "\n", name, *value);
  }

  // The cores run side by side, so the device took as long as its slowest.
  uint64_t cycles = 0;
  for (uint32_t core = 0; core < backend.shape().cores; ++core)
    cycles = std::max(cycles, backend.readCounter(0, kCycleCounter, core).value_or(0));
  const uint64_t instructions = readCounter(backend, 0, kInstructionCounter, kAllCores).value_or(0);
  std::fprintf(stream, "PERF: instrs=%" PRIu64 ", cycles=%" PRIu64 ", IPC=%f\n", instructions,
               cycles, cycles ? static_cast<double>(instructions) / cycles : 0.0);
}

Device &deviceOf(vx_device_h device) { return objectOf<Device>(device); }

} // namespace

const char *vx_result_string(vx_result_t result) {
  const auto index = static_cast<size_t>(result);
  return index < std::size(kResultNames) ? kResultNames[index] : "VX_ERR_UNKNOWN";
}

vx_result_t vx_device_count(uint32_t *count) {
  return guarded([&] { required(count) = visibleDevices().size(); });
}

vx_result_t vx_device_open(uint32_t index, vx_device_h *out) {
  return guarded([&] {
    require(out != nullptr);
    *out = &Device::open(index);
  });
}

// The device lasts as long as the process, so these two have only the handle to check.
vx_result_t vx_device_retain(vx_device_h device) {
  return guarded([&] { objectOf<Device>(device); });
}

vx_result_t vx_device_release(vx_device_h device) { return vx_device_retain(device); }

vx_result_t vx_device_query(vx_device_h device, uint32_t caps_id, uint64_t *value) {
  return guarded([&] { required(value) = capability(deviceOf(device), caps_id); });
}

vx_result_t vx_device_memory_info(vx_device_h device, uint64_t *free_bytes, uint64_t *used_bytes) {
  return guarded([&] {
    const GlobalMemory &memory = deviceOf(device).memory;
    const uint64_t used = memory.usedBytes();
    if (free_bytes)
      *free_bytes = memory.capacity() - std::min(used, memory.capacity());
    if (used_bytes)
      *used_bytes = used;
  });
}

vx_result_t vx_device_mpm_query(vx_device_h device, uint32_t mpm_class, uint32_t addr,
                                uint32_t core_id, uint64_t *value) {
  return guarded([&] {
    Device &known = deviceOf(device);
    require(value && addr >= isa::kFirstCounterCsr && addr <= isa::kLastCounterCsr);
    require(core_id == kAllCores || core_id < known.shape.cores);
    std::optional<uint64_t> counter;
    known.executor.withDevice(
        known, [&] { counter = readCounter(known.launcher.backend(), mpm_class, addr, core_id); });
    if (!counter)
      return VX_ERR_NOT_SUPPORTED;
    *value = *counter;
    return VX_SUCCESS;
  });
}

vx_result_t vx_device_dump_perf(vx_device_h device, FILE *stream) {
  return guarded([&] {
    Device &known = deviceOf(device);
    known.executor.withDevice(
        known, [&] { printCounters(known.launcher.backend(), stream ? stream : stdout); });
  });
}

vx_result_t vx_device_max_occupancy_grid(vx_device_h device, uint32_t ndim,
                                         const uint32_t *global_dim, uint32_t *grid_out,
                                         uint32_t *block_out) {
  return guarded([&] {
    require(device && ndim >= 1 && ndim <= 3 && global_dim && grid_out && block_out);
    const uint32_t warps = deviceOf(device).shape.warpsPerCore;
    const uint32_t block[] = {ndim == 1 ? isa::kWarpLanes * warps : isa::kWarpLanes, warps, 1};
    for (uint32_t axis = 0; axis < ndim; ++axis) {
      block_out[axis] = block[axis];
      grid_out[axis] = divideUp(global_dim[axis], block[axis]);
    }
  });
}

vx_result_t vx_device_get_backend(vx_device_h device, const char **name) {
  return guarded([&] { required(name) = deviceOf(device).backendName; });
}

vx_result_t vx_device_get_number(vx_device_h device, uint32_t *number) {
  return guarded([&] { required(number) = visibleDevices()[deviceOf(device).index]; });
}

vx_result_t vx_device_set_peer_access(vx_device_h device, vx_device_h peer, int is_enabled) {
  return guarded([&] {
    GlobalMemory &memory = deviceOf(device).memory;
    require(peer != device);
    memory.setPeerAccess(deviceOf(peer).memory, is_enabled != 0);
  });
}

vx_result_t vx_device_has_printed(vx_device_h device, int *has_printed) {
  return guarded([&] { required(has_printed) = deviceOf(device).console.hasPrinted; });
}

vx_result_t vx_device_set_limit(vx_device_h device, vx_limit_e limit, uint64_t value) {
  return guarded([&] { deviceOf(device).limits.set(limit, value); });
}

vx_result_t vx_device_set_attributes(vx_device_h device, const int32_t *values, uint32_t count) {
  return guarded([&] { deviceOf(device).launchLists.setAttributes({&required(values), count}); });
}

vx_result_t vx_device_get_limit(vx_device_h device, vx_limit_e limit, uint64_t *value) {
  return guarded([&] { required(value) = deviceOf(device).limits.get(limit); });
}

vx_result_t vx_device_get_fault(vx_device_h device, vx_fault_e *fault) {
  return guarded([&] { required(fault) = deviceOf(device).faults.kind(); });
}

vx_result_t vx_device_get_fault_text(vx_device_h device, char *text, size_t capacity) {
  return guarded([&] {
    require(text || capacity == 0);
    std::snprintf(text, capacity, "%s", deviceOf(device).faults.text().c_str());
  });
}

vx_result_t vx_device_take_fault(vx_device_h device, char *text, size_t capacity) {
  return guarded([&] {
    require(text || capacity == 0);
    std::snprintf(text, capacity, "%s", deviceOf(device).faults.take().c_str());
  });
}

vx_result_t vx_device_reset(vx_device_h device) {
  return guarded([&] { deviceOf(device).reset(); });
}

// Without guarded(), which is not safe in a signal handler.
vx_result_t vx_device_interrupt(vx_device_h device) {
  if (!device)
    return VX_ERR_INVALID_HANDLE;
  static_cast<Device *>(device)->launcher.interrupt();
  return VX_SUCCESS;
}

vx_result_t vx_device_flush_output(vx_device_h device) {
  return guarded([&] { deviceOf(device).console.flush(); });
}
