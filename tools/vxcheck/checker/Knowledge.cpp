#include "tools/vxcheck/checker/Knowledge.h"

#include <bit>

namespace vx::check {

struct Knowledge::Node {
  /// A leaf's key, or the bits above `bit` that all keys below a branch have.
  Key prefix;
  /// The highest bit in which those keys differ; 0 in a leaf.
  Key bit;
  Clock clock;
  Tree low;
  Tree high;

  bool covers(Key key) const { return (key & -(bit << 1)) == prefix; }
};

Knowledge::Knowledge(Key key, Clock clock)
    : root(std::make_shared<Node>(Node{key, 0, clock, nullptr, nullptr})) {}

Clock Knowledge::operator[](Key key) const {
  const Node *node = root.get();
  while (node && node->bit != 0)
    node = ((key & node->bit) != 0 ? node->high : node->low).get();
  return node && node->prefix == key ? node->clock : 0;
}

Knowledge Knowledge::operator|(const Knowledge &other) const {
  Knowledge joined;
  joined.root = join(root, other.root);
  return joined;
}

Knowledge::Tree Knowledge::withChildren(const Tree &parent, Tree low, Tree high) {
  if (low == parent->low && high == parent->high)
    return parent;
  return std::make_shared<Node>(
      Node{parent->prefix, parent->bit, 0, std::move(low), std::move(high)});
}

Knowledge::Tree Knowledge::join(const Tree &a, const Tree &b) {
  if (!a || !b || a == b)
    return a ? a : b;

  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0)
      return a->clock >= b->clock ? a : b;
    Tree low = join(a->low, b->low);
    Tree high = join(a->high, b->high);
    const bool isA = low == a->low && high == a->high;
    return isA ? a : withChildren(b, std::move(low), std::move(high));
  }
  if (a->bit > b->bit && a->covers(b->prefix))
    return (b->prefix & a->bit) != 0 ? withChildren(a, a->low, join(a->high, b))
                                     : withChildren(a, join(a->low, b), a->high);
  if (b->bit > a->bit && b->covers(a->prefix))
    return (a->prefix & b->bit) != 0 ? withChildren(b, b->low, join(a, b->high))
                                     : withChildren(b, join(a, b->low), b->high);

  const Key bit = std::bit_floor(a->prefix ^ b->prefix);
  const bool isALow = (a->prefix & bit) == 0;
  return std::make_shared<Node>(
      Node{a->prefix & -(bit << 1), bit, 0, isALow ? a : b, isALow ? b : a});
}

} // namespace vx::check
