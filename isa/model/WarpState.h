// All of a warp's architectural state but its registers, and the rules by which that changes. The
// reference model and the fast engine share it, and differ in how they hold and compute registers.
#pragma once

#include "isa/backend/Fault.h"
#include "isa/instructions/Csr.h"
#include "isa/model/Grid.h"
#include "isa/model/Operation.h"

#include <optional>

namespace vx::model {

/// Thrown by an instruction that faults, and caught where the warp's pc is known.
struct WarpFault {
  isa::FaultKind kind;
  unsigned lane;
  std::optional<uint64_t> address;
};

/// Where a warp runs.
struct Placement {
  uint32_t core = 0;
  uint32_t warpSlot = 0;
  uint32_t blockSlot = 0;
  uint32_t rank = 0;         ///< Within its block.
  uint32_t sharedOffset = 0; ///< Of its block's share, in the core's shared memory.
};

/// Where a warp goes on.
struct Continuation {
  LaneMask mask;
  uint64_t pc;
};

struct Divergence {
  uint64_t resumePc;
  LaneMask mask;
  bool inSecondGroup;
};

/// What lr leaves for sc, which succeeds if the memory still holds the value.
struct Reservation {
  uint64_t address;
  uint64_t value;
};

/// A warp slot that is used again resumes this far before the end of the instruction that retired
/// it.
inline constexpr uint64_t kDispatchWindowBytes = 20;

struct WarpState {
  const Grid *grid = nullptr;
  Placement placement;
  Index3 blockIndex{};
  LaneMask mask = 0;
  uint32_t depth = 0; ///< Of the divergence stack.
  LaneMask reservedLanes = 0;
  uint8_t floatFlags = 0;
  uint8_t dynamicRounding = 0;
  uint64_t scratch = 0;

  struct TrapRegisters {
    uint64_t status = 0, vector = 0, pc = 0, cause = 0, value = 0, addressTranslation = 0;
    LaneMask mask = 0;
  } trap;

  std::array<Divergence, kLanes - 1> divergences;
  Lanes<Reservation> reservations;

  /// For the slot's first use in a launch.
  void place(const Grid &launchGrid, Placement where);

  /// For each use of the slot. The mask is left to the caller.
  void dispatch(const Index3 &block) {
    blockIndex = block;
    scratch = grid->arguments;
    depth = 0;
    reservedLanes = 0;
  }

  uint64_t hart(unsigned lane) const {
    const uint64_t warpsBefore = grid->privateHarts ? 0 : placement.core * grid->shape.warpsPerCore;
    return (warpsBefore + placement.warpSlot) * kLanes + lane;
  }
  Index3 threadIndex(unsigned lane) const { return grid->threadIndex(placement.rank, lane); }
  uint64_t sharedBase() const { return isa::kSharedWindowBase + placement.sharedOffset; }

  /// Faults the whole warp, in the name of its lowest active lane.
  [[noreturn]] void fail(isa::FaultKind kind) const;
  isa::Fault record(const WarpFault &fault, uint64_t pc) const;

  /// These change all but the mask and the pc, which they return. `ayes` are the active lanes whose
  /// condition is true, and `nextPc` follows the instruction.
  LaneMask split(LaneMask ayes, uint64_t nextPc);
  Continuation join(uint64_t token, uint64_t nextPc);
  Continuation enterTrap(Action action, uint64_t pc);

  /// The mode that an instruction's rounding field stands for.
  isa::RoundingMode rounding(isa::RoundingMode field) const;

  /// Whether the lane's reservation is for `address`. It is gone afterwards, and if it was, so are
  /// those of other lanes for that address.
  bool takeReservation(unsigned lane, uint64_t address);

  /// Reads any CSR but those of isTimingCsr.
  uint64_t readCsr(isa::Csr csr, unsigned lane) const;
  /// Does the writing half of a CSR instruction, if it has one. `old` is what it read.
  void updateCsr(const isa::Instruction &instruction, uint64_t old, uint64_t rs1);
};

/// The counters and the mask of active warps, which depend on how warps are scheduled.
constexpr bool isTimingCsr(uint32_t number) {
  return (isa::kFirstCounterCsr <= number && number <= isa::kLastCounterCsr) ||
         isa::Csr{number} == isa::Csr::ActiveWarps;
}

/// Of three CSRs that begin with `x`, which one this is.
constexpr unsigned axisOf(isa::Csr csr, isa::Csr x) {
  return static_cast<unsigned>(csr) - static_cast<unsigned>(x);
}

constexpr bool isThreadId(isa::Csr csr) {
  return isa::Csr::ThreadIdX <= csr && csr <= isa::Csr::ThreadIdZ;
}

constexpr bool differsByLane(isa::Csr csr) {
  return isThreadId(csr) || csr == isa::Csr::LaneId || csr == isa::Csr::Mhartid;
}

/// Whether a CSR instruction writes.
bool writesCsr(const isa::Instruction &instruction);

/// The barrier that the operands of bar, bar.arrive or bar.wait name.
struct BarrierRequest {
  uint32_t slot;
  uint32_t number;
  bool acrossCores;
  uint32_t operand; ///< The count, or the phase.

  /// Nothing if there is no such barrier or count.
  static std::optional<BarrierRequest> tryToParse(const isa::DeviceShape &shape, Action action,
                                                  uint64_t rs1, uint64_t rs2);

  /// Faults instead.
  static BarrierRequest parse(const WarpState &warp, Action action, uint64_t rs1, uint64_t rs2) {
    if (const std::optional<BarrierRequest> request =
            tryToParse(warp.grid->shape, action, rs1, rs2))
      return *request;
    warp.fail(isa::FaultKind::IllegalInstruction);
  }
};

inline std::optional<BarrierRequest> BarrierRequest::tryToParse(const isa::DeviceShape &shape,
                                                                Action action, uint64_t rs1,
                                                                uint64_t rs2) {
  const auto id = static_cast<uint32_t>(rs1);
  const BarrierRequest request{.slot = id & 0xFF,
                               .number = (id >> 8) & 0x7FFFFF,
                               .acrossCores = id >> 31 != 0,
                               .operand = static_cast<uint32_t>(rs2)};
  const bool exists = request.slot < shape.warpsPerCore && request.number < shape.barriersPerBlock;
  // Bit 31 of a count would announce asynchronous copies, which this device lacks.
  const bool countIsValid = action == Action::BarWait || static_cast<int32_t>(rs2) > 0;
  if (!exists || !countIsValid || (request.acrossCores && action != Action::Bar))
    return std::nullopt;
  return request;
}

} // namespace vx::model
