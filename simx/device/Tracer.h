// An observer that writes a line for each instruction.
#pragma once

#include "isa/instructions/Disassembler.h"
#include "simx/engine/Warp.h"

#include <cinttypes>
#include <cstdio>

namespace vx::simx {

struct Tracer {
  std::FILE *file = nullptr;

  void beforeInstruction(const Warp &warp, const Op &op) const {
    const Index3 &block = warp.blockIndex;
    std::fprintf(file, "block (%u,%u,%u) warp %u mask %08x pc %" PRIx64 "  %s\n", block[0],
                 block[1], block[2], warp.placement.rank, warp.mask, op.pc,
                 isa::disassemble(op.word, op.pc).c_str());
  }
};

} // namespace vx::simx
