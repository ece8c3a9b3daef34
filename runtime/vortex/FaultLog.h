// The device's first fault since it was opened or reset.
#pragma once

#include <vortex_ext.h>

#include <atomic>
#include <mutex>
#include <string>
#include <utility>

namespace vx {

/// Thread-safe.
class FaultLog {
public:
  /// `printed` is what the user has been told.
  void note(vx_fault_e fault, std::string printed) {
    const std::lock_guard lock(mutex);
    if (first != VX_FAULT_NONE)
      return;
    first = fault;
    firstText = std::move(printed);
  }

  vx_fault_e kind() const { return first; }

  std::string text() {
    const std::lock_guard lock(mutex);
    return firstText;
  }

  /// Forgets the fault, and returns its text.
  std::string take() {
    const std::lock_guard lock(mutex);
    first = VX_FAULT_NONE;
    return std::exchange(firstText, {});
  }

private:
  std::mutex mutex;
  std::atomic<vx_fault_e> first = VX_FAULT_NONE;
  std::string firstText;
};

} // namespace vx
