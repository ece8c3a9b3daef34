#include "isa/backend/Fault.h"

#include <utility>

namespace vx::isa {
namespace {

constexpr std::pair<FaultKind, std::string_view> kDescriptions[] = {
    {FaultKind::None, "no fault"},
    {FaultKind::IllegalInstruction, "illegal instruction"},
    {FaultKind::IllegalFetch, "jump to an illegal address"},
    {FaultKind::IllegalLoad, "load from an illegal address"},
    {FaultKind::IllegalStore, "store to an illegal address"},
    {FaultKind::MisalignedLoad, "misaligned load"},
    {FaultKind::MisalignedStore, "misaligned store"},
    {FaultKind::StackOverflow, "stack overflow"},
    {FaultKind::Trap, "trap"},
    {FaultKind::DivergentBranch, "divergent branch without a split"},
    {FaultKind::UnbalancedJoin, "unbalanced split or join"},
    {FaultKind::BarrierDeadlock, "deadlock at a barrier that can never open"},
    {FaultKind::Interrupted, "interrupted"},
};

} // namespace

std::string_view describe(FaultKind kind) {
  for (const auto &[candidate, description] : kDescriptions)
    if (candidate == kind)
      return description;
  return "unknown fault";
}

} // namespace vx::isa
