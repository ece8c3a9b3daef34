// Finds the State at the start of each node that is to be translated: a forward data-flow analysis.
#pragma once

#include "simx/translator/analysis/Graph.h"
#include "simx/translator/analysis/Inference.h"

#include "llvm/ADT/ArrayRef.h"

namespace vx::simx::jit {

class Analysis {
public:
  explicit Analysis(const Graph &graph);

  const Graph &graph;
  Inference inference;

  /// Null if translated code never gets there.
  const State *stateAt(const Node *node) const;
  /// On the way to a successor, before the forms are made to agree with it. Null if not taken.
  const State *stateOn(const Node &node, unsigned successor) const;

  struct Edge {
    const Node *from;
    unsigned successor;
  };
  /// Those along which translated code may come.
  llvm::SmallVector<Edge> edgesInto(const Node &node) const;
  /// Whether the node follows a join of which one side neither reads the variable nor passes it on.
  bool concernsOneSide(const Node &after, Variable variable) const;

private:
  struct Facts {
    std::optional<State> atStart;
    llvm::SmallVector<std::optional<State>, 2> onEdges;
    llvm::SmallVector<Edge, 2> incoming;
  };

  State initialState();
  std::optional<State> merge(const Node &node);
  FormId mergeVariable(const Node &node, Variable variable, llvm::ArrayRef<const State *> states,
                       const Nest *left);
  std::optional<State> follow(const Node &node, State state, unsigned successor, const Form &tested,
                              const Form &other);
  void propagate(const Node &node, State state);

  std::vector<Facts> facts;
};

/// Whether the lanes that come to the successor have left the node's side or loop.
bool leavesNest(const Node &node, unsigned successor);

} // namespace vx::simx::jit
