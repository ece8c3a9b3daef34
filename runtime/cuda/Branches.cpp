#include "runtime/cuda/Branches.h"

#include "runtime/cuda/Context.h"

#include <list>
#include <queue>

namespace vx::cuda {
namespace {

/// Deals out steps in their order. A step continues the branch of one of its dependencies if it
/// can, and else one that has ended before it, so a graph that forks and joins again and again
/// needs only as many branches as it is wide.
class Dealer {
public:
  void deal(std::span<const size_t> dependencies) {
    const size_t step = branchOf.size();
    const size_t branch = choose(dependencies);
    branchOf.push_back(branch);
    branches[branch].lastStep = step;
    for (const size_t dependency : dependencies)
      if (endsItsBranch(dependency))
        branches[branch].joins.push({dependency, step});
  }

  size_t branchCount() const { return branches.size(); }

  std::vector<size_t> branchOf;

private:
  /// What was then the last step of another branch, and the step of this one that waits for it.
  struct Join {
    size_t joined;
    size_t at;
  };

  struct Branch {
    size_t lastStep = 0;
    std::queue<Join, std::list<Join>> joins;
  };

  bool endsItsBranch(size_t step) const { return branches[branchOf[step]].lastStep == step; }

  size_t choose(std::span<const size_t> dependencies) {
    for (const size_t dependency : dependencies)
      if (endsItsBranch(dependency))
        return branchOf[dependency];
    for (const size_t dependency : dependencies) {
      auto &joins = branches[branchOf[dependency]].joins;
      for (; !joins.empty() && joins.front().at <= dependency; joins.pop())
        if (endsItsBranch(joins.front().joined))
          return branchOf[joins.front().joined];
    }
    branches.emplace_back();
    return branches.size() - 1;
  }

  std::vector<Branch> branches;
};

} // namespace

Branches::Branches(Context &context, const Sequence &sequence) : context(context) {
  Dealer dealer;
  for (const std::vector<size_t> &dependencies : sequence.edges)
    dealer.deal(dependencies);
  while (streams.size() + 1 < dealer.branchCount())
    streams.push_back(context.streams.create(cudaStreamNonBlocking));
  branchOf = std::move(dealer.branchOf);

  isAwaitedByAnother.resize(branchOf.size());
  for (size_t step = 0; step < branchOf.size(); ++step)
    for (const size_t dependency : sequence.edges[step])
      if (branchOf[dependency] != branchOf[step])
        isAwaitedByAnother[dependency] = true;
}

void Branches::launch(const Sequence &sequence, vx_queue_h queue) {
  enqueueWait(queue, previousLaunch);
  const EventRef start = streams.empty() ? nullptr : markEnd(queue);
  std::vector<EventRef> ends(branchOf.size());
  for (size_t step = 0; step < branchOf.size(); ++step) {
    const size_t branch = branchOf[step];
    vx_queue_h own = branch == 0 ? queue : context.streams.prepare(*streams[branch - 1]);
    if (branch != 0 && sequence.edges[step].empty())
      enqueueWait(own, start);
    for (const size_t dependency : sequence.edges[step])
      if (branchOf[dependency] != branch)
        enqueueWait(own, ends[dependency]);
    enqueue(context, own, sequence.steps[step]);
    if (isAwaitedByAnother[step])
      ends[step] = markEnd(own);
  }
  for (const std::shared_ptr<Stream> &stream : streams)
    enqueueWait(queue, markEnd(stream->queue.get()));
  previousLaunch = markEnd(queue);
}

void Branches::destroyStreams() {
  for (const std::shared_ptr<Stream> &stream : std::exchange(streams, {}))
    context.streams.destroy(*stream);
}

} // namespace vx::cuda
