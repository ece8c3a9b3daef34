// Follows doubtful values through a warp's registers, bit by bit.
//
// Correct programs load uninitialised bytes: they copy padding, and compute on whole tiles of which
// they keep a part. So a load only taints its result. It is reported once a tainted bit decides
// something, or reaches global memory. A warp with no tainted register pays one test an
// instruction.
#pragma once

#include "tools/vxcheck/checker/UnsetLocals.h"

#include <functional>

namespace vx::check {

/// Where a doubtful value came from.
struct Origin {
  enum class Cause : uint8_t {
    Uninitialised,
    /// A load races, but with an asynchronous copy, or the source may never have asked for it.
    Race,
    /// A shuffle has read a lane that takes no part.
    AbsentLane,
    /// A local variable has not been set. The site is its declaration.
    Unset,
    /// A load in Triton has masked the lane off, and has no `other`.
    MaskedLane,
  };

  const Site *site = nullptr;
  /// For a local variable: the first instruction to load it or to compute with it, if any has.
  const Site *reader = nullptr;
  /// Or the absent lane.
  uint64_t address = 0;
  Stamp rival = {};
  ThreadId thread = 0;
  uint8_t bytes = 0;
  Cause cause = Cause::Uninitialised;
  /// The bytes may be padding, which may be copied anywhere.
  bool mayBePadding = false;
  /// The bits have been moved and masked, but not computed with.
  bool isRaw = true;
  bool isShifted = false;
};

/// What makes a doubtful value a fault.
enum class Use : uint8_t { Branch, Call, Address, Atomic, Store };

struct Taint {
  uint64_t bits = 0;
  Origin origin;
};

class WarpTaint {
public:
  /// Hears that a lane's value does what `use` says.
  using Sink = std::function<void(const Origin &origin, unsigned lane, Use use)>;

  void reset();
  bool any() const { return registers != 0; }
  bool touches(const simx::Op &op) const { return (registers & (op.reads | op.writes)) != 0; }
  LaneMask lanesOf(simx::Reg reg) const { return lanes[reg]; }

  Taint get(simx::Reg reg, unsigned lane) const {
    return model::contains(lanes[reg], lane) ? (*values)[reg][lane] : Taint();
  }
  void set(simx::Reg reg, unsigned lane, const Taint &taint);
  void clear(simx::Reg reg, LaneMask cleared) {
    lanes[reg] &= ~cleared;
    if (lanes[reg] == 0)
      registers &= ~simx::setOf(reg);
  }
  /// Hands those of the lanes that are tainted to `sink`, and clears them.
  void consume(simx::Reg reg, LaneMask used, Use use, const Sink &sink);

  /// For an instruction that is about to execute, and accesses no memory.
  void propagate(const simx::Warp &warp, const simx::Op &op, const Site &site, const Sink &sink);

  UnsetLocals locals;

private:
  void compute(const simx::Warp &warp, const simx::Op &op, const Site &site, unsigned lane);
  void branch(const simx::Warp &warp, const simx::Op &op, const Sink &sink);
  LaneMask doubtfulConditions(simx::Reg reg, LaneMask active) const;
  void vote(const simx::Warp &warp, const simx::Op &op);
  void shuffle(const simx::Warp &warp, const simx::Op &op);
  void multiply();

  simx::RegSet registers = 0;
  std::array<LaneMask, simx::kRegCount> lanes{};
  std::unique_ptr<std::array<Lanes<Taint>, simx::kRegCount>> values;
};

} // namespace vx::check
