// A driver library that speaks upstream's protocol, and has the limits of upstream's simulators and
// boards together. Like a simulator's, its command processor moves only while registers are read.

#include "runtime/upstream/Protocol.h"
#include "tests/runtime/upstream/driver/Core.h"

namespace vx::strict {
namespace {

using namespace upstream;

/// The command processor knows host memory by other addresses than the host does.
constexpr uint64_t kBusOffset = uint64_t{1} << 60;

class Device {
public:
  void write(uint32_t offset, uint32_t value) { registers[offset] = value; }

  uint32_t read(uint32_t offset) {
    advance();
    return registers[offset];
  }

  Device() {
    const auto field = [](Field part, uint64_t log2) { return log2 << part.shift; };
    constexpr unsigned kMebibyteLog2 = 20;
    set(Register::DeviceWord, field(kLanesField, std::countr_zero(settings.lanes)) |
                                  field(kWarpsField, std::countr_zero(settings.warps)) |
                                  field(kSocketsField, std::countr_zero(settings.cores)) |
                                  field(kSharedBytesField, settings.sharedLog2) |
                                  field(kBankMebibytesField, settings.memoryLog2 - kMebibyteLog2));
    set(Register::IsaFlags, kHasMultiplier | kHasFloats | kHasZicond | kHasSharedMemory |
                                (settings.xlen == 64 ? kIs64Bit | kHasDoubles : kIs64Bit / 2) |
                                (settings.hasAtomics ? kHasAtomics : 0) |
                                (settings.hasL2 ? kHasL2 : 0) |
                                (settings.hasTensorUnit ? kHasTensorUnit : 0));
  }

  /// By bus address.
  std::map<uint64_t, std::vector<uint8_t>> hostMemory;

private:
  uint32_t &narrow(Register offset) { return registers[static_cast<uint32_t>(offset)]; }
  uint32_t &high(Register offset) { return registers[static_cast<uint32_t>(offset) + 4]; }
  uint64_t wide(Register offset) { return uint64_t{high(offset)} << 32 | narrow(offset); }
  void set(Register offset, uint64_t value) {
    narrow(offset) = value;
    high(offset) = value >> 32;
  }

  uint8_t *hostLine(uint64_t address) {
    const auto after = hostMemory.upper_bound(address);
    if (after == hostMemory.begin() ||
        address + kLineBytes > std::prev(after)->first + std::prev(after)->second.size())
      fail("the command processor was given host memory that is not the driver's");
    return std::prev(after)->second.data() + (address - std::prev(after)->first);
  }

  void advance() {
    const uint64_t head = narrow(Register::Finished) * kLineBytes;
    if (!narrow(Register::Control) || !narrow(Register::QueueControl) ||
        head == wide(Register::Tail))
      return;
    Command command;
    const uint64_t ringBytes = uint64_t{1} << narrow(Register::RingLog2);
    std::memcpy(&command, hostLine(wide(Register::RingAddress) + head % ringBytes), sizeof command);
    if (perform(command.opcode, command.arguments[0], command.arguments[1], command.arguments[2]))
      ++narrow(Register::Finished);
  }

  /// Gives whether it has finished.
  bool perform(Opcode opcode, uint64_t first, uint64_t second, uint64_t third) {
    switch (opcode) {
    case Opcode::CopyToDevice:
    case Opcode::CopyFromDevice:
    case Opcode::CopyOnDevice:
      copy(opcode, first, second, third);
      return true;
    case Opcode::WriteDcr:
      if (first > static_cast<uint32_t>(isa::Dcr::ClusterDimZ))
        fail("a write to a configuration register that upstream lacks");
      dcrs.values.at(first) = second;
      return true;
    case Opcode::ReadDcr:
      narrow(Register::DcrValue) = counter(second);
      return true;
    case Opcode::Launch:
      return launch();
    case Opcode::FlushCaches:
      flushesDue -= flushesDue > 0 && first == settings.cores;
      return true;
    }
    fail("an unknown command");
  }

  void copy(Opcode opcode, uint64_t target, uint64_t source, uint64_t size) {
    if ((target | source | size) % kLineBytes != 0)
      fail("a copy of part of a line");
    if (flushesDue != 0)
      fail("a copy before a kernel's last stores have left the caches");
    for (uint64_t done = 0; done < size; done += kLineBytes)
      std::memcpy(
          opcode == Opcode::CopyFromDevice ? hostLine(target + done) : memory.at(target + done),
          opcode == Opcode::CopyToDevice ? hostLine(source + done) : memory.at(source + done),
          kLineBytes);
  }

  /// An instruction takes a cycle, and the counters start again at each launch.
  uint32_t counter(uint32_t tag) const {
    constexpr uint32_t kHighHalf = 32 << 16;
    const bool isFirstCore = tag % (1 << 16) == 0;
    return isFirstCore ? instructions >> (tag & kHighHalf ? 32 : 0) : 0;
  }

  bool launch() {
    if (!core)
      core.emplace(settings, memory, dcrs);
    if (!core->advance())
      return false;
    instructions = core->instructions;
    core.reset();
    flushesDue = 2;
    return true;
  }

  const Settings settings;
  const Memory memory{settings};
  std::map<uint32_t, uint32_t> registers;
  isa::DcrFile dcrs;
  std::optional<Core> core;
  uint64_t instructions = 0;
  unsigned flushesDue = 0;
};

Device &deviceOf(void *context) { return *static_cast<Device *>(context); }

int open(void **context) {
  *context = new Device;
  return 0;
}

int close(void *context) {
  delete &deviceOf(context);
  return 0;
}

int writeRegister(void *context, uint32_t offset, uint32_t value) {
  deviceOf(context).write(offset, value);
  return 0;
}

int readRegister(void *context, uint32_t offset, uint32_t *value) {
  *value = deviceOf(context).read(offset);
  return 0;
}

int allocate(void *context, uint64_t size, void **host, uint64_t *address) {
  auto &blocks = deviceOf(context).hostMemory;
  *address = kBusOffset + (uint64_t{blocks.size()} << 32);
  std::vector<uint8_t> &block = blocks[*address];
  block.resize(size);
  poison(block.data(), size);
  *host = block.data();
  return 0;
}

int release(void *context, uint64_t address) {
  return deviceOf(context).hostMemory.erase(address) == 1 ? 0 : -1;
}

} // namespace
} // namespace vx::strict

extern "C" [[gnu::visibility("default")]] int vx_dev_init(vx::upstream::Callbacks *callbacks) {
  using namespace vx::strict;
  *callbacks = {open, close, writeRegister, readRegister, allocate, release};
  return 0;
}
