// Launches a graph so that steps with no path between them can run together.
//
// The steps are dealt out to branches, each a chain in which every step has a path to the next. So
// running a branch in order adds no dependency. The first branch runs in the stream that the graph
// is launched in, and each other in a stream of its own. Edges between branches become events.
#pragma once

#include "runtime/cuda/GraphExec.h"

namespace vx::cuda {

/// The tasks as they were at a launch. A body runs later, and must not see changes made since.
struct Work {
  struct Item {
    std::shared_ptr<const Task> task; ///< None if there is nothing to do.
    std::vector<std::shared_ptr<const Work>> bodies;
  };

  std::shared_ptr<const Branches> branches;
  std::vector<Item> items = {};
};

class Branches : public std::enable_shared_from_this<Branches> {
public:
  /// A conditional node's body has a stream for its first branch too.
  Branches(Context &context, const Plan &plan, bool isBody);

  /// Reads the plan, which must still be there.
  Work snapshot() const;
  /// The queue's later commands follow all the steps.
  void launch(const Work &work, vx_queue_h queue) const;
  /// Returns such a queue. Needs no lock, since a body's tasks change nothing in the context.
  vx_queue_h launchAsBody(const Work &work) const;
  /// Launches that are under way go on.
  void destroyStreams() const;

private:
  /// A child graph's steps have slots here too, between two that do nothing.
  struct Slot {
    const Step *step;
    std::vector<size_t> dependencies;
    size_t branch = 0;
    bool isAwaitedByAnother = false; ///< Whether another branch depends on it.
    std::vector<std::shared_ptr<Branches>> bodies = {};
  };

  size_t append(const Step *step, std::vector<size_t> dependencies);
  /// Appends the plan's steps after those in `entry`, and returns the slots that end it.
  std::vector<size_t> splice(const Plan &plan, const std::vector<size_t> &entry);

  Context &context;
  std::vector<Slot> slots;
  std::vector<std::shared_ptr<CUstream_st>> streams; ///< For each branch.
};

} // namespace vx::cuda
