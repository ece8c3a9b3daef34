#include "simx/engine/Code.h"

#include "isa/model/Semantics.h"
#include "simx/engine/Warp.h"

#include <cstring>

namespace vx::simx {
namespace {

uint32_t wordAt(const isa::Region &region, uint64_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, region.host + offset, sizeof word);
  return word;
}

bool readsFloatFlags(const isa::Instruction &instruction) {
  const isa::Csr csr{instruction.csr};
  return instruction.rd != 0 && (csr == isa::Csr::Fflags || csr == isa::Csr::Fcsr);
}

} // namespace

Op &CodeCache::findOrAdd(uint64_t pc) {
  Op &op = ops[pc];
  op.pc = pc;
  return op;
}

const Op *CodeCache::find(uint64_t pc) const {
  const auto found = ops.find(pc);
  return found != ops.end() && found->second.handler != nullptr ? &found->second : nullptr;
}

const std::set<uint64_t> &CodeCache::targetsOf(const Op &jump) const {
  static const std::set<uint64_t> kNone;
  const auto found = targets.find(jump.pc);
  return found != targets.end() ? found->second : kNone;
}

void CodeCache::decode(const Warp &warp, Op &op) {
  op.word = fetch(warp, op.pc);
  const std::optional<isa::Instruction> decoded = isa::decode(op.word);
  if (!decoded)
    warp.fail(isa::FaultKind::IllegalInstruction);
  hasWritableCode |= warp.grid->findRegion(op.pc)->writable;

  const isa::Instruction &instruction = op.instruction = *decoded;
  const isa::OpcodeInfo &row = isa::infoOf(instruction.opcode);
  const Operation operation = op.operation = operationOf(instruction.opcode);
  const Reg rd = regOf(row.rd, instruction.rd);
  op.d = rd != 0 ? rd : kDiscardReg;
  op.a = regOf(row.rs1, instruction.rs1);
  op.b = regOf(row.rs2, instruction.rs2);
  op.c = operation.action == Action::AmoCas ? rd : regOf(row.rs3, instruction.rs3);
  if (operation.isIntegerArithmetic() && row.rs2 == isa::RegisterFile::None)
    op.b = kImmediateReg;
  op.reads = operation.isWarpProduct() ? kTileRegs : setOf(op.a) | setOf(op.b) | setOf(op.c);
  op.writes = operation.isWarpProduct() ? kTileSumRegs : setOf(op.d);
  op.immediate = operation.isAtomic() ? 0 : immediateOperand(instruction, op.pc);

  op.isControl = operation.isControl();
  op.mayShareData = operation.isIn(Action::Load, Action::Store) && op.a != kStackPointerReg;
  op.next = &at(op.pc + isa::kInstructionBytes);
  if (operation.isBranch() || operation.action == Action::Jal)
    op.target = &at(op.pc + op.immediate);
  if (operation.accessesMemory())
    op.windowIndex = warp.commons->newWindow(operation.writesMemory());
  op.handler = warp.commons->engine.handlers[static_cast<size_t>(instruction.opcode)];
}

bool CodeCache::isValidFor(const Grid &grid, uint64_t codeEpoch) {
  const bool isKnownSame = codeEpoch != 0 && codeEpoch == epoch && !hasWritableCode;
  epoch = codeEpoch;
  return isKnownSame || std::ranges::all_of(ops, [&](const auto &entry) {
           const Op &op = entry.second;
           if (op.handler == nullptr)
             return true;
           const isa::Region *region = grid.findRegion(op.pc);
           hasWritableCode |= region != nullptr && region->writable;
           return region != nullptr && wordAt(*region, op.pc - region->address) == op.word;
         });
}

void CodeCache::clear() {
  ops.clear();
  targets.clear();
  recents = {};
  hasWritableCode = false;
}

bool readsFloatFlags(const isa::Region &region) {
  // Most words fail this test of the major opcode and the CSR, which is far quicker than decoding.
  constexpr uint32_t kMask = 0xFFD0007F;
  constexpr uint32_t kMatch = 0x00100073;
  constexpr uint64_t kStep = isa::kInstructionBytes;
  for (uint64_t offset = 0; offset + kStep < region.size; offset += kStep) {
    const uint32_t word = wordAt(region, offset);
    if ((word & kMask) != kMatch)
      continue;
    // Data that looks like such a read is seldom followed by a legal instruction.
    const std::optional<isa::Instruction> instruction = isa::decode(word);
    if (instruction && readsFloatFlags(*instruction) && isa::decode(wordAt(region, offset + kStep)))
      return true;
  }
  return false;
}

} // namespace vx::simx
