// The buffers in which kernels note their launches; see isa/image/LaunchList.h.
#pragma once

#include "isa/image/LaunchList.h"
#include "runtime/vortex/LaunchRegisters.h"
#include "runtime/vortex/Limits.h"

namespace vx {

struct ChildLaunch {
  CompleteLaunch launch;
  bool isTail = false;
  bool sharesPlace = false; ///< It does not count against the limit while it waits.
};

/// For the thread that drives the device, unless a function says otherwise.
class LaunchLists {
public:
  LaunchLists(GlobalMemory &memory, const isa::DeviceShape &device, uint32_t deviceIndex,
              Limits &limits)
      : memory(memory), device(device), deviceIndex(deviceIndex), limits(limits) {}

  /// An empty list for one launch. `pending` launches count against its limit already.
  Ref<Buffer> take(const KernelTable &kernels, uint64_t pending);
  /// The launches in a list, the latest first. Nothing if the kernel has damaged it, or if the
  /// device cannot hold one of them.
  std::optional<std::vector<ChildLaunch>> read(const Buffer &list,
                                               const CompleteLaunch &parent) const;
  void giveBack(Ref<Buffer> list);

  /// What cudaDeviceGetAttribute tells kernels. Any thread may call it.
  void setAttributes(std::span<const int32_t> values);

private:
  ChildLaunch readChild(const Buffer &list, uint64_t offset, const CompleteLaunch &parent) const;
  void describeDevice(isa::DeviceFacts &facts);

  GlobalMemory &memory;
  const isa::DeviceShape device;
  const uint32_t deviceIndex;
  Limits &limits;
  std::vector<Ref<Buffer>> spareLists;

  std::mutex attributesMutex;
  std::vector<int32_t> attributes;
};

} // namespace vx
