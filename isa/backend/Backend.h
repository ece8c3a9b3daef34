// The interface between libvortex and a device. The backend NAME is the library libNAME.so, which
// exports vx_backend_open and comes from the same build as libvortex.
//
// libvortex owns global memory, the queues and the loader. A backend owns the cores with their
// stacks and shared memory. It takes launches, runs them together as far as they fit, and reports
// their ends. No call waits for a launch: libvortex lends the backend a thread for a moment at a
// time, which is its own or one that has to wait anyway. So a short kernel costs no wake-up.
#pragma once

#include "isa/backend/Dcr.h"
#include "isa/backend/DeviceShape.h"
#include "isa/backend/Fault.h"
#include "isa/backend/RegionMap.h"

#include <atomic>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace vx::isa {

class LaunchObserver;

/// Of this interface and of Tool.h.
inline constexpr uint32_t kInterfaceVersion = 3;

/// The most launches that are submitted and have not ended.
inline constexpr unsigned kMaxLaunches = 128;

/// All that a launch needs. One without Dcr::PrivateHarts is alone on the device.
struct Launch {
  /// libvortex has checked the geometry and the sizes against the device's shape.
  DcrFile dcrs;
  /// The same for all launches that overlap.
  const RegionMap *memory = nullptr;
  /// Launches with the same non-zero epoch find the same bytes in all read-only regions, so a
  /// backend may keep what it decoded from them.
  uint64_t codeEpoch = 0;
  /// Once this is true, the launch soon ends with FaultKind::Interrupted. May be null.
  const std::atomic<bool> *stop = nullptr;
  /// Only a tool sets this; see Observer.h.
  LaunchObserver *observer = nullptr;

  // For messages and tools.
  const char *kernelName = "";
  uint64_t queue = 0;
  /// Where the image lies in which it starts; for code that is in none, where it starts.
  uint64_t imageAddress = 0;
  /// As the program asked. Dcr::SharedBytes adds the kernel's own, and a margin.
  uint32_t dynamicSharedBytes = 0;
};

/// All the launch's stores are in host memory by now, even those before a fault.
struct LaunchEnd {
  const Launch *launch = nullptr;
  Fault fault;
  /// From its start, at the shape's clock rate; 0 from a backend that does not model time.
  uint64_t cycles = 0;
};

/// libvortex makes one call at a time, from any thread, and lets all launches end before it
/// destroys the backend.
class Backend {
public:
  virtual ~Backend() = default;

  virtual DeviceShape shape() const = 0;

  /// `launch` lasts until its end has been reported. Its blocks start no later than room is found
  /// for them behind those of earlier launches.
  virtual void submit(const Launch &launch) = 0;
  /// Moves the launches on for some milliseconds at most, and appends those that have ended. A
  /// fault may take other launches with it, which then follow it, with FaultKind::Interrupted.
  virtual void advance(std::vector<LaunchEnd> &ended) = 0;

  /// The cycles in which any launch has run; 0 from a backend that does not model time.
  virtual uint64_t cycles() const { return 0; }
  /// A core's counter, summed over all launches, if there is such a counter.
  virtual std::optional<uint64_t> readCounter(uint32_t counterClass, uint32_t csr,
                                              uint32_t core) = 0;
  /// The name of a counter for reports, or null. Any thread may ask at any time.
  virtual const char *counterName(uint32_t counterClass, uint32_t csr) const = 0;
};

/// The body of vx_backend_open and of vx_tool_attach. `make` may throw a message for the user.
template <class Object, class Make> const char *offer(uint32_t version, Object **out, Make make) {
  if (version != kInterfaceVersion)
    return "this program was built by another release of vxcc; build it again";
  try {
    *out = make();
    return nullptr;
  } catch (const std::exception &error) {
    static thread_local std::string message;
    message = error.what();
    return message.c_str();
  }
}

} // namespace vx::isa

/// Sets `backend`, which the caller then owns. Returns null, or a message that says why the device
/// cannot be opened.
extern "C" __attribute__((visibility("default"))) const char *
vx_backend_open(uint32_t version, vx::isa::Backend **backend);
