#include "runtime/upstream/CommandProcessor.h"

#include "support/Ranges.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include <dlfcn.h>

namespace vx::upstream {
namespace {

using isa::Dcr;

constexpr uint32_t kRingLog2 = 16;
constexpr uint64_t kRingBytes = uint64_t{1} << kRingLog2;
constexpr uint64_t kStagingBytes = uint64_t{1} << 20;
/// A run of zeros that is longer than this is spread from such a seed, within the device.
constexpr uint64_t kZeroSeedBytes = 1024;
/// For any command but a launch.
constexpr std::chrono::seconds kPatience{120};

/// A simulator's destructors would free what the thread of its running kernel uses.
void skipDriversDestructors(int status, void * /*unused*/) {
  std::fflush(nullptr);
  std::_Exit(status);
}

void check(int status, const char *what) {
  if (status != 0)
    throw std::runtime_error(std::string("its driver could not ") + what);
}

Register highHalfOf(Register offset) {
  return static_cast<Register>(static_cast<uint32_t>(offset) + sizeof(uint32_t));
}

/// The library stays loaded, since a simulator may have threads and destructors of its own.
Callbacks loadDriver(const std::string &path) {
  const std::string file = std::filesystem::absolute(path);
  void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) {
    std::string problem = dlerror();
    if (problem.find("undefined symbol") != std::string::npos)
      problem += "; vxcc's own libsimx.so and librtlsim.so must not be on the library search path";
    throw std::runtime_error(problem);
  }
  auto *initialize = reinterpret_cast<int (*)(Callbacks *)>(dlsym(library, "vx_dev_init"));
  if (!initialize)
    throw std::runtime_error(file + " does not define vx_dev_init; name a driver library of "
                                    "Vortex 3.0, such as libvortex-simx.so");
  // The table has no size, so a later release must find room for more.
  Callbacks tables[8]{};
  check(initialize(tables), "start");
  const Callbacks &table = tables[0];
  if (!table.open || !table.close || !table.writeRegister || !table.readRegister ||
      !table.allocate || !table.free)
    throw std::runtime_error(file + " lacks a callback of Vortex 3.0's drivers");
  if (tables[1].open)
    throw std::runtime_error(file + " has more callbacks than Vortex 3.0's drivers, so it is "
                                    "from another release");
  return table;
}

} // namespace

CommandProcessor::CommandProcessor(const std::string &libraryPath)
    : driver(loadDriver(libraryPath)) {
  check(driver.open(&context), "open the device");
  ring = allocate(kRingBytes);
  slots = allocate(2 * kLineBytes);
  staging = allocate(kStagingBytes);
  writeWideRegister(Register::RingAddress, ring.address);
  writeWideRegister(Register::HeadAddress, slots.address);
  writeWideRegister(Register::CompletionAddress, slots.address + kLineBytes);
  writeRegister(Register::RingLog2, kRingLog2);
  writeRegister(Register::QueueControl, 1);
  writeRegister(Register::Control, 1);
}

CommandProcessor::~CommandProcessor() {
  if (isLaunching) {
    on_exit(skipDriversDestructors, nullptr);
    return;
  }
  for (const HostMemory &memory : {staging, slots, ring})
    driver.free(context, memory.address);
  driver.close(context);
}

CommandProcessor::HostMemory CommandProcessor::allocate(uint64_t size) {
  void *host = nullptr;
  uint64_t address = 0;
  check(driver.allocate(context, size, &host, &address), "allocate host memory");
  return {static_cast<uint8_t *>(std::memset(host, 0, size)), address};
}

uint32_t CommandProcessor::readRegister(Register offset) {
  uint32_t value = 0;
  check(driver.readRegister(context, static_cast<uint32_t>(offset), &value), "read a register");
  return value;
}

uint64_t CommandProcessor::readWideRegister(Register offset) {
  const uint64_t low = readRegister(offset);
  return uint64_t{readRegister(highHalfOf(offset))} << 32 | low;
}

void CommandProcessor::writeRegister(Register offset, uint32_t value) {
  check(driver.writeRegister(context, static_cast<uint32_t>(offset), value), "write a register");
}

void CommandProcessor::writeWideRegister(Register offset, uint64_t value) {
  writeRegister(offset, value);
  writeRegister(highHalfOf(offset), value >> 32);
}

