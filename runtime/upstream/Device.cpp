#include "runtime/upstream/Device.h"

#include "support/Messages.h"

#include <cinttypes>
#include <cstring>
#include <thread>
#include <utility>

namespace vx::upstream {
namespace {

/// A kernel cannot be stopped, so it gets this long to end by itself.
constexpr std::chrono::seconds kStopPatience{10};

isa::LaunchEnd interruptedEnd(const isa::Launch &launch) {
  const uint64_t entry = launch.dcrs.address(isa::Dcr::KernelEntryLow);
  return {&launch, {.kind = isa::FaultKind::Interrupted, .pc = entry, .address = entry}};
}

} // namespace

Device::Device(const std::string &libraryPath)
    : processor(std::make_unique<CommandProcessor>(libraryPath)), hardware(*processor),
      totals(hardware.shape.cores), lastRead(hardware.shape.cores) {
  // The probe's launches are not the program's.
  readCounters();
  std::ranges::fill(totals, Counters());
}

template <class Use> bool Device::attempt(Use use) {
  try {
    if (processor)
      use();
  } catch (const std::exception &error) {
    lose(error.what());
  }
  return processor != nullptr;
}

void Device::lose(const char *reason) {
  reportError("the upstream device is lost: %s", reason);
  processor = nullptr;
  if (launch)
    end = interruptedEnd(*std::exchange(launch, nullptr));
}

void Device::close() {
  const Lock lock(mutex);
  if (processor)
    logLine("upstream copies: to_device=%" PRIu64 " from_device=%" PRIu64, processor->bytesWritten,
            processor->bytesRead);
  processor = nullptr;
}

void Device::start(const isa::Launch &next) {
  const Lock lock(mutex);
  if (!processor) {
    end = interruptedEnd(next);
    return;
  }
  launch = &next;
  stopTime.reset();
  attempt([&] {
    mirror.beforeLaunch(*processor);
    if (const std::optional<isa::Region> page = ioPage())
      processor->write(page->address, {page->host, page->size});
    processor->startLaunch(next.dcrs);
  });
  launchTime = Clock::now();
}

std::optional<isa::LaunchEnd> Device::takeEnd() {
  Lock lock(mutex);
  if (launch)
    poll(lock);
  return std::exchange(end, std::nullopt);
}

void Device::poll(Lock &lock) {
  attempt([&] {
    if (processor->hasLaunchEnded())
      finishLaunch();
    else
      giveUpIfStopped();
  });
  if (!launch)
    return;
  const auto pause = pollingPause(Clock::now() - launchTime);
  lock.unlock();
  std::this_thread::sleep_for(pause);
  lock.lock();
}

void Device::awaitIdle(Lock &lock) {
  while (launch)
    poll(lock);
}

void Device::finishLaunch() {
  processor->flushCaches(hardware.shape.cores);
  const uint64_t launchCycles = readCounters();
  totalCycles += launchCycles;
  mirror.afterLaunch(*processor);
  if (const std::optional<isa::Region> page = ioPage())
    processor->read(page->address, {page->host, page->size});
  end = {std::exchange(launch, nullptr), {}, launchCycles};
}

void Device::giveUpIfStopped() {
  const Clock::time_point now = Clock::now();
  if (launch->stop && *launch->stop && !stopTime)
    stopTime = now;
  if (stopTime && now > *stopTime + kStopPatience)
    throw std::runtime_error("kernel '" + demangle(launch->kernelName) +
                             "' is still running, and nothing can stop it");
}

uint64_t Device::readCounters() {
  uint64_t slowest = 0;
  for (uint32_t core = 0; core < hardware.shape.cores; ++core) {
    const Counters now{processor->readCounter(isa::Csr::Mcycle, core),
                       processor->readCounter(isa::Csr::Minstret, core)};
    const Counters before =
        hardware.keepsCounting ? std::exchange(lastRead[core], now) : Counters();
    totals[core].cycles += now.cycles - before.cycles;
    totals[core].instructions += now.instructions - before.instructions;
    slowest = std::max(slowest, now.cycles - before.cycles);
  }
  return slowest;
}

std::optional<isa::Region> Device::ioPage() const { return launch->memory->find(isa::kIoBase); }

Device::Counters Device::countersOf(uint32_t core) {
  const Lock lock(mutex);
  return totals.at(core);
}

uint64_t Device::cycles() {
  const Lock lock(mutex);
  return totalCycles;
}

std::string Device::whyNotImage(isa::Features needs) const { return hardware.whyNotImage(needs); }

std::string Device::whyNotBlock(uint64_t threads, uint64_t sharedBytes) const {
  return hardware.whyNotBlock(threads, sharedBytes);
}

std::string Device::whyNotLaunch(uint32_t stackLog2, std::span<const uint8_t> arguments) const {
  const Lock lock(mutex);
  for (uint64_t word = 0; arguments.size() >= sizeof word;
       arguments = arguments.subspan(sizeof word)) {
    std::memcpy(&word, arguments.data(), sizeof word);
    if (mirror.isOnlyHostAddress(word))
      return "an argument is the host's pointer to registered memory, which this device cannot "
             "reach; pass the one that cudaHostGetDevicePointer gives";
  }
  return hardware.whyNotStacks(stackLog2);
}

void Device::add(const isa::Region &block, bool isShared) {
  const Lock lock(mutex);
  mirror.add(block, isShared);
}

void Device::remove(uint64_t address) {
  const Lock lock(mutex);
  mirror.remove(address);
}

void Device::publish(uint64_t address, uint64_t size) {
  const Lock lock(mutex);
  mirror.publish({address, address + size});
}

bool Device::hasUnsentChanges() const {
  const Lock lock(mutex);
  return mirror.hasUnsentChanges();
}

bool Device::refresh(uint64_t address, uint64_t size) {
  Lock lock(mutex);
  const Range range{address, address + size};
  if (mirror.isStale(range))
    awaitIdle(lock);
  return attempt([&] { mirror.refresh(*processor, range); });
}

bool Device::share(uint64_t address) {
  Lock lock(mutex);
  if (mirror.isShared(address))
    return true;
  awaitIdle(lock);
  return attempt([&] { mirror.share(*processor, address); });
}

} // namespace vx::upstream
