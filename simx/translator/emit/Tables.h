// Fills in the tables through which the simulator reads and writes frames.
#pragma once

#include "simx/translator/analysis/Analysis.h"

namespace vx::simx::jit {

/// A place in the graph, and what holds there.
struct Place {
  uint32_t offset = 0;
  const Nest *nest = nullptr;
  State state;
  Demand demand;
};

class Tables {
public:
  Tables(const Analysis &analysis, Translation &translation);

  /// Where in a frame the scalars of a variable lie, when it has this form.
  uint32_t homeOf(Variable variable, const Form &form);
  /// Whether anything reads the variable's form.
  bool isTracked(Variable variable) const;

  uint32_t addCheckpoint(const Place &place, bool isEntry = false);
  uint32_t checkpointAt(const Node &node, bool isEntry = false);
  uint32_t addExit(const Exit &exit);
  uint32_t addSite(const Site &site);

  /// Adds what is known only once all code has been generated.
  void finish();

private:
  uint32_t scopeOf(const Nest &nest);
  uint32_t checkpointOrNone(const Node *node);

  const Analysis &analysis;
  Translation &translation;
  llvm::DenseMap<std::pair<unsigned, Variable>, uint32_t> homes;
  llvm::DenseMap<const Node *, uint32_t> nodeCheckpoints;
  llvm::DenseMap<const Nest *, uint32_t> scopes;
  llvm::DenseMap<FormId, uint32_t> forms;
};

} // namespace vx::simx::jit
