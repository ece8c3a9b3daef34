#include "runtime/vortex/Launcher.h"

#include "isa/image/KernelLimits.h"
#include "runtime/vortex/FaultReport.h"
#include "support/Messages.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cinttypes>

namespace vx {
namespace {

using isa::Dcr;

constexpr uint64_t kDefaultStackLimit = 1024;
constexpr uint64_t kDefaultHeapLimit = uint64_t{8} << 20;
/// Programs choose their stack limit for NVIDIA's frames, and ours are larger.
constexpr uint64_t kStackLimitFactor = 8;
/// Device code takes any address that close behind the arguments for one of them.
constexpr uint64_t kSmallestArgumentBlock = std::bit_ceil(isa::kMaxArgumentBytes);
constexpr std::chrono::seconds kLongWait(10);

void logLaunch(const char *kernelName, const isa::DcrFile &dcrs) {
  if (!isLogging())
    return;
  const LaunchShape shape = LaunchShape::readFrom(dcrs);
  logLine("launch %s: grid=(%u,%u,%u) block=(%u,%u,%u) shared=%u stack=%u",
          demangle(kernelName).c_str(), shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0],
          shape.block[1], shape.block[2], shape.sharedBytes, 1U << dcrs[Dcr::StackLog2]);
}

} // namespace

/// One thread's exclusive use of the open backend.
class Launcher::Turn {
public:
  explicit Turn(Launcher &launcher, bool isForLaunch = false)
      : launcher(launcher), lock(launcher.mutex, std::defer_lock) {
    // Checked before locking too: a signal handler may have called exit() during this thread's
    // turn.
    require(!launcher.hasShutDown, VX_ERR_DEVICE_LOST);
    if (isForLaunch)
      lockOrExplain();
    else
      lock.lock();
    require(!launcher.hasShutDown, VX_ERR_DEVICE_LOST);
    launcher.owner = std::this_thread::get_id();
  }
  ~Turn() { launcher.owner = std::thread::id(); }

private:
  /// Nothing tells a long kernel from one that waits for the next, so this is no error.
  void lockOrExplain() {
    if (lock.try_lock() || lock.try_lock_for(kLongWait))
      return;
    if (!launcher.hasExplainedWait.exchange(true))
      reportWarning("a launch has long been waiting for a kernel of another stream. The device "
                    "runs one kernel at a time, so if that one waits for this, neither will end");
    lock.lock();
  }

  Launcher &launcher;
  std::unique_lock<std::timed_mutex> lock;
};

Launcher::Launcher(const OpenBackend &backend, GlobalMemory &memory, Console &console)
    : backend(backend), memory(memory), console(console), stackLimit(kDefaultStackLimit),
      heapLimit(kDefaultHeapLimit) {}

void Launcher::checkFits(const LaunchShape &launch, const isa::Kernel *kernel,
                         bool isCooperative) const {
  if (launch.isEmpty())
    return;
  for (unsigned axis = 0; axis < 3; ++axis)
    require(launch.grid[axis] % launch.cluster[axis] == 0);

  uint64_t sharedBytes = launch.sharedBytes;
  if (kernel) {
    sharedBytes = blockSharedBytes(*kernel, sharedBytes);
    require(kernel->maxBlockThreads == 0 || launch.blockThreads() <= kernel->maxBlockThreads);
    if (const uint32_t largest = 1U << largestStackLog2(); kernel->stackBytes > largest) {
      reportError("kernel '%s' needs %u bytes of stack for each thread, and the limit is %u",
                  demangle(kernel->name).c_str(), kernel->stackBytes, largest);
      throw Failure{VX_ERR_INVALID_VALUE};
    }
  }
  const uint64_t resident = residentBlocks(shape(), launch.blockThreads(), sharedBytes);
  require(resident > 0);
  require(!isCooperative || launch.blocks() <= resident * shape().cores);
}

unsigned Launcher::largestStackLog2() const {
  const uint64_t harts = uint64_t{shape().cores} * shape().warpsPerCore * isa::kWarpLanes;
  const unsigned byWindow = std::bit_width((isa::kStackTop - isa::kStackWindowBase) / harts) - 1;
  return std::min(byWindow, isa::kMaxStackLog2);
}

