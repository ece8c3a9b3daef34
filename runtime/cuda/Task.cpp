// Turns operations into libvortex's commands.

#include "runtime/cuda/Task.h"

#include "runtime/cuda/Context.h"
#include "runtime/cuda/SharedEvent.h"

#include <cstring>

namespace vx::cuda {
namespace {

/// Calls a vx_enqueue_ function with no wait list and no event.
template <class Enqueue, class... Arguments> void inOrder(Enqueue enqueue, Arguments... arguments) {
  check(enqueue(arguments..., 0, nullptr, nullptr));
}

vx_rect_info_t rectangle(const cudaExtent &bytes, const Location &buffer, const Location &other) {
  return {.struct_size = sizeof(vx_rect_info_t),
          .next = nullptr,
          .buffer_origin = {buffer.offset, 0, 0},
          .host_origin = {other.offset, 0, 0},
          .region = {bytes.width, bytes.height, bytes.depth},
          .buffer_row_pitch = buffer.rowPitch,
          .buffer_slice_pitch = buffer.slicePitch,
          .host_row_pitch = other.rowPitch,
          .host_slice_pitch = other.slicePitch};
}

void copyWithinHost(const Copy &copy) {
  const auto row = [](const Location &side, size_t y, size_t z) {
    return static_cast<char *>(side.pointer) + y * side.rowPitch + z * side.slicePitch;
  };
  for (size_t z = 0; z < copy.bytes.depth; ++z)
    for (size_t y = 0; y < copy.bytes.height; ++y)
      std::memmove(row(copy.to, y, z), row(copy.from, y, z), copy.bytes.width);
}

struct Enqueuer {
  Context &context;
  vx_queue_h queue;

  void operator()(const Nothing &) const {}
  /// Branches sees to these two.
  void operator()(const ChildGraph &) const {}
  void operator()(const Conditional &) const {}

  void operator()(const KernelLaunch &launch) const {
    const vx_launch_info_t info{.struct_size = sizeof info,
                                .next = nullptr,
                                .kernel = launch.function->kernel.get(),
                                .args_host = launch.arguments.data(),
                                .args_size = launch.arguments.size(),
                                .ndim = 3,
                                .grid_dim = {launch.grid.x, launch.grid.y, launch.grid.z},
                                .block_dim = {launch.block.x, launch.block.y, launch.block.z},
                                .lmem_size = static_cast<uint32_t>(launch.sharedBytes),
                                .cluster_dim = {}};
    inOrder(launch.isCooperative ? vx_enqueue_cooperative_launch : vx_enqueue_launch, queue, &info);
  }

  void operator()(const Copy &copy) const {
    const auto &[to, from, bytes, staging] = copy;
    if (isEmpty(bytes))
      return;
    const vx_rect_info_t rect = to.buffer ? rectangle(bytes, to, from) : rectangle(bytes, from, to);
    if (to.buffer && from.buffer)
      inOrder(vx_enqueue_copy_rect, queue, to.buffer.get(), from.buffer.get(), &rect);
    else if (to.buffer)
      inOrder(vx_enqueue_write_rect, queue, to.buffer.get(), from.pointer, &rect);
    else if (from.buffer)
      inOrder(vx_enqueue_read_rect, queue, to.pointer, from.buffer.get(), &rect);
    else
      callOnHost(queue, [copy](vx_result_t status) {
        if (status == VX_SUCCESS)
          copyWithinHost(copy);
      });
    if (staging)
      holdUntilReached(queue, staging);
  }

  void operator()(const Fill &fill) const {
    if (isEmpty(fill.bytes))
      return;
    const vx_rect_info_t rect = rectangle(fill.bytes, fill.to, {});
    inOrder(vx_enqueue_fill_rect, queue, fill.to.buffer.get(), &rect, &fill.value, fill.valueBytes);
  }

  void operator()(const WordOperations &operations) const {
    for (const auto &[word, bytes, value, awaited] : operations.steps) {
      if (awaited)
        inOrder(vx_enqueue_wait_word, queue, word.buffer.get(), word.offset, bytes, *awaited,
                value);
      else
        inOrder(vx_enqueue_write_word, queue, word.buffer.get(), word.offset, bytes, value);
    }
  }

  void operator()(const HostCall &call) const {
    callOnHost(queue, [device = context.device, call](vx_result_t status) {
      vx_device_flush_output(device);
      call.function(status == VX_SUCCESS ? cudaSuccess : faultOf(device));
    });
  }

  void operator()(const EventRecord &record) const {
    if (record.event->shared)
      record.event->shared->publish(queue);
    record.event->marker = markEnd(queue);
    record.event->capture = nullptr;
  }

  void operator()(const EventWait &wait) const {
    catchUpWithOthers(*wait.event);
    enqueueWait(queue, wait.event->marker);
  }

  void operator()(const MemoryBirth &birth) const {
    required(context.allocations.find(birth.pointer)).isLive = true;
  }

  void operator()(const MemoryDeath &death) const {
    const Allocation allocation = required(context.allocations.find(death.pointer));
    const auto free = std::make_shared<Free>(Free{allocation.buffer, queue});
    holdUntilReached(queue, free);
    context.allocations.remove(death.pointer);
    if (death.hold || allocation.isShared)
      return;
    free->reached = markEnd(queue);
    context.queuedFrees.add(free, allocation.size);
    if (allocation.pool)
      context.allocations.keep(allocation.pool, free);
  }
};

} // namespace

void enqueue(Context &context, vx_queue_h queue, const Task &task) {
  std::visit(Enqueuer{context, queue}, task);
}

HostCall makeHostCall(const cudaHostNodeParams &params) {
  require(params.fn != nullptr);
  return {[params](cudaError_t status) {
            if (status == cudaSuccess)
              params.fn(params.userData);
          },
          params};
}

MemoryDeath makeMemoryDeath(Context &context, void *pointer, bool isInGraph) {
  Allocation &allocation =
      context.allocations.startingAt(pointer, MemoryKind::Device, MemoryKind::Device);
  require(isInGraph ? allocation.pool == context.graphPool : allocation.isLive);
  return {pointer,
          isInGraph ? context.allocations.holdForGraph(allocation) : allocation.graphs.lock(),
          allocation.size};
}

void callOnHost(vx_queue_h queue, std::function<void(vx_result_t)> function) {
  using Callback = std::function<void(vx_result_t)>;
  auto callback = std::make_unique<Callback>(std::move(function));
  const vx_host_function_t callAndDelete = [](void *data, vx_result_t status) {
    (*std::unique_ptr<Callback>(static_cast<Callback *>(data)))(status);
  };
  inOrder(vx_enqueue_host_call, queue, callAndDelete, callback.get());
  std::ignore = callback.release();
}

EventRef markEnd(vx_queue_h queue) {
  return acquire<EventRef>(vx_event_release, vx_enqueue_barrier, queue, 0, nullptr);
}

void enqueueWait(vx_queue_h queue, const EventRef &event) {
  if (vx_event_h handle = event.get())
    check(vx_enqueue_barrier(queue, 1, &handle, nullptr));
}

bool isIdle(vx_queue_h queue) {
  uint64_t isReached = 0;
  check(vx_event_get_value(markEnd(queue).get(), &isReached));
  return isReached != 0;
}

void holdUntilReached(vx_queue_h queue, std::shared_ptr<void> object) {
  callOnHost(queue, [object = std::move(object)](vx_result_t) {});
}

} // namespace vx::cuda
