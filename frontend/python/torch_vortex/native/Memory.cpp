// The allocators of device memory and of pinned host memory.
//
// Neither caches. Vortex's allocation is cheap, and a storage that is exactly one allocation lets
// vxcheck see every overrun and every use after free.

#include "GraphMemory.h"
#include "Runtime.h"

#include <c10/core/CachingDeviceAllocator.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace vx::pytorch {
namespace {

using c10::CachingAllocator::format_size;
using c10::CachingAllocator::Stat;
using c10::CachingDeviceAllocator::DeviceStats;

/// A deleter cannot throw. What makes one fail, a fault or a fork, also fails the next real call.
void ignore(cudaError_t error) {
  if (error != cudaSuccess)
    cudaGetLastError();
}

struct Block {
  size_t size;
  /// The stream that allocated it, then those given to Tensor.record_stream.
  std::vector<c10::Stream> streams;
  /// Owns it, if it was allocated under capture.
  std::shared_ptr<GraphMemory> graph;

  c10::Device device() const { return streams.front().device(); }
};

/// What a device's tensors have taken.
struct Usage {
  Stat count;
  Stat bytes;
  int64_t failures = 0;
};

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  ignore(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

/// Frees the block once all its streams have finished what they now hold, and delays none of them.
void freeInOrder(void *pointer, const Block &block) {
  const OnDevice onDevice(block.device().index());
  if (block.streams.size() == 1) {
    ignore(cudaFreeAsync(pointer, handleOf(block.streams.front())));
    return;
  }
  cudaStream_t follower = nullptr;
  ignore(cudaStreamCreateWithFlags(&follower, cudaStreamNonBlocking));
  for (const c10::Stream &stream : block.streams) {
    const OnDevice onStreamsDevice(stream.device_index());
    cudaEvent_t end = nullptr;
    ignore(cudaEventCreateWithFlags(&end, cudaEventDisableTiming));
    ignore(cudaEventRecord(end, handleOf(stream)));
    ignore(cudaStreamWaitEvent(follower, end, 0));
    ignore(cudaEventDestroy(end));
  }
  ignore(cudaFreeAsync(pointer, follower));
  ignore(cudaStreamDestroy(follower));
}

class DeviceAllocator final : public c10::DeviceAllocator {
public:
  /// Never destroyed, since tensors may outlive every static object.
  static DeviceAllocator &instance() {
    static auto *const allocator = new DeviceAllocator;
    return *allocator;
  }

  c10::DataPtr allocate(size_t size) override {
    const c10::Stream stream = currentStream();
    const c10::Device device = stream.device();
    if (size == 0)
      return {nullptr, device};
    void *pointer = nullptr;
    std::shared_ptr<GraphMemory> graph;
    const cudaError_t error = obtain(&pointer, size, handleOf(stream), graph);
    if (error == cudaErrorMemoryAllocation)
      throwOutOfMemory(device.index(), size);
    check(error);

    const std::lock_guard lock(mutex);
    blocks.emplace(pointer, Block{size, {stream}, std::move(graph)});
    auto &[count, bytes, failures] = usages[device.index()];
    count.increase(1);
    bytes.increase(size);
    c10::reportMemoryUsageToProfiler(pointer, size, bytes.current, bytes.current, device);
    return {pointer, pointer, raw_deleter(), device};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void *pointer) { instance().release(pointer); };
  }

  void copy_data(void *to, const void *from, size_t size) const override {
    check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, handleOf(currentStream())));
  }

  void recordStream(const c10::DataPtr &memory, c10::Stream stream) override {
    const std::lock_guard lock(mutex);
    const auto found = blocks.find(memory.get());
    // Memory from elsewhere, as through DLPack, is for its owner to keep alive.
    if (found == blocks.end())
      return;
    std::vector<c10::Stream> &streams = found->second.streams;
    if (std::ranges::count(streams, stream) == 0)
      streams.push_back(stream);
  }

  bool initialized() override { return true; }

  /// All that can be given back is what queued frees still hold.
  void emptyCache(c10::MempoolId_t) override {
    waitInterruptibly("cudaDeviceSynchronize", nullptr);
  }

  DeviceStats getDeviceStats(c10::DeviceIndex index) override {
    const std::lock_guard lock(mutex);
    auto &[count, bytes, failures] = usages[resolve(index)];
    DeviceStats stats;
    for (auto *counts : {&stats.allocation, &stats.segment, &stats.active})
      counts->front() = count;
    for (auto *sizes : {&stats.allocated_bytes, &stats.reserved_bytes, &stats.active_bytes,
                        &stats.requested_bytes})
      sizes->front() = bytes;
    stats.num_device_alloc = count.allocated;
    stats.num_device_free = count.freed;
    stats.num_ooms = failures;
    return stats;
  }

  void resetAccumulatedStats(c10::DeviceIndex index) override {
    const std::lock_guard lock(mutex);
    auto &[count, bytes, failures] = usages[resolve(index)];
    count.reset_accumulated();
    bytes.reset_accumulated();
    failures = 0;
  }

  void resetPeakStats(c10::DeviceIndex index) override {
    const std::lock_guard lock(mutex);
    auto &[count, bytes, failures] = usages[resolve(index)];
    count.reset_peak();
    bytes.reset_peak();
  }

  std::pair<size_t, size_t> getMemoryInfo(c10::DeviceIndex index) override {
    const OnDevice onDevice(resolve(index));
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return {free, total};
  }

  void beginCapture() {
    const std::lock_guard lock(mutex);
    capture = std::make_shared<GraphMemory>();
  }

  std::shared_ptr<GraphMemory> endCapture() {
    std::unique_lock lock(mutex);
    std::shared_ptr<GraphMemory> memory = std::move(capture);
    const auto waiting = std::exchange(freedUnderCapture, {});
    lock.unlock();
    for (const auto &[pointer, block] : waiting)
      if (!block.graph)
        freeInOrder(pointer, block);
    return memory;
  }

