#include "runtime/cuda/Conditionals.h"

#include "support/Messages.h"

namespace vx::cuda {
namespace {

/// One pass through the node.
struct Visit : std::enable_shared_from_this<Visit> {
  /// Null if none is to run.
  const Work *chooseBody() const {
    const uint32_t value = *conditional.condition->word;
    const size_t index = conditional.type == cudaGraphCondTypeSwitch ? value : value == 0;
    return index < bodies.size() ? bodies[index].get() : nullptr;
  }

  void decideAtEndOf(vx_queue_h queue, bool mayRunBody) {
    callOnHost(queue, [self = shared_from_this(), mayRunBody](vx_result_t status) {
      if (!mayRunBody || status != VX_SUCCESS || !self->launchBody())
        vx_event_signal(self->over.get(), 1);
    });
  }

  bool launchBody() {
    const Work *body = chooseBody();
    if (!body)
      return false;
    try {
      decideAtEndOf(body->branches->launchAsBody(*body),
                    conditional.type == cudaGraphCondTypeWhile);
    } catch (const Error &error) {
      reportError("cannot launch the body of a conditional node: %s",
                  cudaGetErrorString(error.code));
      return false;
    }
    return true;
  }

  Conditional conditional;
  std::vector<std::shared_ptr<const Work>> bodies;
  EventRef over;
};

} // namespace

void enqueueConditional(vx_device_h device, vx_queue_h queue, const Conditional &conditional,
                        const std::vector<std::shared_ptr<const Work>> &bodies) {
  const auto visit = std::make_shared<Visit>();
  visit->conditional = conditional;
  visit->bodies = bodies;
  visit->over = acquire<EventRef>(vx_event_release, vx_event_create, device);
  visit->decideAtEndOf(queue, true);
  enqueueWait(queue, visit->over);
}

} // namespace vx::cuda
