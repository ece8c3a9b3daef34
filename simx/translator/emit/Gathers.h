// Loads, stores and atomics whose lanes may lie anywhere in one window.
#pragma once

#include "isa/model/Operation.h"
#include "simx/translator/emit/Streams.h"

namespace vx::simx::jit {

/// Lane n is `vector[n] << shift` from some base. Its lanes are signed, of 32 or 64 bits.
struct Indices {
  Bundle vector;
  unsigned shift = 0;
  /// The words are sums that may have wrapped round by up to this much.
  int64_t overshoot = 0;

  bool areWide() const { return vector.front()->getType()->isIntOrIntVectorTy(64); }
  /// How far from zero a word may be for an access of this size.
  int64_t reach(unsigned bytes) const;
};

/// Addresses at which the active lanes may access host memory.
struct CheckedLanes {
  llvm::Value *host = nullptr;
  Indices indices;
  bool includeInactiveLanes = false;
};

/// In the chunks' streams, on a host that has instructions for it. Bytes and halves come as such.
Bundle gather(Streams &streams, const CheckedLanes &lanes, unsigned bytes, llvm::Value *mask);

/// Any access, in the order of the lanes, as a loop in the scalar stream after a sync. It passes
/// values through the team, and returns the old contents if `wantsResult`. An atomic must be on
/// memory that only this host thread touches.
Bundle accessInOrder(Streams &streams, llvm::Value *team, const CheckedLanes &lanes,
                     Operation operation, llvm::ArrayRef<Bundle> operands, llvm::Value *mask,
                     bool wantsResult);

} // namespace vx::simx::jit
