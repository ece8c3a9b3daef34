#include "simx/translator/Lir.h"

#include <algorithm>

namespace vx::simx {

size_t Lir::NodeHash::operator()(const Node &node) const {
  size_t hash = node.inst;
  for (const Operand &operand : node.operands)
    hash = (hash * 31 + operand.ref.index) * 131 + operand.number;
  return hash;
}

Node Lir::makeNode(Node::Kind kind, InstId inst, Operands operands, Traits traits) {
  Node node{.kind = kind, .inst = inst, .traits = traits};
  std::ranges::copy(operands, node.operands.begin());
  return node;
}

Node Lir::test(InstId inst, Operand a, Operand b, x86::CondCode passesIf) {
  Node node = makeNode(Node::Test, inst, {a, b}, {});
  node.passesIf = passesIf;
  return node;
}

Ref Lir::add(Node node) {
  const Ref next{static_cast<int32_t>(nodes.size())};
  if (node.kind != Node::Effect && node.kind != Node::Leave && !node.traits.unique) {
    if (const auto found = known.find(node); found != known.end())
      return found->second;
    if (!inExit)
      known.emplace(node, next);
  }
  node.inExit = inExit;
  nodes.push_back(node);
  return next;
}

void Lir::endExit(Exit exit) {
  add({.kind = Node::Leave, .exit = exit});
  inExit = false;
}

Operand Lir::internConstant(const VectorBytes &bytes, unsigned size) {
  const size_t index = std::ranges::find(constants, bytes) - constants.begin();
  if (index == constants.size())
    constants.push_back(bytes);
  return {Operand::InConstants, {}, static_cast<int64_t>(index * kVectorBytes), size};
}

} // namespace vx::simx
