// The object behind vx_event_h: a counter that never falls, and the first error.
#pragma once

#include "runtime/vortex/RefCounted.h"

#include <vortex2.h>

#include <map>
#include <memory>
#include <optional>

namespace vx {

class CommandQueue;
class Device;

namespace isa {
class CommandWatch;
} // namespace isa

/// When a command ran.
struct Timing {
  vx_profile_info_t host{};
  uint64_t modelledEndNs = 0;
  bool isProfiled = false;
};

} // namespace vx

/// The Executor guards all that can change.
struct vx_event : vx::RefCounted<vx_event> {
  explicit vx_event(vx::Device &device) : device(device) {}

  bool endsWaitFor(uint64_t target) const { return counter >= target || error != VX_SUCCESS; }

  vx::Device &device;
  uint64_t counter = 0;
  vx_result_t error = VX_SUCCESS;
  /// The queues that wait for it, by the value.
  std::multimap<uint64_t, vx::CommandQueue *> blocked;

  /// For a command's event: where the command is, and once it has ended, when it ran.
  std::weak_ptr<vx::CommandQueue> queue;
  uint64_t position = 0;
  std::optional<vx::Timing> timing;
  std::shared_ptr<vx::isa::CommandWatch> watch; ///< A tool's, of that command.
};

namespace vx {
using Event = ::vx_event;
} // namespace vx
