// A vector clock for millions of threads: which accesses are known to be in the past.
//
// It is an immutable radix tree. Knowledge mostly grows by a few entries as it is handed on, so the
// versions share nearly all their nodes, and a join costs as much as its operands differ.
#pragma once

#include "tools/vxcheck/checker/Stamp.h"

#include <memory>

namespace vx::check {

class Knowledge {
public:
  using Key = uint32_t;

  Knowledge() = default;
  Knowledge(Key key, Clock clock);

  explicit operator bool() const { return root != nullptr; }
  /// 0 if there is no entry.
  Clock operator[](Key key) const;

  /// The larger clock for each key. Of equal parts the left operand's are kept, so that should be
  /// the one that more threads hold.
  Knowledge operator|(const Knowledge &other) const;
  Knowledge &operator|=(const Knowledge &other) { return *this = *this | other; }

private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree join(const Tree &a, const Tree &b);
  static Tree withChildren(const Tree &parent, Tree low, Tree high);

  Tree root;
};

} // namespace vx::check
