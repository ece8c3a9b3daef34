// A kernel's control flow as one lane sees it, with everything that nests made explicit.
//
// A function is copied for each chain of calls that leads to it, so return addresses and stack
// frames are constants. A split opens one Nest for each of its sides, and a divergent loop opens
// one too, so each node knows which other lanes wait, and where. Code that does not nest in that
// way is left to the interpreter, an instruction at a time.
#pragma once

#include "simx/translator/analysis/Program.h"

#include <deque>

namespace vx::simx::jit {

struct Node;

struct Nest {
  enum Kind : uint8_t { Kernel, Call, Side, Loop };

  Kind kind = Kernel;
  Nest *parent = nullptr;
  /// The call's return site, the instruction after the split, or the loop's pred.
  uint32_t offset = 0;
  /// How many sides and loops it is or lies in.
  uint8_t level = 0;
  uint64_t callPath = 0;

  Nest *otherSide = nullptr;
  Node *start = nullptr; ///< Of a side.
  Node *after = nullptr; ///< Where the lanes of a side or a loop meet again.

  /// Itself or the nearest that encloses it, if that is a side or a loop.
  const Nest *scope() const;
};

/// A straight run of instructions.
struct Node {
  /// What the last step does, and what the successors then are.
  enum Ending : uint8_t {
    Falls,       ///< Nothing special, or a jump to a fixed target: the one successor.
    Branches,    ///< If not taken and if taken; one is null if the split before has decided.
    Jumps,       ///< Through a register, to one of the successors or to where nobody knows.
    Splits,      ///< The sides on which the condition's bit is 0 and 1.
    Joins,       ///< What follows once both sides have.
    Predicates,  ///< For the lanes whose condition's bit is 0 and 1.
    Waits,       ///< At a barrier.
    Retires,     ///< The slot's next warp.
    Interpreted, ///< The interpreter does it, and may come to the successor.
    Stops,       ///< There is no further step that could be translated.
  };

  uint32_t offset = 0;
  Nest *nest = nullptr;
  /// The value of the condition that the split or pred just before has tested.
  std::optional<bool> decision;

  std::vector<Step> steps;
  Ending ending = Stops;
  llvm::SmallVector<Node *, 2> successors;
  /// Code that the graph does not hold may run after it.
  bool escapes = false;
  bool isExpanded = false;

  /// In reverse postorder.
  uint32_t number = kNone;
  bool isLoopHead = false;
  Demand demand;

  const Step &last() const { return steps.back(); }
  /// Of what follows the steps that are translated.
  uint32_t endOffset() const { return steps.empty() ? offset : last().next(); }
};

class Graph {
public:
  explicit Graph(const Program &program);

  const Program &program;
  /// By number. The first is the start.
  std::vector<Node *> nodes;
  /// Lanes may be switched on in ways that the nests do not show.
  bool breaksNesting = false;

  /// Whether the code beyond an edge is to be translated.
  bool covers(const Node &from, const Node &to) const;

private:
  Node &addNode(uint32_t offset, Nest &nest);
  Node &nodeAt(uint32_t offset, Nest &nest);
  Nest &addNest(Nest::Kind kind, Nest &parent, uint32_t offset);
  void expand(Node &node);
  void end(Node &node);
  void endInJump(Node &node);
  void endInSplit(Node &node);
  void endInJoin(Node &node);
  void endInPred(Node &node);
  void endInInterpreter(Node &node, bool escapes);
  bool mayEnterCall(const Node &node) const;
  void number();

  std::deque<Node> allNodes;
  std::deque<Nest> nests;
  llvm::DenseMap<std::pair<const Nest *, uint64_t>, Node *> sharedNodes;
  llvm::DenseMap<std::pair<const Nest *, uint64_t>, Nest *> loopNests;
  const size_t callBudget;
  size_t size = 0;
  bool isPastCoverage = false;
};

} // namespace vx::simx::jit
