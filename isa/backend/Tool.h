// The interface between libvortex and a tool, such as vxcheck or vxprof. If VORTEX_TOOL names a
// library, libvortex loads it when it opens the device, and tells it all that the program does.
// Otherwise each event costs one test of a pointer.
//
// Executables carry their own copy of libvortex and meet newer tools. So the structs and the class
// only ever grow at the end, and a tool serves every version up to its own.
#pragma once

#include "isa/backend/Backend.h"
#include "isa/image/ImageHeader.h"

#include <span>

namespace vx::isa {

inline constexpr uint32_t kToolVersion = 1;

enum class MemoryUse : uint32_t {
  Device,   ///< A buffer that the host reaches only through transfers.
  Host,     ///< Managed or pinned: the host reads and writes it unseen.
  Imported, ///< The program's own memory.
  Reserved, ///< At an address that the program chose; starts as zeros.
  Image,
  Heap,    ///< For malloc in kernels.
  Runtime, ///< The argument block, or the buffer of printf.
};

struct Allocation {
  uint64_t address = 0;
  uint64_t size = 0; ///< As asked for, not rounded.
  uint8_t *host = nullptr;
  MemoryUse use = MemoryUse::Device;
};

/// A copy or a fill of `slices` times `rows` rows of `width` bytes.
struct Transfer {
  struct Side {
    uint64_t address = 0; ///< 0 for memory that is in no Allocation, and for the source of a fill.
    uint64_t rowPitch = 0;
    uint64_t slicePitch = 0;
  };

  Side target;
  Side source;
  uint64_t width = 0;
  uint64_t rows = 1;
  uint64_t slices = 1;
  bool isFill = false;
};

/// Calls come from any thread, several at once, and must neither throw nor call libvortex. The
/// object is never destroyed.
class Tool {
public:
  /// Comes first. The tool may keep a copy of the backend, or close it and put in its own.
  virtual void deviceOpened(const char * /*backendName*/, Backend & /*backend*/) {}
  /// At exit, once no kernel runs and before the backend closes. Frees and transfers may follow.
  virtual void deviceClosing() {}
  /// As cudaDeviceReset begins to free the program's memory.
  virtual void deviceReset() {}

  /// If true, buffers lie far apart and freed addresses are used again as late as possible. Kernels
  /// can access both the gaps and freed buffers without a fault.
  virtual bool wantsGuards() { return false; }
  virtual void allocated(const Allocation & /*allocation*/) {}
  virtual void freed(const Allocation & /*allocation*/) {}
  /// The host has been given a pointer to these bytes, and may write them unseen.
  virtual void exposed(uint64_t /*address*/, uint64_t /*size*/) {}
  /// Follows the allocation at `address`, and lasts until that is freed. `file` is the .vxbin.
  virtual void imageLoaded(std::span<const uint8_t> /*file*/, uint64_t /*address*/) {}

  /// The next launches or transfer on this thread belong to this queue. Queues count from 1.
  virtual void enteredQueue(uint64_t /*queue*/) {}
  virtual void transferBegan(const Transfer & /*transfer*/) {}
  virtual void transferEnded(const Transfer & /*transfer*/) {}
  /// Runs a launch; one at a time. The image is the one loaded at its Dcr::StartAddressLow.
  virtual void launch(const Backend &backend, const Launch &launch, LaunchResult &result) {
    backend.run(backend.device, &launch, &result);
  }

protected:
  ~Tool() = default;
};

/// The shared memory that the launch asked for. Dcr::SharedBytes adds the kernel's own, and a
/// margin.
inline uint32_t dynamicSharedBytes(const Launch &launch) {
  const uint64_t header = launch.dcrs.address(Dcr::StartAddressLow);
  if (launch.dcrs[Dcr::PrivateHarts] != 0)
    for (const Region &region : std::span(launch.regions, launch.regionCount))
      if (const uint64_t offset = header - region.address; offset < region.size)
        return reinterpret_cast<const ImageHeader *>(region.host + offset)->dynamicSharedBytes;
  return launch.dcrs[Dcr::SharedBytes];
}

} // namespace vx::isa

/// Sets `tool`. Returns null, or a message that says why the tool cannot serve this process.
extern "C" __attribute__((visibility("default"))) const char *vx_tool_attach(uint32_t version,
                                                                             vx::isa::Tool **tool);
