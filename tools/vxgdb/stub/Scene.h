// What gdb sees of the device: its memory at all times, and at a stop the thread in focus.
#pragma once

#include "tools/vxgdb/Channel.h"
#include "tools/vxgdb/stub/Libraries.h"

#include <map>

namespace vx::debug {

/// The debugged program's own memory.
class ProcessMemory {
public:
  explicit ProcessMemory(Descriptor file = Descriptor()) : file(std::move(file)) {}

  /// These fail once the process has ended.
  bool read(uint64_t address, void *bytes, size_t size) const;
  bool write(uint64_t address, const void *bytes, size_t size) const;

private:
  Descriptor file;
};

struct Focus {
  const LaunchState *launch;
  const BlockState *block;
  const WarpState *warp;
  uint32_t lane;

  Thread thread() const { return {warp->number, lane}; }
  unsigned rank() const { return warp - block->warps.data(); }
  BuiltIns builtIns() const;
};

class Scene {
public:
  explicit Scene(const Libraries &libraries) : libraries(libraries) {}

  ProcessMemory process;
  std::map<uint64_t, Buffer> buffers; ///< By address.

  void show(std::optional<Stop> newStop);
  const std::optional<Stop> &stop() const { return shown; }
  const std::optional<Focus> &focus() const { return focused; }
  Thread focusedThread() const { return focused ? focused->thread() : Thread(); }
  /// False if the stop has no such thread.
  bool moveFocus(Thread thread);

  Lanes<uint64_t> registerOf(const WarpState &warp, unsigned number) const;
  /// Of the thread in focus.
  std::array<uint64_t, kRegisters> registers() const;
  bool writeRegister(unsigned number, uint64_t value);
  std::vector<RegisterWrite> takeWrites() { return std::exchange(writes, {}); }

  /// As many of the bytes as exist.
  std::string read(uint64_t address, uint64_t size) const;
  bool write(uint64_t address, llvm::StringRef bytes) const;

private:
  /// The bytes from `address` on that lie together in the process. The size is 0 if there are none.
  Buffer locate(uint64_t address) const;
  std::string readPiece(uint64_t address, uint64_t size) const;

  const Libraries &libraries;
  std::optional<Stop> shown;
  std::optional<Focus> focused;
  std::vector<RegisterWrite> writes;
};

} // namespace vx::debug
