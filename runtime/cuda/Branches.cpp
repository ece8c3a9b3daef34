#include "runtime/cuda/Branches.h"

#include "runtime/cuda/Conditionals.h"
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

Branches::Branches(Context &context, const Plan &plan, bool isBody) : context(context) {
  splice(plan, {});
  Dealer dealer;
  for (const Slot &slot : slots)
    dealer.deal(slot.dependencies);
  streams.resize(std::max<size_t>(dealer.branchCount(), 1));
  for (size_t branch = isBody ? 0 : 1; branch < streams.size(); ++branch)
    streams[branch] = context.streams.create(cudaStreamNonBlocking);

  for (size_t index = 0; index < slots.size(); ++index) {
    Slot &slot = slots[index];
    slot.branch = dealer.branchOf[index];
    for (const size_t dependency : slot.dependencies)
      if (slots[dependency].branch != slot.branch)
        slots[dependency].isAwaitedByAnother = true;
    if (slot.step && std::holds_alternative<Conditional>(*slot.step->task))
      for (const Plan &body : slot.step->bodies)
        slot.bodies.push_back(std::make_shared<Branches>(context, body, true));
  }
}

size_t Branches::append(const Step *step, std::vector<size_t> dependencies) {
  slots.push_back({step, std::move(dependencies)});
  return slots.size() - 1;
}

std::vector<size_t> Branches::splice(const Plan &plan, const std::vector<size_t> &entry) {
  std::vector<size_t> slotOf(plan.steps.size());
  std::set<size_t> leaves(entry.begin(), entry.end());
  for (const size_t index : plan.launchOrder) {
    const Step &step = plan.steps[index];
    std::vector<size_t> dependencies = step.dependencies.empty() ? entry : std::vector<size_t>();
    for (const size_t dependency : step.dependencies)
      dependencies.push_back(slotOf[dependency]);
    for (const size_t dependency : dependencies)
      leaves.erase(dependency);
    if (std::holds_alternative<ChildGraph>(*step.task))
      dependencies = splice(step.bodies.front(), {append(nullptr, dependencies)});
    slotOf[index] = append(&step, std::move(dependencies));
    leaves.insert(leaves.end(), slotOf[index]);
  }
  return {leaves.begin(), leaves.end()};
}

Work Branches::snapshot() const {
  Work work{shared_from_this()};
  work.items.resize(slots.size());
  for (size_t index = 0; index < slots.size(); ++index) {
    const Slot &slot = slots[index];
    if (slot.step && slot.step->isEnabled)
      work.items[index].task = slot.step->task;
    for (const std::shared_ptr<Branches> &body : slot.bodies)
      work.items[index].bodies.push_back(std::make_shared<Work>(body->snapshot()));
  }
  return work;
}

void Branches::launch(const Work &work, vx_queue_h queue) const {
  const EventRef start = streams.size() == 1 ? nullptr : markEnd(queue);
  std::vector<EventRef> ends(slots.size());
  for (size_t index = 0; index < slots.size(); ++index) {
    const Slot &slot = slots[index];
    vx_queue_h own = slot.branch == 0 ? queue : streams[slot.branch]->queue.get();
    if (slot.branch != 0 && slot.dependencies.empty())
      enqueueWait(own, start);
    for (const size_t dependency : slot.dependencies)
      if (slots[dependency].branch != slot.branch)
        enqueueWait(own, ends[dependency]);
    const auto &[task, bodies] = work.items[index];
    if (!bodies.empty())
      enqueueConditional(context.device, own, std::get<Conditional>(*task), bodies);
    else if (task)
      enqueue(context, own, *task);
    if (slot.isAwaitedByAnother)
      ends[index] = markEnd(own);
  }
  for (size_t branch = 1; branch < streams.size(); ++branch)
    enqueueWait(queue, markEnd(streams[branch]->queue.get()));
}

vx_queue_h Branches::launchAsBody(const Work &work) const {
  vx_queue_h queue = streams.front()->queue.get();
  launch(work, queue);
  return queue;
}

void Branches::destroyStreams() const {
  for (const Slot &slot : slots)
    for (const std::shared_ptr<Branches> &body : slot.bodies)
      body->destroyStreams();
  for (const std::shared_ptr<Stream> &stream : streams) {
    if (!stream)
      continue;
    // This marks it as busy, so that it is kept until its work is done.
    context.streams.prepare(*stream);
    context.streams.destroy(*stream);
  }
}

} // namespace vx::cuda
