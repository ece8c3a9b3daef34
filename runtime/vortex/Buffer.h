// A block of global memory that goes when its last reference does.
#pragma once

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Failure.h"
#include "runtime/vortex/GlobalMemory.h"
#include "runtime/vortex/RefCounted.h"
#include "support/Ranges.h"

namespace vx {

class Buffer : public RefCounted<Buffer> {
public:
  /// Without a use it is a view, and owns nothing.
  Buffer(GlobalMemory &memory, Block block, std::optional<isa::MemoryUse> use)
      : memory(memory), block(std::move(block)), use(use) {
    if (discrete)
      discrete->add({address(), size(), bytes(0, 0), this->block.readOnlyBytes < size()},
                    isUsedUnseen());
    if (!use || !memory.tool)
      return;
    memory.leakableBuffers += canLeak();
    memory.tool->allocated(describe(*use));
  }
  ~Buffer() {
    if (!use)
      return;
    if (discrete)
      discrete->remove(block.address);
    if (memory.tool) {
      memory.tool->freed(describe(*use));
      memory.leakableBuffers -= canLeak();
    }
    memory.release(block);
  }

  isa::Tool *tool() const { return memory.tool; }
  uint64_t address() const { return block.address; }
  uint64_t size() const { return block.size; }

  /// The host's view of a range, which must lie in the buffer.
  uint8_t *bytes(uint64_t offset, uint64_t size) const {
    require(fitsWithin(offset, size, block.size));
    return block.host + offset;
  }

  // A discrete device has a copy of its own. Elsewhere these three do nothing.
  /// To be called before the host reads a range.
  void refresh(uint64_t offset, uint64_t size) const {
    require(!discrete || discrete->refresh(block.address + offset, size), VX_ERR_DEVICE_LOST);
  }
  /// To be called after the host has written a range.
  void publish(uint64_t offset, uint64_t size) const {
    if (discrete)
      discrete->publish(block.address + offset, size);
  }
  /// From now on the host needs neither call.
  void keepInStep() const {
    require(!discrete || discrete->share(block.address), VX_ERR_DEVICE_LOST);
  }

  /// As bytes(), for a host that may write them other than by a transfer.
  uint8_t *expose(uint64_t offset, uint64_t size) const {
    uint8_t *view = bytes(offset, size);
    keepInStep();
    if (memory.tool)
      memory.tool->exposed(block.address + offset, size);
    return view;
  }

  /// To be called after the host has written at `target`: a backend may have decoded those bytes.
  void noteWrite(const void *target) const {
    if (target < block.host + block.readOnlyBytes)
      memory.noteCodeChanged();
  }

  /// The bytes already are host memory, so a mapping is no copy.
  void *map(uint64_t offset, uint64_t size) {
    void *view = expose(offset, size);
    void *none = nullptr;
    require(mappedView.compare_exchange_strong(none, view), VX_ERR_NOT_SUPPORTED);
    return view;
  }

  void unmap(void *view) {
    void *expected = view;
    require(view && mappedView.compare_exchange_strong(expected, nullptr));
    noteWrite(view);
  }

  /// Lets the host and all devices reach a block of the Mirrorable kind at its device address.
  void shareWithHost() const {
    const BlockMappings &mappings = required(block.mappings.get());
    require(mappings.addresses && mappings.backing.mirrorInto(mappings.addresses, 0),
            VX_ERR_NOT_SUPPORTED);
    keepInStep();
    memory.shareWithAll(block);
    if (memory.tool)
      memory.tool->sharedWithHost(block.address);
  }

  /// See GlobalMemory::share.
  std::pair<int, uint64_t> shareWithProcesses() const {
    expose(0, block.size);
    return memory.share(block);
  }

  /// Makes a block of the Mirrorable kind appear in a part of `target` too.
  void mirrorInto(const HostMapping &target, uint64_t offset) const {
    require(required(block.mappings.get()).backing.mirrorInto(target, offset));
  }

  /// Zeroes the start of a block that is a region of its own, and returns its pages.
  void discard(uint64_t size) const {
    block.mappings->backing.discard(0, roundUp(size, hostPageBytes()));
  }

private:
  bool canLeak() const {
    using enum isa::MemoryUse;
    return use == Device || use == Host || use == Heap;
  }
  bool isUsedUnseen() const {
    using enum isa::MemoryUse;
    return use == Host || use == Imported || use == Reserved;
  }
  isa::Allocation describe(isa::MemoryUse as) const {
    return {block.address, block.size, block.host, as};
  }

  GlobalMemory &memory;
  const Block block;
  const std::optional<isa::MemoryUse> use;
  /// The I/O page is the backend's own concern.
  DiscreteDevice *const discrete = use && block.address >= isa::kIoEnd ? discreteDevice() : nullptr;
  std::atomic<void *> mappedView = nullptr;
};

} // namespace vx
