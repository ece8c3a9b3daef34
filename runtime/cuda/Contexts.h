// The process's devices, and the contexts on them.
//
// The runtime API has no state of its own: it works in the thread's current context, and choosing a
// device makes that device's primary context current.
#pragma once

#include "runtime/cuda/Context.h"

#include <deque>

/// What a CUcontext points to. That of a primary context outlasts its resets.
struct CUctx_st : std::enable_shared_from_this<CUctx_st> {
  int ordinal = 0;
  unsigned flags = 0;
  /// None while it is not active.
  std::shared_ptr<vx::cuda::Context> context;
  /// It may still be current in some thread.
  bool isDestroyed = false;

  /// What keeps a primary context active.
  unsigned retentions = 0;
  bool isUsedByRuntime = false;
  unsigned attachments = 0; ///< By cuCtxAttach.
};

namespace vx::cuda {

cudaDeviceProp describeDevice(vx_device_h device);
/// Such a device may be smaller than any of compute capability 8.0.
bool isUpstream(vx_device_h device);
void shareAttributesWithKernels(const Context &context);

struct DeviceEntry {
  vx_device_h handle = nullptr; ///< Null until it is first used.
  cudaDeviceProp properties{};
  CUctx_st *primary = nullptr;
};

class Contexts {
public:
  /// Opens the first device, or throws. Nothing else may be called before it has succeeded.
  void initialize();

  /// Opens it, if need be.
  DeviceEntry &device(int ordinal);
  CUctx_st &primary(int ordinal);

  CUctx_st &create(int ordinal, unsigned flags);
  /// Throws unless the handle is a live one.
  CUctx_st &find(const CUctx_st *handle) const {
    require(!handle || handles.contains(handle), cudaErrorContextIsDestroyed);
    return handles[handle];
  }
  void checkIfGiven(const CUctx_st *handle) const {
    if (handle)
      find(handle);
  }
  /// The handle's context, which is made if it has none.
  const std::shared_ptr<Context> &activate(CUctx_st &handle);
  /// Drops the handle's context, and the handle too unless it is a primary one. Does not wait.
  void close(CUctx_st &handle);

  /// The oldest comes first.
  const std::vector<std::shared_ptr<Context>> &active() const { return contexts; }
  /// See Context::owns. Null if none does.
  Context *ownerOf(const void *object) const;

  /// Forgets an image, and unloads it in every context.
  void unregister(const FatBinary &binary);

  void enablePeerAccess(Context &context, const Context &peer);
  void disablePeerAccess(Context &context, const Context *peer);
  /// To be called when the peers of a pool have changed.
  void updatePeerAccess();

  Registry registry;

private:
  void linkContexts();

  cudaError_t initializationError = cudaSuccess;
  std::deque<DeviceEntry> devices;
  HandleTable<CUctx_st, cudaErrorDeviceUninitialized> handles;
  std::vector<std::shared_ptr<Context>> contexts;
};

} // namespace vx::cuda
