#include "runtime/vortex/Descriptors.h"

#include "isa/image/KernelLimits.h"
#include "isa/image/SoftwareState.h"
#include "support/Messages.h"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cstring>

namespace vx {
namespace {

using isa::Dcr;

/// Keeps the arguments as well aligned as any buffer.
constexpr uint64_t kArgumentsOffset = MemoryPool::kAlignment;
/// A discrete device takes whole lines most cheaply.
constexpr uint64_t kLineBytes = isa::DeviceShape{}.cacheLineBytes;
constexpr uint64_t kSoftwareStateOffset = kArgumentsOffset - isa::kSoftwareStateDistance;
static_assert(kSoftwareStateOffset + sizeof(isa::SoftwareState) + sizeof(isa::LaunchDescriptor) <=
              kArgumentsOffset);
/// Device code takes any address that close behind the arguments for one of them.
constexpr uint64_t kSmallestArgumentBytes = std::bit_ceil(isa::kMaxArgumentBytes);

isa::SoftwareState &softwareStateIn(const Buffer &block) {
  return *reinterpret_cast<isa::SoftwareState *>(
      block.bytes(kSoftwareStateOffset, sizeof(isa::SoftwareState)));
}

/// Code of format 1 looks for its descriptor in the image's header. Launches that share it agree.
void writeInHeader(const isa::LaunchDescriptor &descriptor, isa::ImageHeader &header) {
  constexpr size_t kBytes =
      offsetof(isa::LaunchDescriptor, stackLog2) - offsetof(isa::LaunchDescriptor, printBuffer);
  auto *fields = reinterpret_cast<uint8_t *>(&header) + offsetof(isa::ImageHeader, format1Fields);
  if (header.format1StackLog2 != descriptor.stackLog2)
    header.format1StackLog2 = descriptor.stackLog2;
  if (std::memcmp(fields, &descriptor.printBuffer, kBytes) != 0)
    std::memcpy(fields, &descriptor.printBuffer, kBytes);
}

} // namespace

bool Descriptors::excludes(const CompleteLaunch &running, const DescribedLaunch &described,
                           const CompleteLaunch &next) const {
  if (discreteDevice() || running.followsUpstream() || next.followsUpstream())
    return true;
  const isa::Image &image = next.image->metadata();
  if (running.image != next.image || image.version > 1)
    return false;

  // Such an image also has one grid barrier for all its launches.
  return image.usesPrintBuffer || running.isCooperative || next.isCooperative ||
         described.launch.dynamicSharedBytes != next.dcrs[Dcr::SharedBytes] ||
         described.launch.dcrs[Dcr::StackLog2] != limits.stackLog2For(*next.kernel);
}

DescribedLaunch Descriptors::describe(const CompleteLaunch &launch, uint64_t pendingLaunches) {
  if (discreteDevice())
    checkOnDiscreteDevice(launch);
  DescribedLaunch described{};
  isa::Launch &out = described.launch;
  out.dcrs = launch.dcrs;
  out.memory = &memory.regions(launch.followsUpstream());
  out.codeEpoch = memory.codeEpoch();
  out.kernelName = launch.kernelName();
  out.imageAddress = out.dcrs.address(Dcr::StartAddressLow);
  out.dynamicSharedBytes = out.dcrs[Dcr::SharedBytes];
  out.dcrs[Dcr::PrivateHarts] = !launch.followsUpstream();
  out.dcrs[Dcr::StackLog2] = isa::kUpstreamStackLog2;

  std::span<const uint8_t> arguments;
  if (launch.arguments || !launch.followsUpstream()) {
    arguments = argumentsOf(launch);
    described.descriptor = takeBlock(arguments.size());
    softwareStateIn(*described.descriptor) = {};
    std::ranges::copy(arguments, described.descriptor->bytes(kArgumentsOffset, arguments.size()));
    out.dcrs.setAddress(Dcr::ArgumentsLow, described.descriptor->address() + kArgumentsOffset);
  }

  if (!launch.followsUpstream()) {
    if (const KernelTable *kernels = launch.image->kernelTable())
      described.launchList = launchLists.take(*kernels, pendingLaunches);
    const isa::LaunchDescriptor descriptor = makeDescriptor(launch, described);
    out.dcrs[Dcr::StackLog2] = descriptor.stackLog2;
    out.dcrs[Dcr::SharedBytes] = blockSharedBytes(*launch.kernel, out.dynamicSharedBytes);
    if (launch.image->metadata().version == 1) {
      writeInHeader(descriptor, *launch.image->header());
    } else {
      std::memcpy(
          described.descriptor->bytes(kArgumentsOffset - sizeof descriptor, sizeof descriptor),
          &descriptor, sizeof descriptor);
      out.dcrs.setAddress(Dcr::StartAddressLow, out.imageAddress + isa::kDescribedStartOffset);
    }
  }
  if (described.descriptor)
    described.descriptor->publish(0, roundUp(kArgumentsOffset + arguments.size(), kLineBytes));
  described.pin = memory.pin();
  return described;
}

void Descriptors::checkOnDiscreteDevice(const CompleteLaunch &launch) const {
  const uint32_t stackLog2 =
      launch.followsUpstream() ? isa::kUpstreamStackLog2 : limits.stackLog2For(*launch.kernel);
  const std::string problem = discreteDevice()->whyNotLaunch(
      stackLog2, launch.arguments ? std::span(*launch.arguments) : std::span<const uint8_t>());
  if (problem.empty())
    return;
  reportError("cannot launch kernel '%s': %s", demangle(launch.kernelName()).c_str(),
              problem.c_str());
  throw Failure{VX_ERR_INVALID_VALUE};
}

std::optional<isa::Fault> Descriptors::trapOf(const CompleteLaunch &launch,
                                              const DescribedLaunch &described) {
  if (launch.followsUpstream())
    return std::nullopt;
  described.descriptor->refresh(kSoftwareStateOffset, sizeof(isa::TrapRecord));
  const isa::TrapRecord &trap = softwareStateIn(*described.descriptor).trap;
  if (!trap.isTaken)
    return std::nullopt;
  return isa::Fault{isa::FaultKind::Trap, std::to_array(trap.block), std::to_array(trap.thread),
                    trap.pc, trap.pc};
}

std::optional<std::vector<ChildLaunch>>
Descriptors::childrenOf(const CompleteLaunch &launch, const DescribedLaunch &described) const {
  if (!described.launchList)
    return std::vector<ChildLaunch>();
  return launchLists.read(*described.launchList, launch);
}

Console::Findings Descriptors::release(const CompleteLaunch &launch, DescribedLaunch &described) {
  memory.unpin(described.pin);
  described.heap = {};
  if (described.descriptor)
    spareBlocks.push_back(std::move(described.descriptor));
  if (described.launchList)
    launchLists.giveBack(std::move(described.launchList));
  if (launch.followsUpstream())
    console.drainRings();
  return console.drain(std::move(described.printBuffer));
}

Ref<Buffer> Descriptors::takeBlock(uint64_t argumentBytes) {
  Ref<Buffer> block;
  if (!spareBlocks.empty()) {
    block = std::move(spareBlocks.back());
    spareBlocks.pop_back();
  }
  if (block && block->size() >= kArgumentsOffset + argumentBytes)
    return block;

  const uint64_t size =
      kArgumentsOffset + std::max(std::bit_ceil(argumentBytes), kSmallestArgumentBytes);
  return makeRef<Buffer>(memory, memory.allocateApart({.size = size, .countsAgainstQuota = false}),
                         isa::MemoryUse::Descriptor);
}

std::span<const uint8_t> Descriptors::argumentsOf(const CompleteLaunch &launch) const {
  if (launch.arguments)
    return *launch.arguments;
  const uint64_t size = launch.kernel->argumentBytes;
  const uint64_t address = launch.dcrs.address(Dcr::ArgumentsLow);
  if (size == 0 || address == 0)
    return {};

  // The program has put them somewhere itself, where there is no room for a descriptor.
  const std::optional<isa::Region> region = memory.regions(false).find(address);
  if (!region) {
    reportError("kernel '%s' has arguments, but the launch gives none, and 0x%" PRIx64
                " in the argument registers is no buffer's address",
                demangle(launch.kernel->name).c_str(), address);
    throw Failure{VX_ERR_INVALID_VALUE};
  }
  const uint64_t offset = address - region->address;
  const std::span arguments(region->host + offset, std::min(size, region->size - offset));
  require(!discreteDevice() || discreteDevice()->refresh(address, arguments.size()),
          VX_ERR_DEVICE_LOST);
  return arguments;
}

isa::LaunchDescriptor Descriptors::makeDescriptor(const CompleteLaunch &launch,
                                                  DescribedLaunch &described) {
  const isa::Image &image = launch.image->metadata();
  if (image.usesHeap)
    described.heap = limits.heap();
  if (image.usesPrintBuffer)
    described.printBuffer = console.takePrintBuffer();
  return {.launchList = described.launchList ? described.launchList->address() : 0,
          .printBuffer = described.printBuffer ? described.printBuffer->address() : 0,
          .heap = described.heap ? described.heap->address() : 0,
          .heapBytes = described.heap ? described.heap->size() : 0,
          .dynamicSharedBytes = described.launch.dynamicSharedBytes,
          .isCooperative = launch.isCooperative,
          .stackLog2 = limits.stackLog2For(*launch.kernel),
          .gridBarrier = 0};
}

} // namespace vx
