// Finds which registers, and which of their upper halves, a lane may still read.
#pragma once

#include "simx/translator/analysis/Graph.h"

namespace vx::simx::jit {

/// Fills in the Demands of the graph's nodes and steps.
void findDemands(Graph &graph);

/// Whether the low word of a 64-bit result depends on the operands' low words alone.
constexpr bool keepsToLowWords(Action action) {
  return action == Action::Add || action == Action::Sub || action == Action::Mul ||
         action == Action::Sll || action == Action::And || action == Action::Or ||
         action == Action::Xor;
}

} // namespace vx::simx::jit