void CommandProcessor::submit(Opcode opcode, uint64_t first, uint64_t second, uint64_t third) {
  const Command command{opcode, {}, {first, second, third}, {}};
  std::memcpy(ring.host + submitted * kLineBytes % kRingBytes, &command, sizeof command);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  writeWideRegister(Register::Tail, ++submitted * kLineBytes);
}

bool CommandProcessor::isIdle() {
  const bool hasCaughtUp = readRegister(Register::Finished) == static_cast<uint32_t>(submitted);
  std::atomic_thread_fence(std::memory_order_acquire);
  return hasCaughtUp;
}

// A simulated command processor moves on only while its registers are read, so this does not sleep.
void CommandProcessor::run(Opcode opcode, uint64_t first, uint64_t second, uint64_t third) {
  submit(opcode, first, second, third);
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!isIdle())
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("its command processor does not answer");
}

void CommandProcessor::write(uint64_t address, std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const uint64_t offset = address % kLineBytes;
    uint64_t size = std::min(roundDown(bytes.size(), kLineBytes), kStagingBytes);
    if (offset == 0 && size != 0) {
      writeLines(address, bytes.first(size));
    } else {
      size = std::min(bytes.size(), kLineBytes - offset);
      uint8_t line[kLineBytes];
      read(address - offset, line);
      std::ranges::copy(bytes.first(size), line + offset);
      writeLines(address - offset, line);
    }
    address += size;
    bytes = bytes.subspan(size);
  }
}

void CommandProcessor::writeLines(uint64_t address, std::span<const uint8_t> bytes) {
  const bool isZeros = bytes[0] == 0 && std::memcmp(&bytes[0], &bytes[1], bytes.size() - 1) == 0;
  uint64_t done = isZeros ? std::min(bytes.size(), kZeroSeedBytes) : bytes.size();
  std::memcpy(staging.host, bytes.data(), done);
  run(Opcode::CopyToDevice, address, staging.address, done);
  bytesWritten += done;
  for (; done < bytes.size(); done *= 2)
    run(Opcode::CopyOnDevice, address + done, address, std::min(done, bytes.size() - done));
}

void CommandProcessor::read(uint64_t address, std::span<uint8_t> bytes) {
  while (!bytes.empty()) {
    const uint64_t offset = address % kLineBytes;
    const uint64_t size = std::min(bytes.size(), kStagingBytes - offset);
    const uint64_t lineBytes = roundUp(offset + size, kLineBytes);
    run(Opcode::CopyFromDevice, staging.address, address - offset, lineBytes);
    bytesRead += lineBytes;
    std::memcpy(bytes.data(), staging.host + offset, size);
    address += size;
    bytes = bytes.subspan(size);
  }
}

void CommandProcessor::startLaunch(const isa::DcrFile &dcrs) {
  for (auto number = static_cast<uint32_t>(Dcr::StartAddressLow);
       number <= static_cast<uint32_t>(Dcr::ClusterDimZ); ++number)
    run(Opcode::WriteDcr, number, dcrs.values[number]);
  isLaunching = true;
  submit(Opcode::Launch);
}

bool CommandProcessor::hasLaunchEnded() {
  // A simulator needs several reads to notice the end and to count the command.
  constexpr int kReads = 8;
  for (int count = 0; count < kReads && isLaunching; ++count)
    isLaunching = !isIdle();
  return !isLaunching;
}

// A kernel's last stores may still be on their way during the first flush.
void CommandProcessor::flushCaches(uint32_t cores) {
  run(Opcode::FlushCaches, cores);
  run(Opcode::FlushCaches, cores);
}

uint64_t CommandProcessor::readCounter(isa::Csr counter, uint32_t core) {
  constexpr uint32_t kHighHalves = 32;
  const auto readHalf = [&](uint32_t index) -> uint64_t {
    run(Opcode::ReadDcr, static_cast<uint32_t>(Dcr::ReadCounter), index << 16 | core);
    return readRegister(Register::DcrValue);
  };
  const uint32_t index = static_cast<uint32_t>(counter) - isa::kFirstCounterCsr;
  const uint64_t low = readHalf(index);
  return readHalf(index + kHighHalves) << 32 | low;
}

std::chrono::microseconds pollingPause(std::chrono::steady_clock::duration age) {
  using std::chrono::microseconds;
  return std::clamp(duration_cast<microseconds>(age / 8), microseconds(20), microseconds(2000));
}

} // namespace vx::upstream
