// A warp as the engine runs it, and the loop that interprets it.
#pragma once

#include "isa/model/AddressSpace.h"
#include "simx/engine/Barriers.h"
#include "simx/engine/Commons.h"
#include "simx/engine/Pace.h"

namespace vx::simx {

enum class WarpStatus : uint8_t {
  Running,
  Paused,    ///< Lets the other warps catch up; see Pace.h.
  AtBarrier, ///< Has reached a barrier of its block, which says whether it may go on.
  AtCoreBarrier,
  Spawning,
  Retired,
};

/// The CSRs that keep their value for as long as a warp keeps its slot.
inline constexpr isa::Csr kSteadyCsrs[] = {
    isa::Csr::KernelEntry, isa::Csr::Mhartid,    isa::Csr::SharedWindowBase,
    isa::Csr::ThreadIdX,   isa::Csr::BlockDimX,  isa::Csr::BlockSharedBase,
    isa::Csr::BlockSlot,   isa::Csr::BlockWarps, isa::Csr::ThreadIdY,
    isa::Csr::BlockDimY,   isa::Csr::GridDimX,   isa::Csr::GridDimY,
    isa::Csr::LaneId,      isa::Csr::WarpRank,   isa::Csr::ThreadIdZ,
    isa::Csr::BlockDimZ,   isa::Csr::GridDimZ};

struct Warp : WarpState {
  Commons *commons = nullptr;
  Barriers *barriers = nullptr;
  AddressSpace memory;
  Window sharedWindow;
  /// Lane 0's stack. Its `host` is the first row, so addresses in it do not map by addition.
  Window stackWindow;
  Form stackForm = kUniform; ///< The context's.
  std::array<Patterned, std::size(kSteadyCsrs)> steadyCsrs;

  Op *next = nullptr;
  /// Each instruction burns one. The warp gives way at the first control instruction after it has
  /// run out.
  int64_t fuel = 0;
  int64_t fuelWhenCounted = 0;
  WarpStatus status = WarpStatus::Retired;

  /// The operands of wspawn, or in `requestedCount` that of a barrier across cores.
  uint64_t requestedCount = 0;
  uint64_t requestedPc = 0;
  /// The instruction at which it last stopped, to name in a deadlock.
  uint64_t stoppedAt = 0;

  Pace pace;

  /// What translated code needs to know of a warp that comes in; see CallPath.h.
  struct Parting {
    LaneMask firstGroup;
    uint64_t callPath;
  };
  uint64_t callPath = 0;
  std::array<Parting, kLanes - 1> partings; ///< Beside `divergences`.

  Registers regs;

  /// For the slot's first use in a launch.
  void place(const Grid &launchGrid, Placement where, AddressSpace view);

  /// For each use of the slot. The mask is left to the caller.
  void beginBlock(const Index3 &block) {
    dispatch(block);
    pace = {};
    callPath = 0;
  }

  bool canRun() const { return status == WarpStatus::Running && fuel > 0; }

  /// Any CSR but those of isTimingCsr. The form is kWide if the lanes have no known pattern.
  Patterned patternedCsr(isa::Csr csr) const;

  /// Brings the counters up to date, which is due before the mask changes.
  void count() {
    const uint64_t executed = fuelWhenCounted - fuel;
    fuelWhenCounted = fuel;
    commons->counters += {executed, executed * regs.activeCount};
  }

  /// A lane's value in any register, whether the lane is active or not.
  uint64_t peek(Reg reg, unsigned lane) const;
  /// A register that the instruction at hand reads. The inactive lanes' values mean nothing.
  Lanes<uint64_t> activeValues(Reg reg) const;
};

/// The block's shared memory, or a region that the instruction may access. If any such window holds
/// `address`, this one does.
inline const Window &findWindow(const Warp &warp, const Op &op, uint64_t address) {
  if (address - isa::kSharedWindowBase < isa::kSharedWindowBytes)
    return warp.sharedWindow;
  const Window &window = warp.commons->windows[op.windowIndex];
  if (!window.covers(address, 0)) [[unlikely]]
    warp.commons->moveWindow(op.windowIndex, address);
  return window;
}

/// An observer sees each instruction just before it executes. This one compiles to nothing.
struct NoObserver {
  void beforeInstruction(const Warp &, const Op &) {}
};

/// Decodes the instruction if need be, and gets its registers ready.
inline void prepare(Warp &warp, Op &op) {
  if (op.handler == nullptr) [[unlikely]]
    warp.commons->code.decode(warp, op);
  Registers &regs = warp.regs;
  if (((regs.missing & (op.reads | op.writes)) | (regs.surplus & op.writes)) != 0) [[unlikely]] {
    warp.commons->engine.settle(warp, op.reads, op.writes);
    regs.missing &= ~op.writes;
  }
}

bool keepPace(Warp &warp, const Op &access);

/// Whether the warp's turn ends before this instruction, which has been prepared; see Pace.h.
inline bool mustPause(Warp &warp, const Op &op) {
  return op.mayShareData && warp.pace.pauses < kMaxPauses && keepPace(warp, op);
}

/// Runs the warp up to and including its next control instruction, or to a pause. After a
/// WarpFault, `warp.next` is the instruction at fault.
template <class Observer> void interpret(Warp &warp, Observer &observer) {
  Op *op = warp.next;
  for (bool isLast = false; !isLast; warp.next = op) {
    prepare(warp, *op);
    if (mustPause(warp, *op))
      return;
    observer.beforeInstruction(warp, *op);
    --warp.fuel;
    isLast = op->isControl;
    op = op->handler(warp, *op);
  }
}

} // namespace vx::simx
