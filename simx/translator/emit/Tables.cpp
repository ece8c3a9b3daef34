#include "simx/translator/emit/Tables.h"

namespace vx::simx::jit {

Tables::Tables(const Analysis &analysis, Translation &translation)
    : analysis(analysis), translation(translation) {
  addExit({Exit::Scheduler, kNone, kNone, kNone});
  for (Variable slot = kFirstSlot; slot < analysis.inference.variableCount(); ++slot)
    if (isTracked(slot))
      translation.slots.push_back(analysis.inference.heightOf(slot));
  std::ranges::sort(translation.slots);
}

uint32_t Tables::homeOf(Variable variable, const Form &form) {
  return homes.try_emplace({form.level, variable}, homes.size()).first->second;
}

bool Tables::isTracked(Variable variable) const {
  return variable < kFirstSlot || analysis.inference.isReloaded(variable);
}

uint32_t Tables::addCheckpoint(const Place &place, bool isEntry) {
  const Inference &inference = analysis.inference;
  const uint32_t scope = scopeOf(*place.nest);
  const auto first = static_cast<uint32_t>(translation.bindings.size());
  // The stack is always up to date, so its forms matter only to a warp that comes in.
  const size_t count = isEntry ? place.state.forms.size() : kFirstSlot;
  for (Variable variable = 0; variable < count; ++variable) {
    const FormId id = place.state[variable];
    if (id == kNoForm || !isTracked(variable))
      continue;
    const Form &form = inference.forms[id];
    const auto [entry, isNew] = forms.try_emplace(id, translation.forms.size());
    if (isNew)
      translation.forms.push_back(form);
    const bool isSlot = variable >= kFirstSlot;
    translation.bindings.push_back(
        {isSlot ? kFirstSlot + inference.heightOf(variable) / kSlotBytes : variable, entry->second,
         form.hasScalars() ? homeOf(variable, form) : kNone,
         place.demand.needsOnlyLowWord(variable)});
  }
  translation.checkpoints.push_back({place.nest->callPath, place.offset, first,
                                     static_cast<uint32_t>(translation.bindings.size() - first),
                                     scope, place.state.diverging, place.state.loaded, isEntry});
  return translation.checkpoints.size() - 1;
}

uint32_t Tables::checkpointAt(const Node &node, bool isEntry) {
  if (const auto found = nodeCheckpoints.find(&node); found == nodeCheckpoints.end()) {
    const uint32_t made = addCheckpoint(
        {node.offset, node.nest, *analysis.stateAt(&node), node.demand}, /*isEntry=*/true);
    translation.checkpoints[made].isEntry = false;
    nodeCheckpoints[&node] = made;
  }
  const uint32_t checkpoint = nodeCheckpoints[&node];
  translation.checkpoints[checkpoint].isEntry |= isEntry;
  return checkpoint;
}

uint32_t Tables::checkpointOrNone(const Node *node) {
  return analysis.stateAt(node) != nullptr ? checkpointAt(*node) : kNone;
}

uint32_t Tables::scopeOf(const Nest &inner) {
  const Nest *nest = inner.scope();
  if (nest == nullptr)
    return kNone;
  if (const auto found = scopes.find(nest); found != scopes.end())
    return found->second;

  // The other side's checkpoint leads back to this scope, so it is numbered first.
  const uint32_t number = scopes[nest] = translation.scopes.size();
  translation.scopes.emplace_back();
  const bool isSide = nest->kind == Nest::Side;
  const Scope scope{nest->callPath, scopeOf(*nest->parent), isSide ? nest->offset : kNone,
                    isSide ? checkpointOrNone(nest->otherSide->start) : kNone,
                    checkpointOrNone(nest->after)};
  translation.scopes[number] = scope;
  return number;
}

uint32_t Tables::addExit(const Exit &exit) {
  translation.exits.push_back(exit);
  return translation.exits.size() - 1;
}

uint32_t Tables::addSite(const Site &site) {
  translation.sites.push_back(site);
  return translation.sites.size() - 1;
}

void Tables::finish() {
  translation.homeCount = homes.size();
  const std::deque<LanePattern> &patterns = analysis.inference.forms.allPatterns();
  translation.patterns.assign(patterns.begin(), patterns.end());
  for (const auto &[offset, step] : analysis.graph.program.instructions())
    translation.words.push_back({offset, step.word});
}

} // namespace vx::simx::jit
