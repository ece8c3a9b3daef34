// Finds the joins whose lanes are bound for one outcome of the next split or pred.
//
// `break` and `&&` compile to a side that sets a flag, a join, and a test of the flag. What only
// the other outcome reads is dead in that side, and so can stay a scalar across the join.
#pragma once

#include "simx/translator/analysis/Graph.h"

namespace vx::simx::jit {

struct Foresight {
  /// From the join's successor to the node that tests.
  llvm::SmallVector<const Node *, 2> way;
  const Node *outcome = nullptr;
};

/// By the nodes that end in such a join.
using Foresights = llvm::DenseMap<const Node *, Foresight>;

Foresights findForesights(const Graph &graph);

} // namespace vx::simx::jit