private:
  cudaError_t obtain(void **pointer, size_t size, cudaStream_t stream,
                     std::shared_ptr<GraphMemory> &graph) {
    if (const std::lock_guard lock(mutex); capture && isCapturing(stream)) {
      graph = capture;
      return graph->allocate(pointer, size, stream);
    }
    const cudaError_t error = cudaMallocAsync(pointer, size, stream);
    if (error != cudaErrorMemoryAllocation)
      return error;
    // Frees that are still queued may close the gaps between the free ranges.
    cudaGetLastError();
    check(cudaDeviceSynchronize());
    return cudaMallocAsync(pointer, size, stream);
  }

  void release(void *pointer) {
    std::unique_lock lock(mutex);
    const auto entry = blocks.extract(pointer);
    if (!entry)
      return;
    const Block &block = entry.mapped();
    auto &[count, bytes, failures] = usages[block.device().index()];
    count.decrease(1);
    bytes.decrease(block.size);
    c10::reportMemoryUsageToProfiler(pointer, -static_cast<int64_t>(block.size), bytes.current,
                                     bytes.current, block.device());
    if (capture && block.graph == capture && block.streams.size() == 1)
      return capture->offer(pointer, block.size, handleOf(block.streams.front()));
    // A free would be captured, or would wait for the device.
    if (capture) {
      freedUnderCapture.emplace_back(pointer, block);
      return;
    }
    lock.unlock();
    if (!block.graph)
      freeInOrder(pointer, block);
  }

  [[noreturn]] void throwOutOfMemory(c10::DeviceIndex index, size_t size) {
    cudaGetLastError();
    const auto [free, total] = getMemoryInfo(index);
    const std::lock_guard lock(mutex);
    ++usages[index].failures;
    C10_THROW_ERROR(OutOfMemoryError,
                    c10::str("Vortex is out of memory. Tried to allocate ", format_size(size),
                             ", with ", format_size(free), " of ", format_size(total),
                             " free; tensors hold ", format_size(usages[index].bytes.current),
                             ". VORTEX_MEMORY_GIB gives the device more."));
  }

  std::mutex mutex;
  std::unordered_map<void *, Block> blocks;
  std::array<Usage, kMaxDevices> usages;
  std::shared_ptr<GraphMemory> capture;
  std::vector<std::pair<void *, Block>> freedUnderCapture;
};

/// cudaFreeHost waits for the device, so memory never goes from under a non-blocking copy.
class PinnedAllocator final : public c10::Allocator {
public:
  c10::DataPtr allocate(size_t size) override {
    void *pointer = nullptr;
    const cudaError_t error = cudaMallocHost(&pointer, size);
    if (error == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      C10_THROW_ERROR(OutOfMemoryError, "Vortex cannot pin another " + format_size(size));
    }
    check(error);
    return {pointer, pointer, raw_deleter(), c10::DeviceType::CPU};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void *pointer) { ignore(cudaFreeHost(pointer)); };
  }

  void copy_data(void *to, const void *from, size_t size) const override {
    default_copy_data(to, from, size);
  }
};

} // namespace

c10::Allocator &deviceAllocator() { return DeviceAllocator::instance(); }

c10::Allocator &pinnedAllocator() {
  static auto *const allocator = new PinnedAllocator;
  return *allocator;
}

void recordStream(const c10::DataPtr &memory, c10::Stream stream) {
  DeviceAllocator::instance().recordStream(memory, stream);
}

void resizeStorage(const c10::Storage &storage, size_t size) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  const OnDevice onDevice(storage.device().index());
  c10::DataPtr memory = deviceAllocator().allocate(size);
  if (const size_t kept = std::min(size, storage.nbytes())) {
    deviceAllocator().copy_data(memory.get(), storage.data(), kept);
    recordStream(storage.data_ptr(), currentStream());
  }
  storage.set_data_ptr_noswap(std::move(memory));
  storage.set_nbytes(size);
}

bool isPinned(const void *pointer) {
  cudaPointerAttributes attributes{};
  ignore(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type == cudaMemoryTypeHost;
}

} // namespace vx::pytorch

// For graphs.py, which holds a share of a graph's memory, as each of the graph's tensors does.
using GraphMemoryShare = std::shared_ptr<vx::pytorch::GraphMemory>;

extern "C" [[gnu::visibility("default")]] void torchVortexBeginGraphMemory() {
  vx::pytorch::DeviceAllocator::instance().beginCapture();
}

extern "C" [[gnu::visibility("default")]] GraphMemoryShare *torchVortexEndGraphMemory() {
  return new GraphMemoryShare(vx::pytorch::DeviceAllocator::instance().endCapture());
}

extern "C" [[gnu::visibility("default")]] void torchVortexDropGraphMemory(GraphMemoryShare *share) {
  delete share;
}
