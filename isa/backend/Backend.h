// The interface between libvortex and a device. The backend NAME is the library libNAME.so, which
// exports vx_backend_open.
//
// libvortex owns global memory, the queues and the loader. A backend owns the cores with their
// stacks and shared memory, and does one thing: it runs a launch to its end.
//
// Executables carry their own copy of libvortex and meet newer backends. So these structs only ever
// grow at the end, and a backend serves every version up to its own.
#pragma once

#include "isa/backend/Dcr.h"
#include "isa/backend/DeviceShape.h"
#include "isa/backend/Fault.h"
#include "isa/backend/MemoryMap.h"

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace vx::isa {

class LaunchObserver;

inline constexpr uint32_t kBackendVersion = 2;

struct Launch {
  /// libvortex has checked the geometry and the sizes against the device's shape.
  DcrFile dcrs;
  /// All of global memory, sorted by address and valid until the launch ends. Other host threads
  /// may read and write it meanwhile.
  const Region *regions = nullptr;
  size_t regionCount = 0;
  /// Launches with the same non-zero epoch find the same bytes in all read-only regions, so a
  /// backend may keep what it decoded from them.
  uint64_t codeEpoch = 0;
  /// For messages and traces only.
  const char *kernelName = "";
  /// Once this is true, the launch soon ends with FaultKind::Interrupted. May be null.
  const std::atomic<bool> *stop = nullptr;
  /// Since version 2. Only a tool sets this; see Observer.h.
  LaunchObserver *observer = nullptr;
};

struct LaunchResult {
  Fault fault;
  /// How long the launch took at the shape's clock rate; 0 from a backend that does not model time.
  uint64_t cycles = 0;
};

/// libvortex makes one call at a time, from any thread.
struct Backend {
  void *device;
  DeviceShape shape;

  /// Runs a launch. Afterwards all its stores are in host memory, even those before a fault.
  void (*run)(void *device, const Launch *launch, LaunchResult *result);
  /// Reads a core's counter, summed over all launches. False if there is no such counter.
  bool (*readCounter)(void *device, uint32_t counterClass, uint32_t csr, uint32_t core,
                      uint64_t *value);
  /// The name of a counter for reports, or null if there is no such counter.
  const char *(*counterName)(uint32_t counterClass, uint32_t csr);
  void (*close)(void *device);
};

} // namespace vx::isa

/// Fills in `backend`. Returns null, or a message that says why the device cannot be opened.
extern "C" __attribute__((visibility("default"))) const char *
vx_backend_open(uint32_t version, vx::isa::Backend *backend);
