#include "runtime/vortex/LaunchLists.h"

#include <algorithm>
#include <cstring>

namespace vx {
namespace {

constexpr uint64_t kErrorBytes = isa::kErrorSlots * sizeof(uint32_t);
/// A list that has used more than this returns its pages.
constexpr uint64_t kKeptBytes = uint64_t{1} << 20;

/// The records lie before it. In a discrete device they take memory whether they are used or not.
uint64_t errorsOffset() { return uint64_t{discreteDevice() ? 16U : 256U} << 20; }
uint64_t listBytes() { return errorsOffset() + kErrorBytes; }

/// Throws if it is misplaced.
template <class T> T &objectAt(const Buffer &list, uint64_t offset) {
  require(offset % alignof(T) == 0);
  return *reinterpret_cast<T *>(list.bytes(offset, sizeof(T)));
}

isa::LaunchList &headerOf(const Buffer &list) { return objectAt<isa::LaunchList>(list, 0); }

} // namespace

Ref<Buffer> LaunchLists::take(const KernelTable &kernels, uint64_t pending) {
  // To a tool it is like a buffer of printf: the library's own, with nothing to check.
  if (spareLists.empty())
    spareLists.push_back(makeRef<Buffer>(
        memory, memory.allocateApart({.size = listBytes(), .countsAgainstQuota = false}),
        isa::MemoryUse::Print));
  Ref<Buffer> list = std::move(spareLists.back());
  spareLists.pop_back();

  isa::LaunchList &header = headerOf(*list) = {};
  describeDevice(header.device);
  header.kernels = kernels.address();
  header.kernelCount = kernels.size();
  header.errors = list->address() + errorsOffset();
  header.capacity = errorsOffset() - sizeof header;
  header.allowed = header.device.pendingLimit - std::min(pending, header.device.pendingLimit);
  list->publish(0, sizeof header);
  return list;
}

std::optional<std::vector<ChildLaunch>> LaunchLists::read(const Buffer &list,
                                                          const CompleteLaunch &parent) const {
  const isa::LaunchList &header = headerOf(list);
  list.refresh(0, sizeof header);
  list.refresh(sizeof header, std::min(header.used, errorsOffset() - sizeof header));
  const uint64_t most = std::min({header.attempts, header.allowed, isa::kMostLaunches}) +
                        std::min(header.sharers, isa::kMostLaunches);
  std::vector<ChildLaunch> children;
  try {
    for (uint64_t address = header.last; address != 0;) {
      require(children.size() < most);
      const uint64_t offset = address - list.address();
      children.push_back(readChild(list, offset, parent));
      address = objectAt<isa::LaunchRecord>(list, offset).previous;
    }
  } catch (const Failure &) {
    return std::nullopt;
  }
  return children;
}

void LaunchLists::giveBack(Ref<Buffer> list) {
  const isa::LaunchList &header = headerOf(*list);
  const uint64_t errorBytes = header.errorsEnd * sizeof(uint32_t);
  if (header.used <= kKeptBytes && errorBytes <= kKeptBytes)
    std::memset(list->bytes(errorsOffset(), errorBytes), 0, errorBytes);
  else
    list->discard(listBytes());
  list->publish(errorsOffset(), std::min(errorBytes, kErrorBytes));
  spareLists.push_back(std::move(list));
}

void LaunchLists::setAttributes(std::span<const int32_t> values) {
  require(values.size() <= isa::kMaxAttributes);
  const std::lock_guard lock(attributesMutex);
  attributes.assign(values.begin(), values.end());
}

ChildLaunch LaunchLists::readChild(const Buffer &list, uint64_t offset,
                                   const CompleteLaunch &parent) const {
  const auto &record = objectAt<isa::LaunchRecord>(list, offset);
  const isa::Kernel &kernel = required(parent.image->kernelTable()->find(record.kernel));
  const LaunchShape shape{.grid = std::to_array(record.grid),
                          .block = std::to_array(record.block),
                          .sharedBytes = record.sharedBytes};
  require(!shape.isEmpty());
  checkFits(device, shape, &kernel, false);

  const uint64_t size = std::min(record.argumentBytes, kernel.argumentBytes);
  auto arguments = std::make_shared<std::vector<uint8_t>>(kernel.argumentBytes);
  std::copy_n(list.bytes(offset + sizeof record, size), size, arguments->begin());

  CompleteLaunch launch{parent.dcrs, parent.image, &kernel, std::move(arguments)};
  launch.dcrs.setAddress(isa::Dcr::KernelEntryLow, record.kernel);
  shape.writeTo(launch.dcrs);
  return {std::move(launch), record.isTail != 0, record.sharesPlace != 0};
}

void LaunchLists::describeDevice(isa::DeviceFacts &facts) {
  facts.stackLimit = limits.get(VX_LIMIT_STACK_SIZE);
  facts.heapLimit = limits.get(VX_LIMIT_HEAP_SIZE);
  facts.pendingLimit = limits.get(VX_LIMIT_PENDING_LAUNCHES);
  facts.index = deviceIndex;
  check(vx_device_count(&facts.deviceCount));
  const std::lock_guard lock(attributesMutex);
  facts.attributeCount = attributes.size();
  std::ranges::copy(attributes, facts.attributes);
}

} // namespace vx
