// Launches a graph so that steps with no path between them can run together.
//
// The steps are dealt out to branches, each a chain in which every step has a path to the next. So
// running a branch in order adds no dependency. The first branch runs in the stream that the graph
// is launched in, and each other in a stream of its own. Edges between branches become events.
#pragma once

#include "runtime/cuda/Task.h"

namespace vx::cuda {

class Branches {
public:
  Branches(Context &context, const Sequence &sequence);

  /// `sequence` has the edges of the one above. The queue's later commands follow all its steps.
  void launch(const Sequence &sequence, vx_queue_h queue);
  /// Launches that are under way go on.
  void destroyStreams();

private:
  Context &context;
  std::vector<size_t> branchOf;         ///< For each step.
  std::vector<bool> isAwaitedByAnother; ///< For each step: whether another branch depends on it.
  std::vector<std::shared_ptr<CUstream_st>> streams; ///< For each branch but the first.
  /// Launches of one graph never overlap, whichever streams they are in.
  EventRef previousLaunch;
};

} // namespace vx::cuda
