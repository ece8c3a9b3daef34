// What upstream Vortex 3.0's driver libraries offer: the registers of a command processor, and host
// memory from which it takes commands and data.
#pragma once

#include <cstdint>

namespace vx::upstream {

/// The library's vx_dev_init fills this in. Each gives 0 for success.
struct Callbacks {
  int (*open)(void **context);
  int (*close)(void *context);
  int (*writeRegister)(void *context, uint32_t offset, uint32_t value);
  int (*readRegister)(void *context, uint32_t offset, uint32_t *value);
  int (*allocate)(void *context, uint64_t size, void **host, uint64_t *address);
  int (*free)(void *context, uint64_t address);
};

/// The high half of a 64-bit value is 4 bytes on.
enum class Register : uint32_t {
  Control = 0x000,
  Features = 0x008,
  DeviceWord = 0x018,
  IsaFlags = 0x020,
  RingAddress = 0x100,
  HeadAddress = 0x108,
  CompletionAddress = 0x110,
  RingLog2 = 0x118,
  QueueControl = 0x11C,
  Tail = 0x120,     ///< In bytes, never wrapped. Writing it submits.
  Finished = 0x128, ///< A count of commands.
  DcrValue = 0x130,
};

enum class Opcode : uint8_t {
  CopyToDevice = 0x01, ///< Target, source, size; so are the next two.
  CopyFromDevice = 0x02,
  CopyOnDevice = 0x03,
  WriteDcr = 0x04,    ///< Address, value.
  ReadDcr = 0x05,     ///< Address, tag.
  Launch = 0x06,      ///< Finishes when the kernel does.
  FlushCaches = 0x0A, ///< The number of cores.
};

/// A board's copy engine moves only whole lines of this size. A command takes one too.
inline constexpr uint64_t kLineBytes = 64;

struct [[gnu::packed]] Command {
  Opcode opcode;
  uint8_t flags[3];
  uint64_t arguments[3];
  uint8_t padding[kLineBytes - 28];
};
static_assert(sizeof(Command) == kLineBytes);

/// A part of the device word, which holds the base-2 logarithm of a number.
struct Field {
  unsigned shift;
  unsigned width;

  constexpr unsigned in(uint64_t word) const { return word >> shift & ((1U << width) - 1); }
};

inline constexpr Field kLanesField{8, 3};
inline constexpr Field kWarpsField{11, 3};
inline constexpr Field kSocketCoresField{14, 3};
inline constexpr Field kSocketsField{17, 3};
inline constexpr Field kClustersField{20, 3};
inline constexpr Field kSharedBytesField{26, 8};
inline constexpr Field kBanksField{34, 3};
inline constexpr Field kBankMebibytesField{37, 5};

/// Of the ISA flags.
inline constexpr uint64_t kHasAtomics = uint64_t{1} << 0;
inline constexpr uint64_t kHasDoubles = uint64_t{1} << 3;
inline constexpr uint64_t kHasFloats = uint64_t{1} << 5;
inline constexpr uint64_t kHasMultiplier = uint64_t{1} << 12;
inline constexpr uint64_t kIs64Bit = uint64_t{1} << 31;
inline constexpr uint64_t kHasL2 = uint64_t{1} << 34;
inline constexpr uint64_t kHasL3 = uint64_t{1} << 35;
inline constexpr uint64_t kHasSharedMemory = uint64_t{1} << 36;
inline constexpr uint64_t kHasZicond = uint64_t{1} << 37;
inline constexpr uint64_t kHasTensorUnit = uint64_t{1} << 41;

/// Of Register::Features.
inline constexpr uint32_t kHasMmu = 1U << 24;

} // namespace vx::upstream
