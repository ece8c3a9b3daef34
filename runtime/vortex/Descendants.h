// The launches that descend from one of the host's, in the order in which they run.
//
// CUDA promises no overlap between a grid and its children, and a grid cannot wait for them. So
// they run one at a time once it has ended: in the order of their launches, each followed by its
// own descendants, and the tail launches after the others. That meets every order that streams and
// events can ask for.
#pragma once

#include "runtime/vortex/LaunchLists.h"

namespace vx {

class Descendants {
public:
  /// Null while the host's own launch runs.
  const CompleteLaunch *current() const { return running ? &running->launch : nullptr; }
  /// How many count against the limit on pending launches.
  uint64_t pending() const { return waitingPlaces + withAncestors(); }

  /// Takes on the children of the launch that has just ended, the latest first, and makes the next
  /// one current. False if there is none.
  bool advance(std::vector<ChildLaunch> children) {
    // A grid is pending until its children have ended, which its tails wait for.
    const uint64_t aboveTails = running ? running->pendingAncestors : 0;
    for (ChildLaunch &child : children)
      if (child.isTail)
        add(child, aboveTails);
    for (ChildLaunch &child : children)
      if (!child.isTail)
        add(child, withAncestors());

    running.reset();
    if (waiting.empty())
      return false;
    running = std::move(waiting.back());
    waiting.pop_back();
    waitingPlaces -= running->places;
    return true;
  }

private:
  struct Entry {
    CompleteLaunch launch;
    uint64_t pendingAncestors;
    uint64_t places;
  };

  void add(ChildLaunch &child, uint64_t pendingAncestors) {
    waiting.push_back({std::move(child.launch), pendingAncestors, child.sharesPlace ? 0U : 1U});
    waitingPlaces += waiting.back().places;
  }

  uint64_t withAncestors() const { return running ? running->pendingAncestors + 1 : 0; }

  std::optional<Entry> running;
  /// The next is at the back.
  std::vector<Entry> waiting;
  uint64_t waitingPlaces = 0;
};

} // namespace vx
