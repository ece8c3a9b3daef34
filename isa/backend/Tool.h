// The interface between libvortex and a tool, such as vxcheck or vxprof. If VORTEX_TOOL names a
// library, libvortex loads it when it opens the first device, and tells it all that the program
// does. Otherwise each event costs one test of a pointer.
#pragma once

#include "isa/backend/Backend.h"

#include <memory>
#include <span>

namespace vx::isa {

enum class MemoryUse : uint32_t {
  Device,   ///< A buffer that the host reaches only through transfers.
  Host,     ///< Managed or pinned: the host reads and writes it unseen.
  Imported, ///< The program's own memory.
  Reserved, ///< At an address that the program chose; starts as zeros.
  Image,
  Heap,       ///< For malloc in kernels.
  Descriptor, ///< A launch's, with its arguments.
  Print,      ///< A buffer of printf.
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

enum class CommandKind : uint8_t {
  Marker,   ///< Only orders others.
  Work,     ///< A transfer, launches, or a signal.
  Callback, ///< Runs the program's own code.
};

/// A tool's record of one command. libvortex keeps it for as long as anything can wait for that.
class CommandWatch {
public:
  virtual ~CommandWatch() = default;

  /// Asked again and again once the command is under way. While it is true and the command has not
  /// ended, the call that has enqueued it does not return.
  virtual bool holdsUpHost() = 0;
  /// Comes before `began`, for each command that this one has waited for. Null stands for a signal,
  /// which may have come from anywhere.
  virtual void followed(const CommandWatch *earlier) = 0;
  /// On the thread that does its work.
  virtual void began() = 0;
  virtual void ended() = 0;
};

/// Calls come from any thread, several at once, and must neither throw nor call libvortex. The
/// object is never destroyed.
class Tool {
public:
  /// Comes for each device, before all that concerns it. To hear of its launches, those from
  /// kernels too, the tool returns a backend of its own, which may wrap this.
  virtual std::unique_ptr<Backend> deviceOpened(const char *backendName,
                                                std::unique_ptr<Backend> backend) = 0;
  /// As cudaDeviceReset begins to free the program's memory, unless another device still has some.
  virtual void deviceReset() {}

  /// If true, buffers lie far apart and freed addresses are used again as late as possible. Kernels
  /// can access both the gaps and freed buffers without a fault.
  virtual bool wantsGuards() { return false; }
  virtual void allocated(const Allocation & /*allocation*/) {}
  virtual void freed(const Allocation & /*allocation*/) {}
  /// The host has been given a pointer to these bytes, and may write them unseen.
  virtual void exposed(uint64_t /*address*/, uint64_t /*size*/) {}
  /// From now on the host reaches this image's variables at their device addresses.
  virtual void sharedWithHost(uint64_t /*address*/) {}
  /// libvortex itself is going to read this word again and again, for a queue that waits.
  virtual void polled(uint64_t /*address*/) {}
  /// Where the tool would like this .vxbin to be loaded, or 0. If that is taken, it goes elsewhere.
  virtual uint64_t placeImage(std::span<const uint8_t> /*file*/) { return 0; }
  /// Follows the allocation at `address`, and lasts until that is freed. `file` is the .vxbin.
  virtual void imageLoaded(std::span<const uint8_t> /*file*/, uint64_t /*address*/) {}

  /// On the thread that enqueues it. Null if the tool does not care.
  virtual std::shared_ptr<CommandWatch> commandEnqueued(uint64_t /*queue*/, CommandKind /*kind*/) {
    return nullptr;
  }
  /// The program has learnt that the command has ended; null is as for CommandWatch::followed.
  virtual void hostFollowed(const CommandWatch * /*earlier*/) {}

  /// A CUDA call on this thread is about to return the error. It may come before any device.
  virtual void callFailed(const char * /*error*/, bool /*isLastError*/) {}
  /// This thread has been given its last error, which was not cudaSuccess.
  virtual void lastErrorRead() {}

  /// For a launch that has ended with a fault. If the tool has stopped it and has told the user
  /// why, what to call that; else null.
  virtual const char *verdictOn(const Launch & /*launch*/) { return nullptr; }

  /// The next transfer on this thread belongs to this queue. Queues count from 1.
  virtual void enteredQueue(uint64_t /*queue*/) {}
  virtual void transferBegan(const Transfer & /*transfer*/) {}
  virtual void transferEnded(const Transfer & /*transfer*/) {}

protected:
  ~Tool() = default;
};

} // namespace vx::isa

/// Sets `tool`. Returns null, or a message that says why the tool cannot serve this process.
extern "C" __attribute__((visibility("default"))) const char *vx_tool_attach(uint32_t version,
                                                                             vx::isa::Tool **tool);
