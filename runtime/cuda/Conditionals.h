// Runs a conditional node.
//
// The host decides. When the node's queue reaches it, a host call reads the condition and launches
// a body in that body's own queues. A second host call at the body's end decides again, or lets the
// node's queue go on. So no thread waits while a body runs.
#pragma once

#include "runtime/cuda/Branches.h"

namespace vx::cuda {

void enqueueConditional(vx_device_h device, vx_queue_h queue, const Conditional &conditional,
                        const std::vector<std::shared_ptr<const Work>> &bodies);

} // namespace vx::cuda
