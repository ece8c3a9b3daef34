#include "isa/model/WarpState.h"

#include <string_view>

namespace vx::model {
namespace {

using isa::Csr;
using isa::FaultKind;

constexpr unsigned kFlagBits = 5;
constexpr unsigned kRoundingBits = 3;
constexpr uint64_t kBreakpointCause = 3;
constexpr uint64_t kEnvironmentCallCause = 11;

constexpr uint64_t kMisa = [] {
  uint64_t bits = uint64_t{2} << 62; // 64-bit registers.
  for (const char extension : std::string_view("IMAFDX"))
    bits |= uint64_t{1} << (extension - 'A');
  return bits;
}();

} // namespace

void WarpState::place(const Grid &launchGrid, Placement where) {
  grid = &launchGrid;
  placement = where;
  floatFlags = 0;
  dynamicRounding = 0;
  trap = {};
}

void WarpState::fail(FaultKind kind) const { throw WarpFault{kind, lowestLane(mask), {}}; }

isa::Fault WarpState::record(const WarpFault &fault, uint64_t pc) const {
  return {.kind = fault.kind,
          .block = blockIndex,
          .thread = threadIndex(fault.lane),
          .pc = pc,
          .address = fault.address.value_or(pc)};
}

LaneMask WarpState::split(LaneMask ayes, uint64_t nextPc) {
  const LaneMask noes = mask & ~ayes;
  if (ayes == 0 || noes == 0)
    return mask;
  if (depth == divergences.size())
    fail(FaultKind::UnbalancedJoin);
  divergences[depth++] = {nextPc, mask, false};
  return std::popcount(ayes) <= std::popcount(noes) ? ayes : noes;
}

Continuation WarpState::join(uint64_t token, uint64_t nextPc) {
  if (token == depth)
    return {mask, nextPc};
  if (depth == 0 || token != depth - 1)
    fail(FaultKind::UnbalancedJoin);

  Divergence &top = divergences[depth - 1];
  if (!top.inSecondGroup) {
    top.inSecondGroup = true;
    return {top.mask & ~mask, top.resumePc};
  }
  --depth;
  return {top.mask, nextPc};
}

Continuation WarpState::enterTrap(Action action, uint64_t pc) {
  if (trap.vector == 0)
    fail(FaultKind::Trap);
  trap.pc = pc;
  trap.mask = mask;
  trap.cause = action == Action::Ecall ? kEnvironmentCallCause : kBreakpointCause;
  return {mask, trap.vector & -uint64_t{isa::kInstructionBytes}};
}

isa::RoundingMode WarpState::rounding(isa::RoundingMode field) const {
  if (field != isa::RoundingMode::Dynamic)
    return field;
  const auto mode = static_cast<isa::RoundingMode>(dynamicRounding);
  if (mode > isa::RoundingMode::NearestAway)
    fail(FaultKind::IllegalInstruction);
  return mode;
}

bool WarpState::takeReservation(unsigned lane, uint64_t address) {
  const bool held = contains(reservedLanes, lane) && reservations[lane].address == address;
  for (const unsigned other : SetBits(reservedLanes))
    if (other == lane || (held && reservations[other].address == address))
      reservedLanes &= ~(1U << other);
  return held;
}

uint64_t WarpState::readCsr(Csr csr, unsigned lane) const {
  // clang-format off
  switch (csr) {
  case Csr::Fflags:           return floatFlags;
  case Csr::Frm:              return dynamicRounding;
  case Csr::Fcsr:             return dynamicRounding << kFlagBits | floatFlags;
  case Csr::Satp:             return trap.addressTranslation;
  case Csr::Mstatus:          return trap.status;
  case Csr::Misa:             return kMisa;
  case Csr::Mtvec:            return trap.vector;
  case Csr::Mscratch:         return scratch;
  case Csr::Mepc:             return trap.pc;
  case Csr::Mcause:           return trap.cause;
  case Csr::Mtval:            return trap.value;
  case Csr::LaneId:           return lane;
  case Csr::WarpId:           return placement.warpSlot;
  case Csr::CoreId:           return placement.core;
  case Csr::ActiveLanes:      return mask;
  case Csr::BlockSlot:        return placement.blockSlot;
  case Csr::WarpRank:         return placement.rank;
  case Csr::BlockWarps:       return grid->blockWarps;
  case Csr::ThreadIdX:
  case Csr::ThreadIdY:
  case Csr::ThreadIdZ:        return threadIndex(lane)[axisOf(csr, Csr::ThreadIdX)];
  case Csr::BlockIdX:
  case Csr::BlockIdY:
  case Csr::BlockIdZ:         return blockIndex[axisOf(csr, Csr::BlockIdX)];
  case Csr::BlockDimX:
  case Csr::BlockDimY:
  case Csr::BlockDimZ:        return grid->blockDim[axisOf(csr, Csr::BlockDimX)];
  case Csr::GridDimX:
  case Csr::GridDimY:
  case Csr::GridDimZ:         return grid->gridDim[axisOf(csr, Csr::GridDimX)];
  case Csr::BlockSharedBase:  return sharedBase();
  case Csr::ClusterSize:      return grid->clusterSize;
  case Csr::KernelEntry:      return grid->kernelEntry;
  case Csr::Mhartid:          return hart(lane);
  case Csr::NumLanes:         return kLanes;
  case Csr::NumWarps:         return grid->shape.warpsPerCore;
  case Csr::NumCores:         return grid->shape.cores;
  case Csr::SharedWindowBase: return isa::kSharedWindowBase;
  case Csr::NumBarriers:      return grid->shape.barriersPerBlock;
  default:                    fail(FaultKind::IllegalInstruction);
  }
  // clang-format on
}

void WarpState::updateCsr(const isa::Instruction &instruction, uint64_t old, uint64_t rs1) {
  if (!writesCsr(instruction))
    return;
  // An instruction has rs1 or an immediate, and the one that it lacks reads as zero.
  uint64_t value = rs1 | instruction.immediate;
  const Action action = operationOf(instruction.opcode).action;
  if (action != Action::CsrWrite)
    value = action == Action::CsrSet ? old | value : old & ~value;

  // clang-format off
  switch (Csr{instruction.csr}) {
  case Csr::Fcsr:     dynamicRounding = (value >> kFlagBits) & lowBits(kRoundingBits);
                      [[fallthrough]];
  case Csr::Fflags:   floatFlags = value & lowBits(kFlagBits); break;
  case Csr::Frm:      dynamicRounding = value & lowBits(kRoundingBits); break;
  case Csr::Satp:     trap.addressTranslation = value; break;
  case Csr::Mstatus:  trap.status = value; break;
  case Csr::Misa:     break;
  case Csr::Mtvec:    trap.vector = value; break;
  case Csr::Mscratch: scratch = value; break;
  case Csr::Mepc:     trap.pc = value; break;
  case Csr::Mcause:   trap.cause = value; break;
  case Csr::Mtval:    trap.value = value; break;
  default:            fail(FaultKind::IllegalInstruction);
  }
  // clang-format on
}

bool writesCsr(const isa::Instruction &instruction) {
  return operationOf(instruction.opcode).action == Action::CsrWrite || instruction.rs1 != 0 ||
         instruction.immediate != 0;
}

} // namespace vx::model
