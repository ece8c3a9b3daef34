// Decides which warps run, and when the device stops. One thread at a time may use it.
//
// The simulator runs one warp after another, so when one reaches a breakpoint the others may not
// even have started. A user expects them nearby. So that warp is held, and the others *gather*:
// they run until they too are at a breakpoint's address, wait at a barrier, or have had some time.
//
// A step *follows* the thread in focus. Other warps run only as far as it needs them, and pass
// breakpoints meanwhile.
#pragma once

#include "simx/device/Watcher.h"
#include "tools/vxgdb/agent/Link.h"
#include "tools/vxgdb/agent/Watches.h"

#include <bitset>

namespace vx::debug {

class Control final : public simx::Gate {
public:
  explicit Control(Link &link) : link(link) {}

  void add(ResidentLaunch &launch);
  void remove(ResidentLaunch &launch);
  /// The number of a new block's first warp.
  uint64_t numberBlock() { return nextNumber += kWarpNumbersPerBlock; }
  bool holdsWarps() const;

  /// Takes new orders, if there are any.
  void attend() {
    if (link.flags.hasNews.load(std::memory_order_relaxed) != 0)
      poll();
  }
  /// Whether the warp may run. endTurn follows in either case.
  bool beginTurn(ResidentLaunch &launch, ResidentWarp &resident);
  bool admits(simx::Warp &warp) override {
    const uint64_t pc = warp.next->pc;
    if (isCareful || warp.mask != last.mask || mayBreakAt[slotOf(pc)]) [[unlikely]]
      return examine();
    last.pc = pc;
    return true;
  }
  void endTurn();

  /// In the launch that last had a turn. If it is not resident, the nearest that is.
  Thread findThread(std::optional<Index3> block, std::optional<Index3> thread) const;
  /// For a fault or a finding. Returns when the user goes on.
  void stopFor(Stop stop);

private:
  enum class Phase : uint8_t { Running, Gathering, Following };

  static constexpr size_t kSlots = 4096;
  static size_t slotOf(uint64_t pc) { return pc / isa::kInstructionBytes % kSlots; }

  void poll();
  void adopt(Orders newOrders);
  void halt(Stop stop);
  ResidentWarp *find(uint64_t number) const;
  bool mayRun(const ResidentWarp &resident) const;
  void updateCare();

  bool examine();
  void noteOutcome();
  const Breakpoint *breakpointAt(uint64_t pc) const;
  LaneMask hitsOf(const Breakpoint &breakpoint) const;
  std::optional<Reason> endOfStep() const;
  bool holdAtBreakpoint();
  bool hasGathered() const;
  void reportGathering();

  Link &link;
  std::vector<ResidentLaunch *> launches;
  uint64_t nextNumber = 0;

  Orders orders;
  std::bitset<kSlots> mayBreakAt;
  Watches watches;
  Phase phase = Phase::Running;

  struct {
    ResidentLaunch *launch = nullptr;
    uint64_t newestNumber = 0; ///< Blocks that start later take no part.
  } gathering;

  struct {
    ResidentWarp *focus = nullptr;
    uint64_t firstPc = 0;
    bool hasMoved = false;
    unsigned turns = 0;
  } following;

  // Of the turn.
  ResidentLaunch *currentLaunch = nullptr;
  ResidentWarp *current = nullptr;
  bool isCareful = false; ///< Every instruction is examined.
  /// The instruction that was last admitted.
  struct {
    uint64_t pc = 0;
    LaneMask mask = 0;
    /// If it was examined, the warp's fuel before it, which tells whether it then ran.
    std::optional<int64_t> fuel;
  } last;
};

} // namespace vx::debug
