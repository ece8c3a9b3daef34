// Finds the memory that each lane of an access falls in, and reports the lanes that fall in none.
#pragma once

#include "tools/vxcheck/checker/Access.h"
#include "tools/vxcheck/checker/Buffers.h"
#include "tools/vxcheck/checker/CheckedLaunch.h"
#include "tools/vxcheck/checker/History.h"

namespace vx::check {

/// A buffer, or one block's shared memory, during one launch.
struct Area {
  Area(uint64_t size, HistoryBudget *budget) : size(size), history(size, budget) {}

  uint64_t address = 0;
  const uint64_t size;
  uint8_t *host = nullptr;
  /// Null for shared memory.
  std::shared_ptr<Buffer> buffer;
  /// Null if all of it counts as defined.
  Definedness *definedness = nullptr;
  /// No thread can write below this address, or none can race there.
  uint64_t racesFrom = 0;
  History history;
  /// The Links that the launch has made with it, and whether a compare-and-swap loop has read it.
  unsigned links = 0;
  bool hasGuess = false;

  bool isShared() const { return !buffer; }
  bool isWrittenByHost() const {
    return buffer &&
           (buffer->use == isa::MemoryUse::Host || buffer->use == isa::MemoryUse::Imported);
  }
  bool mayBeUndefined() const { return definedness && !definedness->isComplete(); }
  uint64_t load(uint64_t at, unsigned bytes) const;
};

/// The lanes of an access that lie in one area.
struct Part {
  Area *area; ///< Null for those on their own stacks.
  LaneMask lanes;
};

class Areas {
public:
  Areas(CheckedLaunch &launch, Buffers &buffers) : launch(launch), buffers(buffers) {}

  /// The parts are valid until the next call. Lanes that are out of bounds are in none.
  std::span<const Part> locate(const Access &access, LaneMask lanes, Area &shared);
  /// The lanes that the last call has reported.
  LaneMask strayLanes() const { return strays; }

  /// Null if the address is in no live buffer.
  Area *find(uint64_t address);
  /// For an address that an access at `site` has legally touched.
  Object describe(const Site &site, uint64_t address);

  /// Of the buffers that the program itself has to order accesses to.
  std::vector<Footprint> footprints() const;
  void forgetHistory();
  /// Returns whether it had to forget some.
  bool boundHistory() { return budget.enforce(launch.settings.historyMegabytes << 20); }

private:
  uint64_t startOfGlobal(const isa::Note &variable, uint64_t accessed);
  LaneMask withinVariable(const Access &access, LaneMask lanes);
  LaneMask withinFrames(const Access &access, LaneMask lanes);
  Part locateFirst(const Access &access, LaneMask lanes, Area &shared);
  LaneMask withinHeapBlock(const Access &access, unsigned lane, const Buffer &heap);
  Object describeVariable(const isa::Note &variable, uint64_t begin, uint64_t address) const;
  void reportStray(const Access &access, unsigned lane, Area &shared);
  template <class Make> void report(const Access &access, unsigned lane, Kind kind, Make make);

  CheckedLaunch &launch;
  Buffers &buffers;
  HistoryBudget budget;
  std::unordered_map<const Buffer *, std::unique_ptr<Area>> areas;
  std::map<uint64_t, Area *> byAddress;
  /// By a hash of the instruction.
  std::array<Area *, 256> recent{};
  std::array<Part, kLanes> parts{};
  LaneMask strays = 0;
};

} // namespace vx::check