void Launcher::run(std::span<const DeviceCommand> commands) {
  const Turn turn(*this, /*isForLaunch=*/true);
  for (const DeviceCommand &command : commands)
    std::visit([this](const auto &step) { execute(step); }, command);
}

void Launcher::execute(const RegisterWrite &write) { dcrs.values.at(write.address) = write.value; }

void Launcher::execute(const LaunchRequest &request) {
  if (request.kernel) {
    previousImage = request.image;
    previousKernel = request.kernel;
    dcrs.setAddress(Dcr::StartAddressLow, request.image->buffer()->address());
    dcrs.setAddress(Dcr::KernelEntryLow, request.image->loadedAddress(request.kernel->address));
  }
  if (request.shape)
    request.shape->writeTo(dcrs);
  if (!request.arguments.empty())
    placeArguments(request.arguments);

  // The caller may have pointed the registers at code of its own, of which nothing is known.
  std::shared_ptr<const LoadedImage> image = previousImage.lock();
  if (image && (dcrs.address(Dcr::StartAddressLow) != image->buffer()->address() ||
                dcrs.address(Dcr::KernelEntryLow) != image->loadedAddress(previousKernel->address)))
    image = nullptr;
  const isa::Kernel *kernel = image ? previousKernel : nullptr;

  const LaunchShape launchShape = LaunchShape::readFrom(dcrs);
  checkFits(launchShape, kernel, request.isCooperative);
  if (launchShape.isEmpty())
    return;

  isa::Launch launch{.dcrs = dcrs, .kernelName = kernel ? kernel->name.c_str() : "main"};
  launchShape.writeTo(launch.dcrs);
  const bool followsUpstream = !image || !image->header();
  launch.dcrs[Dcr::PrivateHarts] = !followsUpstream;
  if (followsUpstream)
    launch.dcrs[Dcr::StackLog2] = isa::kUpstreamStackLog2;
  else
    prepareImage(*image, *kernel, request.isCooperative, launch.dcrs);

  const isa::Fault fault = runOnBackend(launch, followsUpstream);
  if (followsUpstream)
    console.drainRings();
  conclude(fault, launch.kernelName, image.get());
}

void Launcher::placeArguments(std::span<const uint8_t> bytes) {
  if (!argumentBlock || argumentBlock->size() < bytes.size()) {
    const uint64_t size = std::max(std::bit_ceil(bytes.size()), kSmallestArgumentBlock);
    argumentBlock =
        makeRef<Buffer>(memory, memory.allocateApart({.size = size, .countsAgainstQuota = false}),
                        isa::MemoryUse::Runtime);
  }
  std::ranges::copy(bytes, argumentBlock->bytes(0, bytes.size()));
  dcrs.setAddress(Dcr::ArgumentsLow, argumentBlock->address());
}

void Launcher::prepareImage(const LoadedImage &image, const isa::Kernel &kernel, bool isCooperative,
                            isa::DcrFile &launchDcrs) {
  isa::ImageHeader &header = *image.header();
  const uint64_t stackBytes =
      kernel.stackBytes + (kernel.hasDynamicStack ? kStackLimitFactor * stackLimit : 0);
  header.stackLog2 = std::clamp<unsigned>(std::countr_zero(std::bit_ceil(stackBytes)),
                                          isa::kMinStackLog2, largestStackLog2());
  launchDcrs[Dcr::StackLog2] = header.stackLog2;

  header.dynamicSharedBytes = launchDcrs[Dcr::SharedBytes];
  launchDcrs[Dcr::SharedBytes] = blockSharedBytes(kernel, header.dynamicSharedBytes);
  header.isCooperative = isCooperative;

  if (image.metadata().usesPrintBuffer)
    header.printBuffer = console.printBufferAddress();
  if (image.metadata().usesHeap) {
    if (!heap && heapLimit > 0)
      heap =
          makeRef<Buffer>(memory, memory.allocateApart({.size = heapLimit}), isa::MemoryUse::Heap);
    header.heap = heap ? heap->address() : 0;
    header.heapBytes = heap ? heap->size() : 0;
  }
}

