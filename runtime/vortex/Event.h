// The object behind vx_event_h: a counter that never falls, and the first error.
#pragma once

#include "runtime/vortex/RefCounted.h"

#include <vortex2.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

namespace vx {

class CommandQueue;
class Device;

/// When a command ran.
struct Timing {
  vx_profile_info_t host{};
  uint64_t modelledEndNs = 0;
  bool isProfiled = false;
};

/// Waits for `isDone` for at most `timeoutNs`, and returns it.
template <class Predicate>
bool waitFor(std::condition_variable &changed, std::unique_lock<std::mutex> &lock,
             uint64_t timeoutNs, Predicate isDone) {
  // A century is as good as for ever, and more would overflow the clock.
  constexpr uint64_t kForeverNs = uint64_t{1} << 62;
  if (timeoutNs == 0)
    return isDone();
  if (timeoutNs < kForeverNs)
    return changed.wait_for(lock, std::chrono::nanoseconds(timeoutNs), isDone);
  changed.wait(lock, isDone);
  return true;
}

} // namespace vx

struct vx_event : vx::RefCounted<vx_event> {
  explicit vx_event(vx::Device &device) : device(device) {}

  void signal(uint64_t newValue, vx_result_t result = VX_SUCCESS);
  /// Ends the command that this is the event of.
  void complete(vx_result_t result, const vx::Timing &when);

  uint64_t value();
  vx_result_t wait(uint64_t target, uint64_t timeoutNs);
  /// Nothing, unless this is the event of a finished command.
  std::optional<vx::Timing> timing();

  vx::Device &device;
  /// For a command's event, where the command is. Set before anyone else sees the event.
  std::weak_ptr<vx::CommandQueue> queue;
  uint64_t position = 0;

private:
  std::mutex mutex;
  std::condition_variable changed;
  uint64_t counter = 0;
  vx_result_t error = VX_SUCCESS;
  std::optional<vx::Timing> finished;
};

namespace vx {
using Event = ::vx_event;
} // namespace vx
