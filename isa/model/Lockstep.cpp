#include "isa/model/Lockstep.h"

#include "isa/model/Semantics.h"
#include "isa/model/WarpProduct.h"

#include <utility>

namespace vx::model {
namespace {

using isa::FaultKind;
using isa::RegisterFile;

/// One instruction on one warp. It reads all its operands before it writes anything.
class Execution {
public:
  Execution(ReferenceWarp &warp, Step &step, const Lanes<uint64_t> *supplied)
      : warp(warp), step(step), supplied(supplied), instruction(step.instruction),
        row(isa::infoOf(instruction.opcode)), operation(operationOf(instruction.opcode)),
        a(file(row.rs1)[instruction.rs1]), b(file(row.rs2)[instruction.rs2]),
        c(file(row.rs3)[instruction.rs3]), result(file(row.rd)[instruction.rd]),
        next{warp.mask, warp.pc + isa::kInstructionBytes} {}

  void run() {
    if (operation.isControl())
      control();
    else if (operation.isCsr())
      accessCsr();
    else if (operation.isWarpProduct())
      multiply();
    else if (row.rd != RegisterFile::None || operation.accessesMemory())
      for (const unsigned lane : SetBits(warp.mask))
        result[lane] = resultOf(lane);

    if (row.rd == RegisterFile::Float || instruction.rd != 0) {
      file(row.rd)[instruction.rd] = result;
      step.written = row.rd;
    }
    warp.mask = next.mask;
    warp.pc = next.mask != 0 ? next.pc : step.pc + isa::kInstructionBytes - kDispatchWindowBytes;
  }

private:
  ReferenceWarp::RegisterArray &file(RegisterFile which) const {
    return which == RegisterFile::Float ? warp.f : warp.x;
  }

  uint64_t resultOf(unsigned lane) {
    if (operation.isIntegerArithmetic()) {
      const bool hasRs2 = row.rs2 != RegisterFile::None;
      return integerResult(operation, a[lane],
                           hasRs2 ? b[lane] : immediateOperand(instruction, warp.pc));
    }
    if (operation.isFloatArithmetic())
      return floatResult(operation, a[lane], b[lane], c[lane], warp.rounding(instruction.rounding),
                         warp.floatFlags);
    if (operation.isVote())
      return voteResult(operation.action, ayes(), warp.mask);
    if (operation.isShuffle())
      return a[shuffleSource(operation.action, lane, b[lane], warp.mask)];
    return accessMemory(lane);
  }

  uint64_t accessMemory(unsigned lane) {
    const uint64_t address = a[lane] + (operation.isAtomic() ? 0 : instruction.immediate);
    step.accessedMemory = true;
    step.addresses[lane] = address;
    const Location location = warp.memory.locate(warp, lane, address, operation);
    const uint64_t found = location.load();

    if (operation.action == Action::Store) {
      location.store(b[lane]);
    } else if (operation.action == Action::LoadReserved) {
      warp.reservations[lane] = {address, found};
      warp.reservedLanes |= 1U << lane;
    } else if (operation.action == Action::StoreConditional) {
      const bool succeeds =
          warp.takeReservation(lane, address) && found == warp.reservations[lane].value;
      if (supplied != nullptr ? (*supplied)[lane] == 0 : succeeds)
        location.store(b[lane]);
      return succeeds ? 0 : 1;
    } else if (operation.action == Action::AmoCas) {
      const uint64_t compared = supplied != nullptr ? (*supplied)[lane] : found;
      if (extend(operation.type, compared) == extend(operation.type, result[lane]))
        location.store(b[lane]);
    } else if (operation.isAtomic()) {
      location.store(atomicResult(operation, found, b[lane], 0));
    }
    return extend(operation.type, found);
  }

  void accessCsr() {
    step.dependsOnTiming = isTimingCsr(instruction.csr);
    for (const unsigned lane : SetBits(warp.mask))
      result[lane] = step.dependsOnTiming ? 0 : warp.readCsr(isa::Csr{instruction.csr}, lane);
    warp.updateCsr(instruction, perWarp(result), perWarp(a));
  }

  void multiply() {
    if (warp.mask != kAllLanes)
      warp.fail(FaultKind::IllegalInstruction);
    warpProduct(operation, warp.f);
  }