isa::Fault Launcher::runOnBackend(isa::Launch &launch, bool withIoPage) {
  const std::shared_ptr<const MemorySnapshot> snapshot = memory.snapshot(withIoPage);
  launch.regions = snapshot->regions.data();
  launch.regionCount = snapshot->regions.size();
  launch.codeEpoch = memory.codeEpoch();
  launch.stop = &stop;
  logLaunch(launch.kernelName, launch.dcrs);

  // An interrupt that found no launch is forgotten. shutDown sets its flags in the opposite order.
  stop = false;
  require(!hasShutDown, VX_ERR_DEVICE_LOST);
  isa::LaunchResult result;
  if (memory.tool)
    memory.tool->launch(backend.interface, launch, result);
  else
    backend.interface.run(backend.interface.device, &launch, &result);
  require(!hasShutDown, VX_ERR_DEVICE_LOST);

  if (result.cycles > 0) {
    cycles += result.cycles;
    hasReportedCycles = true;
  }
  return result.fault;
}

void Launcher::conclude(const isa::Fault &fault, const char *kernelName, const LoadedImage *image) {
  const Console::Findings findings = console.drainPrintBuffer();
  if (fault.kind == isa::FaultKind::None)
    return;

  // A failed assertion has printed its own line.
  const bool isAssertion = !findings.assertions.empty();
  std::string text = findings.assertions;
  if (!isAssertion) {
    text = describeFault(findings.overflowed ? "too much printf output" : isa::describe(fault.kind),
                         fault, kernelName, image);
    reportError("%s", text.c_str());
  }
  if (firstFault == VX_FAULT_NONE) {
    firstFault = isAssertion ? VX_FAULT_ASSERTION : classifyFault(fault.kind);
    firstFaultText = std::move(text);
  }
  throw Failure{VX_ERR_DEVICE_LOST};
}

uint32_t Launcher::readRegister(uint32_t address) {
  const Turn turn(*this);
  return dcrs.values.at(address);
}

std::optional<uint64_t> Launcher::readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) {
  const Turn turn(*this);
  uint64_t value = 0;
  if (!backend.interface.readCounter(backend.interface.device, counterClass, csr, core, &value))
    return std::nullopt;
  return value;
}

const char *Launcher::counterName(uint32_t counterClass, uint32_t csr) const {
  return backend.interface.counterName(counterClass, csr);
}

void Launcher::setLimit(vx_limit_e limit, uint64_t value) {
  if (limit == VX_LIMIT_STACK_SIZE) {
    require(value <= uint64_t{1} << isa::kMaxStackLog2);
    stackLimit = value;
    return;
  }
  require(limit == VX_LIMIT_HEAP_SIZE);
  require(value <= isa::kGlobalMemoryBytes, VX_ERR_OUT_OF_DEVICE_MEMORY);
  const Turn turn(*this);
  require(!heap || value == heapLimit);
  heapLimit = value;
}

uint64_t Launcher::limit(vx_limit_e limit) const {
  require(limit == VX_LIMIT_STACK_SIZE || limit == VX_LIMIT_HEAP_SIZE);
  return limit == VX_LIMIT_STACK_SIZE ? stackLimit : heapLimit;
}

std::string Launcher::faultText() {
  if (firstFault == VX_FAULT_NONE)
    return "";
  const Turn turn(*this);
  return firstFaultText;
}

std::string Launcher::takeFault() {
  const Turn turn(*this);
  const bool hadFault = firstFault.exchange(VX_FAULT_NONE) != VX_FAULT_NONE;
  return hadFault ? std::exchange(firstFaultText, {}) : "";
}

void Launcher::reset() {
  if (hasShutDown)
    return;
  const Turn turn(*this);
  if (memory.tool)
    memory.tool->deviceReset();
  heap = {};
  stackLimit = kDefaultStackLimit;
  heapLimit = kDefaultHeapLimit;
  firstFault = VX_FAULT_NONE;
}

void Launcher::shutDown() {
  hasShutDown = true;
  stop = true;
  // If a signal handler called exit() in the midst of this thread's launch, that never returns.
  if (owner == std::this_thread::get_id())
    return;
  const std::lock_guard lock(mutex);
  if (memory.tool)
    memory.tool->deviceClosing();
  backend.interface.close(backend.interface.device);
}

void Launcher::accountForTransfer(uint64_t bytes) {
  // The memory port moves one cache line in a cycle.
  cycles += divideUp(bytes, shape().cacheLineBytes);
}

} // namespace vx
