#include "simx/translator/analysis/Verifier.h"

#include "llvm/Support/FormatVariadic.h"

#include <stdexcept>

namespace vx::simx::jit {
namespace {

/// Null if the form can be held in a variable of that kind.
const char *flawOf(const Form &form, Variable variable, unsigned level) {
  const bool isFloat = variable < kFirstSlot && isFloatReg(variable);
  const bool isPlain = form.isUniform() || (form.isBareVector() && form.shift == 0);
  if (form.level > level)
    return "belongs to a nest that has been left";
  if (form.lowest > form.highest)
    return "has an empty range";
  if (isFloat && !isPlain)
    return "is a float with a pattern";
  if (variable < kFirstFloatReg && (form.vector == VectorKind::Singles || form.hasRawNans))
    return "is an integer held as a float";
  if (variable >= kFirstSlot && form.hasVector() && (!isPlain || form.hasRawNans))
    return "is not as the stack holds it";
  return nullptr;
}

const char *flawOnEdge(const Analysis &analysis, const Node &node, Analysis::Edge edge,
                       Variable variable) {
  const Forms &forms = analysis.inference.forms;
  const State &arriving = *analysis.stateOn(*edge.from, edge.successor);
  const FormId from = arriving[variable];
  const FormId to = (*analysis.stateAt(&node))[variable];
  if (from == to || (from == kNoForm && variable < kFirstSlot))
    return nullptr;
  if (to == kNoForm)
    return variable < kFirstSlot ? "is lost" : nullptr;
  if (!forms.canConvert(forms[from], forms[to], node.demand.needsOnlyLowWord(variable)))
    return "arrives in a form that cannot be converted";
  if (forms[to].level != node.nest->level)
    return "would overwrite the scalars of an outer nest";
  const bool diverges = leavesNest(*edge.from, edge.successor) &&
                        arriving.divergesAt(edge.from->nest->level) &&
                        !analysis.concernsOneSide(node, variable);
  return diverges && forms[to].hasScalars() ? "has one scalar for lanes that parted" : nullptr;
}

} // namespace

void verify(const Analysis &analysis) {
  for (const Node *node : analysis.graph.nodes) {
    const State *state = analysis.stateAt(node);
    if (state == nullptr)
      continue;
    const llvm::SmallVector<Analysis::Edge> edges = analysis.edgesInto(*node);
    for (Variable variable = 0; variable < state->forms.size(); ++variable) {
      const char *flaw =
          flawOf(analysis.inference.forms[(*state)[variable]], variable, node->nest->level);
      for (const Analysis::Edge edge : edges)
        flaw = flaw != nullptr ? flaw : flawOnEdge(analysis, *node, edge, variable);
      if (flaw != nullptr)
        throw std::logic_error(
            llvm::formatv("at offset {0:x}, variable {1} {2}", node->offset, variable, flaw).str());
    }
  }
}

} // namespace vx::simx::jit
