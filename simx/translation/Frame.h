// The memory in which translated code works. Both it and the simulator know these layouts.
//
// Between straight runs of code all of a warp's state lies in its Frame. So code can be entered at
// any loop and left at any check with no saving of registers, and a barrier is a change of frame.
#pragma once

#include "isa/instructions/Csr.h"
#include "simx/engine/Barriers.h"
#include "simx/engine/Registers.h"

#include <algorithm>

namespace vx::simx {
struct Warp;
}

namespace vx::simx::jit {

struct Team;

/// How deeply splits and divergent loops may nest in translated code.
inline constexpr unsigned kMaxLevels = 24;

/// The CSRs that a frame has a copy of, as lane 0 reads them.
inline constexpr isa::Csr kFrameCsrs[] = {
    isa::Csr::Mscratch,  isa::Csr::ThreadIdX, isa::Csr::ThreadIdY,   isa::Csr::BlockSharedBase,
    isa::Csr::BlockSlot, isa::Csr::GridDimX,  isa::Csr::Mhartid,     isa::Csr::WarpRank,
    isa::Csr::ThreadIdZ, isa::Csr::GridDimY,  isa::Csr::GridDimZ,    isa::Csr::WarpId,
    isa::Csr::CoreId,    isa::Csr::NumWarps,  isa::Csr::ClusterSize, isa::Csr::NumBarriers,
    isa::Csr::NumCores};

/// The size of kFrameCsrs if it is not among them.
constexpr size_t frameIndexOf(isa::Csr csr) {
  return std::ranges::find(kFrameCsrs, csr) - std::begin(kFrameCsrs);
}

/// A split or a divergent loop that the warp is in.
struct Level {
  LaneMask entered;
  LaneMask waiting; ///< The second group of a split, until its turn.
  uint32_t depth;   ///< Of the divergence stack, outside.
};

/// The scalars of one value.
struct Home {
  uint64_t base;
  uint64_t step;
};

/// One warp. As many Homes as the translation needs follow it.
struct alignas(64) Frame {
  uint32_t resume; ///< Where it goes on: an index into Translation::resumptions.
  LaneMask mask;
  uint32_t depth;
  uint32_t pauses; ///< Since its last barrier; see Pace.h.
  uint8_t *stackRows;
  Warp *warp;
  uint64_t csrs[std::size(kFrameCsrs)];
  Level levels[kMaxLevels + 1];

  alignas(64) Lanes<uint32_t> threadIds[3];
  Lanes<uint32_t> words[kArchitecturalRegs];
  Lanes<uint64_t> wide[kArchitecturalRegs];

  Home *homes() { return reinterpret_cast<Home *>(this + 1); }
};

/// The addresses that a memory instruction may use with no further check: from `first`, `count`
/// steps of the access's size.
struct SiteWindow {
  uint64_t first;
  uint64_t count;
  uint64_t toHost; ///< What to add to an address.
};

/// How a routine finds the lanes' addresses, from a base, a scalar and Team::indices.
enum class Indexing : uint8_t {
  Words,         ///< base + (index << scalar)
  UnsignedWords, ///< The same
  Wide,          ///< base + index
  Strided,       ///< base + lane * scalar
};

/// Does an instruction that is too irregular to be worth generating code for, on the operands in
/// the team. Returns false, with nothing changed, if the interpreter has to do it.
using Routine = bool (*)(Team &team, const Frame &frame, uint32_t site, uint64_t base,
                         uint64_t scalar);

/// A vector of 32-bit or of 64-bit lanes.
union Operand {
  Lanes<uint32_t> words;
  Lanes<uint64_t> wide;
};

/// What a memory instruction, or one that has a routine, remembers while a block runs.
struct SiteState {
  SiteWindow window;
  Routine routine;
};

struct Translation;

/// One block. A SiteState for each of the translation's sites follows it.
struct alignas(64) Team {
  /// Warp instructions since the code was entered, and their inactive lanes.
  uint64_t executed;
  uint64_t idleLanes;
  /// In terms of `executed`: when the warp's turn began and ends, and when no more rounds begin.
  int64_t turnStart;
  int64_t turnEnd;
  uint64_t deadline;
  uint64_t turnLength;
  uint64_t clock; ///< mcycle, less `executed`.

  WarpSet pending; ///< Still due a turn in this round. The lowest has it.
  WarpSet live;
  WarpSet waiting;  ///< At the block's usual barrier.
  WarpSet resident; ///< Their state is in their frames.
  uint32_t openings;
  /// The id of the one barrier that the code may pass by itself, or else an impossible one.
  uint64_t barrier;
  uint64_t barrierOperands[2]; ///< Of any other at which it has stopped.

  uint64_t blocksLeft; ///< How many more it may start.
  Index3 blockIndex;
  Index3 gridDim;

  uint64_t codeAddress;
  const uint8_t *codeHost;
  uint8_t *frames;
  uint64_t frameBytes;
  const Translation *translation;

  alignas(64) Operand indices;
  Operand operands[3];
  Operand result;
  Operand scratch; ///< The code's own.
  /// A warp product's operands and results, by the numbers of their float registers.
  Lanes<uint32_t> tile[isa::kRegisterCount];

  SiteState *sites() { return reinterpret_cast<SiteState *>(this + 1); }
};

/// Gives turns to the pending warps, and goes on with further rounds and blocks as far as it may.
/// Returns the number of an Exit.
using TranslatedCode = uint32_t (*)(Team &);

} // namespace vx::simx::jit
