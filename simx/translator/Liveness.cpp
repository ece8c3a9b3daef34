#include "simx/translator/Liveness.h"

#include <utility>
#include <vector>

namespace vx::simx {
namespace {

constexpr unsigned kMaxSteps = 400;

/// Whether a lane that executes it goes on at its `next` or `target`. At a split or a join it may
/// have to wait, but that is where it goes on; pred and tmc hand it to a place unknown.
bool hasKnownSuccessors(const Op &op) {
  const Operation operation = op.operation;
  return op.handler != nullptr && (!op.isControl || operation.isIn(Action::Beq, Action::Jal) ||
                                   operation.isIn(Action::Split, Action::Join) ||
                                   operation.isIn(Action::Bar, Action::BarWait));
}

} // namespace

RegSet liveRegisters(const Op &start, RegSet candidates) {
  using Path = std::pair<const Op *, RegSet>;
  std::vector<Path> pending = {{&start, candidates}};
  std::vector<Path> explored;
  RegSet live = 0;
  unsigned steps = 0;
  while (!pending.empty()) {
    auto [op, undecided] = pending.back();
    pending.pop_back();
    for (const auto &[from, registers] : explored)
      if (from == op)
        undecided &= ~registers;
    explored.emplace_back(op, undecided);

    for (; (undecided &= ~live) != 0; op = op->next) {
      if (!hasKnownSuccessors(*op) || ++steps > kMaxSteps) {
        live |= undecided;
        break;
      }
      live |= undecided & op->reads;
      undecided &= ~op->writes;
      if (op->operation.isIn(Action::Beq, Action::Jal))
        pending.emplace_back(op->target, undecided);
      if (op->operation.action == Action::Jal)
        break;
    }
  }
  return live;
}

} // namespace vx::simx