  void control() {
    if (operation.isBranch()) {
      if (agreed([&](unsigned lane) { return isBranchTaken(operation.action, a[lane], b[lane]); }))
        next.pc = warp.pc + instruction.immediate;
      return;
    }
    switch (operation.action) {
    case Action::Jal:
      setResult(std::exchange(next.pc, warp.pc + instruction.immediate));
      break;
    case Action::Jalr:
      setResult(next.pc);
      next.pc = agreed([&](unsigned lane) { return (a[lane] + instruction.immediate) & ~1ULL; });
      break;
    case Action::Ecall:
    case Action::Ebreak:
      next = warp.enterTrap(operation.action, warp.pc);
      break;
    case Action::Mret:
      next = {warp.trap.mask, warp.trap.pc};
      break;
    case Action::Tmc:
      next.mask = perWarp(a);
      break;
    case Action::Split:
    case Action::SplitN:
      setResult(warp.depth);
      next.mask = warp.split(ayes(operation.action == Action::SplitN), next.pc);
      break;
    case Action::Join:
      next = warp.join(perWarp(a), next.pc);
      break;
    case Action::Pred:
    case Action::PredN:
      next.mask = ayes(operation.action == Action::PredN);
      if (next.mask == 0)
        next.mask = perWarp(b);
      break;
    case Action::Wspawn:
      break;
    default:
      BarrierRequest::parse(warp, operation.action, perWarp(a), perWarp(b));
      step.dependsOnTiming = operation.action == Action::BarArrive;
    }
  }

  /// An operand that is one value for the whole warp.
  uint64_t perWarp(const Lanes<uint64_t> &values) const { return values[highestLane(warp.mask)]; }

  LaneMask ayes(bool negated = false) const {
    LaneMask lanes = 0;
    for (const unsigned lane : SetBits(warp.mask))
      if (((a[lane] & 1) != 0) != negated)
        lanes |= 1U << lane;
    return lanes;
  }

  /// The value on which all active lanes must agree.
  template <class Decision> uint64_t agreed(Decision decide) const {
    for (const unsigned lane : SetBits(warp.mask))
      if (decide(lane) != decide(lowestLane(warp.mask)))
        warp.fail(FaultKind::DivergentBranch);
    return decide(lowestLane(warp.mask));
  }

  void setResult(uint64_t value) {
    for (const unsigned lane : SetBits(warp.mask))
      result[lane] = value;
  }

  ReferenceWarp &warp;
  Step &step;
  const Lanes<uint64_t> *supplied;
  const isa::Instruction &instruction;
  const isa::OpcodeInfo &row;
  const Operation operation;
  const Lanes<uint64_t> &a, &b, &c;
  Lanes<uint64_t> result; ///< Starts as rd, which inactive lanes keep.
  Continuation next;
};

} // namespace

Step ReferenceWarp::step(const Lanes<uint64_t> *supplied) {
  Step step;
  step.pc = pc;
  step.mask = mask;
  try {
    step.word = fetch(*this, pc);
    const std::optional<isa::Instruction> instruction = isa::decode(step.word);
    if (!instruction)
      fail(FaultKind::IllegalInstruction);
    step.instruction = *instruction;
    Execution(*this, step, supplied).run();
  } catch (const WarpFault &fault) {
    step.fault = record(fault, step.pc);
  }
  return step;
}

Lockstep::Lockstep(const isa::DeviceShape &shape)
    : shape(shape), warps(size_t{shape.cores} * shape.warpsPerCore), stacks(shape.cores),
      sharedMemory(shape.cores) {}

ReferenceWarp &Lockstep::warp(unsigned core, unsigned warpSlot) {
  std::unique_ptr<ReferenceWarp> &slot = warps[core * shape.warpsPerCore + warpSlot];
  if (!slot)
    slot = std::make_unique<ReferenceWarp>();
  return *slot;
}

const ReferenceWarp *Lockstep::findLiveWarp() const {
  for (const std::unique_ptr<ReferenceWarp> &slot : warps)
    if (slot && slot->mask != 0)
      return slot.get();
  return nullptr;
}

ReferenceWarp &Lockstep::dispatch(const Grid &grid, Placement placement, const Index3 &blockIndex) {
  ReferenceWarp &slot = warp(placement.core, placement.warpSlot);
  if (slot.grid != &grid) {
    slot.place(grid, placement);
    slot.pc = grid.startAddress;
  }
  slot.placement = placement;
  slot.dispatch(blockIndex);
  slot.mask = grid.lanesOf(placement.rank);

  // Private stacks of all sizes end at the same place, so each finds what the last has left.
  constexpr size_t kLargestRows = size_t{kLanes} << isa::kMaxStackLog2;
  const size_t rowBytes = grid.stackBytes() * kLanes;
  const size_t rowsEnd = (placement.warpSlot + 1) * (grid.privateHarts ? kLargestRows : rowBytes);
  slot.memory.stackRows =
      stacks[placement.core].reserve(shape.warpsPerCore * kLargestRows) + rowsEnd - rowBytes;
  slot.memory.shared =
      sharedMemory[placement.core].reserve(shape.sharedBytesPerCore) + placement.sharedOffset;
  return slot;
}

ReferenceWarp &Lockstep::spawn(const ReferenceWarp &parent, unsigned warpSlot, uint64_t pc) {
  Placement placement = parent.placement;
  placement.warpSlot = placement.rank = warpSlot;
  ReferenceWarp &child = dispatch(*parent.grid, placement, parent.blockIndex);
  child.pc = pc;
  child.mask = 1;
  child.scratch = parent.scratch;
  return child;
}

} // namespace vx::model
