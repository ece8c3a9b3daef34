// The commands that reach the backend: launches, and access to the configuration registers.

#include "runtime/vortex/Enqueue.h"
#include "runtime/vortex/Module.h"

using namespace vx;

namespace {

/// Finding the caller takes longer than a launch, so only a kernel's first launches know theirs.
constexpr unsigned kTracedLaunches = 16;

LaunchShape readShape(const vx_launch_info_t &info) {
  require(info.ndim <= 3);
  LaunchShape shape{.sharedBytes = info.lmem_size};
  for (uint32_t axis = 0; axis < info.ndim; ++axis) {
    shape.grid[axis] = info.grid_dim[axis];
    shape.block[axis] = info.block_dim[axis];
    shape.cluster[axis] = std::max(info.cluster_dim[axis], 1U);
  }
  return shape;
}

LaunchRequest readLaunch(const Device &device, const vx_launch_info_t *launch, bool isCooperative) {
  const vx_launch_info_t &info = sizedInfo(launch);
  require(info.args_size == 0 || info.args_host);
  require(info.args_size <= isa::kGlobalMemoryBytes);

  LaunchRequest request;
  request.isCooperative = isCooperative;
  const auto *arguments = static_cast<const uint8_t *>(info.args_host);
  if (info.args_size != 0)
    request.arguments =
        std::make_shared<std::vector<uint8_t>>(arguments, arguments + info.args_size);
  if (info.kernel) {
    require(&info.kernel->module.device == &device);
    request.image = info.kernel->module.image;
    request.kernel = &info.kernel->metadata;
    if (!device.memory.tool && info.kernel->tracedLaunches < kTracedLaunches) {
      ++info.kernel->tracedLaunches;
      request.caller = std::make_shared<HostStack>(HostStack::capture(Effort::Least));
    }
  }
  if (info.ndim > 0) {
    const LaunchShape shape = readShape(info);
    checkFits(device.shape, shape, request.kernel, isCooperative);
    request.shape = shape;
  }
  return request;
}

DeviceCommand readCommand(const Device &device, const vx_command_t &command) {
  if (command.type == VX_COMMAND_LAUNCH)
    return readLaunch(device, command.data.launch, false);
  require(command.type == VX_COMMAND_DCR_WRITE && command.data.dcr.addr < isa::kDcrCount);
  return RegisterWrite{command.data.dcr.addr, command.data.dcr.value};
}

vx_result_t enqueueLaunch(vx_queue_h queue, const vx_launch_info_t *info, bool isCooperative,
                          const Ordering &ordering) {
  return enqueue(queue, ordering, [&](Device &device) {
    Command command{};
    command.deviceCommands.emplace_back(readLaunch(device, info, isCooperative));
    return command;
  });
}

} // namespace

vx_result_t vx_enqueue_launch(vx_queue_h queue, const vx_launch_info_t *info,
                              uint32_t n_wait_events, const vx_event_h *wait_events,
                              vx_event_h *out_event) {
  return enqueueLaunch(queue, info, false, {n_wait_events, wait_events, out_event});
}

vx_result_t vx_enqueue_cooperative_launch(vx_queue_h queue, const vx_launch_info_t *info,
                                          uint32_t n_wait_events, const vx_event_h *wait_events,
                                          vx_event_h *out_event) {
  return enqueueLaunch(queue, info, true, {n_wait_events, wait_events, out_event});
}

vx_result_t vx_enqueue_commands(vx_queue_h queue, const vx_command_t *commands, uint32_t count,
                                uint32_t n_wait_events, const vx_event_h *wait_events,
                                vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    require(commands && count > 0);
    std::vector<DeviceCommand> batch;
    for (const vx_command_t &command : std::span(commands, count))
      batch.push_back(readCommand(device, command));
    return Command{.deviceCommands = std::move(batch)};
  });
}

vx_result_t vx_enqueue_dcr_write(vx_queue_h queue, uint32_t addr, uint32_t value,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event) {
  const vx_command_t command{VX_COMMAND_DCR_WRITE, {.dcr = {addr, value}}};
  return vx_enqueue_commands(queue, &command, 1, n_wait_events, wait_events, out_event);
}

vx_result_t vx_enqueue_dcr_read(vx_queue_h queue, uint32_t addr, uint32_t *host_dst,
                                uint32_t n_wait_events, const vx_event_h *wait_events,
                                vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    require(addr < isa::kDcrCount && host_dst);
    return Command{.work = [&device, addr, host_dst] { *host_dst = device.registers.read(addr); }};
  });
}
