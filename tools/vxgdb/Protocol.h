// What the agent, inside the user's program, and the stub say to each other.
//
// Whenever gdb stops, it freezes the whole program, and the simulator with it. So the stub is a
// process of its own, and never asks the agent anything. The agent speaks first and waits for the
// answer. At a stop it says where its state lies, and the stub reads and writes the program's
// memory.
#pragma once

#include "isa/backend/Fault.h"
#include "isa/backend/MemoryMap.h"
#include "isa/model/Lanes.h"

#include <atomic>
#include <string>
#include <tuple>
#include <vector>

namespace vx::debug {

using model::kLanes;
using model::LaneMask;
using model::Lanes;
using Index3 = std::array<uint32_t, 3>;

/// Names the folder that holds the stub's socket.
inline constexpr const char *kFolderVariable = "VORTEX_GDB_FOLDER";

/// gdb's numbers: the integer registers, the pc, and the float registers.
inline constexpr unsigned kPcRegister = 32;
inline constexpr unsigned kRegisters = 65;

/// The thread in focus seems to have these at an address that no device has. See BuiltIns.c.
struct BuiltIns {
  Index3 threadIdx, blockIdx, blockDim, gridDim;
};
inline constexpr uint64_t kBuiltInsAddress = uint64_t{1} << isa::kAddressBits;
/// The pc while no thread is in focus.
inline constexpr uint64_t kIdlePc = kBuiltInsAddress + 0x10000;

/// A warp's registers, in the agent's memory.
using RegisterTable = std::array<Lanes<uint64_t>, kRegisters>;

/// Also in the agent's memory.
struct Flags {
  std::atomic<uint8_t> hasNews = 1; ///< The agent should poll.
  std::atomic<uint8_t> runsKernel = 0;
};

enum class Tag : uint32_t {
  Hello, ///< The address of the Flags, with /proc/self/mem open. The answer is whether it may stay.
  Allocated,
  Freed,
  PlaceImage,  ///< The answer is an address.
  ImageLoaded, ///< An ImageFile.
  Poll,        ///< The answer to these two is Orders.
  Stopped,
  Answer,
};

struct Buffer {
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t host = 0;

  static auto fields(auto &self) { return std::tie(self.address, self.size, self.host); }
};

struct ImageFile {
  uint64_t address = 0;
  std::string bytes;

  static auto fields(auto &self) { return std::tie(self.address, self.bytes); }
};

/// A process never uses a warp's number twice. Each block takes this many, and 0 is none.
inline constexpr uint64_t kWarpNumbersPerBlock = 64;

struct Thread {
  uint64_t warp = 0;
  uint32_t lane = 0;

  uint64_t block() const { return warp / kWarpNumbersPerBlock; }
  static auto fields(auto &self) { return std::tie(self.warp, self.lane); }
};

enum class Activity : uint8_t { Running, AtBarrier, Finished };

struct WarpState {
  uint64_t number = 0;
  Activity activity = Activity::Running;
  LaneMask lanes = 0; ///< Those that are threads of the block.
  LaneMask active = 0;
  uint64_t registers = 0; ///< Where its RegisterTable is.
  Buffer stack;           ///< Lane 0's, with the host address of all lanes' rows.

  static auto fields(auto &self) {
    return std::tie(self.number, self.activity, self.lanes, self.active, self.registers,
                    self.stack);
  }
};

struct BlockState {
  Index3 index{};
  Buffer shared;
  std::vector<WarpState> warps;

  static auto fields(auto &self) { return std::tie(self.index, self.shared, self.warps); }
};

struct LaunchState {
  std::string kernel;
  Index3 gridDim{};
  Index3 blockDim{};
  std::vector<BlockState> blocks;

  static auto fields(auto &self) {
    return std::tie(self.kernel, self.gridDim, self.blockDim, self.blocks);
  }
};

enum class Reason : uint8_t { Stepped, Breakpoint, Watchpoint, Fault, Finding, Interrupt };

/// With the numbers of gdb's Z packets.
enum class Access : uint8_t { Write = 2, Read = 3, Any = 4 };

struct Stop {
  Reason reason = Reason::Interrupt;
  Thread thread = {};
  uint64_t address = 0; ///< That is watched or at fault.
  Access access = Access::Write;
  isa::FaultKind fault = isa::FaultKind::None;
  std::string finding = {};
  std::vector<LaunchState> launches = {};

  static auto fields(auto &self) {
    return std::tie(self.reason, self.thread, self.address, self.access, self.fault, self.finding,
                    self.launches);
  }
};

struct Breakpoint {
  uint64_t address = 0;
  /// gdb's agent expressions, of which one must hold. With none, all threads stop.
  std::vector<std::string> conditions = {};
  /// Else it stops once for each warp.
  bool stopsEachThread = false;
  /// For a breakpoint of gdb's own, the one thread that it is for.
  Thread owner = {};

  static auto fields(auto &self) {
    return std::tie(self.address, self.conditions, self.stopsEachThread, self.owner);
  }
};

struct Watchpoint {
  uint64_t address = 0;
  uint64_t size = 0;
  Access access = Access::Write;
  /// Each block has its own shared memory and stacks, at the same addresses. 0 for other memory.
  uint64_t block = 0;

  static auto fields(auto &self) {
    return std::tie(self.address, self.size, self.access, self.block);
  }
};

struct RegisterWrite {
  Thread thread;
  uint32_t number = 0;
  uint64_t value = 0;

  static auto fields(auto &self) { return std::tie(self.thread, self.number, self.value); }
};

struct Orders {
  /// Whether only the thread in focus is to go on, until it has moved and is outside the range.
  bool follows = false;
  Thread focus;
  uint64_t rangeBegin = 0;
  uint64_t rangeEnd = 0;

  bool interrupts = false;
  std::vector<Breakpoint> breakpoints;
  std::vector<Watchpoint> watchpoints;
  std::vector<RegisterWrite> writes;

  static auto fields(auto &self) {
    return std::tie(self.follows, self.focus, self.rangeBegin, self.rangeEnd, self.interrupts,
                    self.breakpoints, self.watchpoints, self.writes);
  }
};

} // namespace vx::debug
