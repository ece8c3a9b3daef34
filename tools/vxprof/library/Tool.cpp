// libvxprof.so, which libvortex loads into the profiled program. It times copies, and leaves
// launches to a backend of its own.
#include "isa/backend/Tool.h"

#include "support/Ranges.h"
#include "tools/vxprof/library/ProfiledBackend.h"

namespace vx::prof {
namespace {

thread_local uint64_t currentQueue = 0;
thread_local uint64_t transferBegin = 0;

class Profiler final : public isa::Tool {
public:
  std::unique_ptr<isa::Backend> deviceOpened(const char *backendName,
                                             std::unique_ptr<isa::Backend> backend) override {
    // All devices are alike.
    std::call_once(firstOpening, [&] {
      const isa::DeviceShape shape = recording.shape = backend->shape();
      // simx counts an instruction as a cycle, which says nothing about time.
      recording.modelsTime = std::string_view(backendName) != "simx";
      send(recording.writer,
           DeviceOpened{backendName, shape.cores, recording.modelsTime ? shape.clockMhz : 0});
    });
    return std::make_unique<ProfiledBackend>(std::move(backend), recording);
  }

  void allocated(const isa::Allocation &allocation) override {
    const std::lock_guard lock(mutex);
    if (allocation.use == isa::MemoryUse::Host || allocation.use == isa::MemoryUse::Imported)
      hostRanges[allocation.address] = allocation.size;
  }

  void freed(const isa::Allocation &allocation) override {
    if (allocation.use == isa::MemoryUse::Image)
      recording.removeImage(allocation.address);
    const std::lock_guard lock(mutex);
    hostRanges.erase(allocation.address);
  }

  void imageLoaded(std::span<const uint8_t> file, uint64_t address) override {
    recording.addImage(address, file);
  }

  void enteredQueue(uint64_t queue) override { currentQueue = queue; }

  void transferBegan(const isa::Transfer & /*transfer*/) override {
    transferBegin = recording.now();
  }

  void transferEnded(const isa::Transfer &transfer) override {
    const uint64_t bytes = transfer.width * transfer.rows * transfer.slices;
    // As for CUDA's events, the memory port moves a line in a cycle.
    const uint64_t cycles = divideUp(bytes, recording.shape.cacheLineBytes);
    recording.spend(cycles);
    const uint64_t end =
        recording.modelsTime ? transferBegin + recording.nanosecondsOf(cycles) : recording.now();
    send(recording.writer, Copied{kindOf(transfer), bytes, currentQueue, transferBegin, end});
  }

private:
  bool isOnHost(uint64_t address) {
    const std::lock_guard lock(mutex);
    const auto next = hostRanges.upper_bound(address);
    return address == 0 || (next != hostRanges.begin() &&
                            address - std::prev(next)->first < std::prev(next)->second);
  }

  CopyKind kindOf(const isa::Transfer &transfer) {
    if (transfer.isFill)
      return CopyKind::Fill;
    const bool toHost = isOnHost(transfer.target.address);
    if (isOnHost(transfer.source.address))
      return toHost ? CopyKind::HostToHost : CopyKind::HostToDevice;
    return toHost ? CopyKind::DeviceToHost : CopyKind::DeviceToDevice;
  }

  Recording recording;
  std::once_flag firstOpening;
  std::mutex mutex;
  std::map<uint64_t, uint64_t> hostRanges; ///< Their sizes, by address.
};

} // namespace
} // namespace vx::prof

const char *vx_tool_attach(uint32_t version, vx::isa::Tool **tool) {
  return vx::isa::offer(version, tool, [] { return new vx::prof::Profiler; });
}
