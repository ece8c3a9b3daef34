#include "runtime/cuda/Contexts.h"

#include "support/Messages.h"

#include <algorithm>
#include <set>

namespace vx::cuda {
namespace {

/// libvortex has said why a device cannot be had.
void checkOpening(vx_result_t result) {
  require(result != VX_ERR_DEVICE_LOST, cudaErrorNoDevice);
  check(result);
}

template <class T, cudaError_t kIfUnknown>
bool holds(const HandleTable<T, kIfUnknown> &table, const void *object) {
  return table.contains(static_cast<const T *>(object));
}

} // namespace

int deviceCount() {
  uint32_t count = 0;
  checkOpening(vx_device_count(&count));
  return static_cast<int>(count);
}

bool Context::owns(const void *object) {
  return streams.contains(static_cast<cudaStream_t>(const_cast<void *>(object))) ||
         holds(events, object) || holds(graphs.graphs, object) || holds(graphs.nodes, object) ||
         holds(graphs.executables, object) || holds(arrays, object) || holds(mipmaps, object) ||
         holds(pools, object) || programs.holds(static_cast<const Module *>(object)) ||
         allocations.findOwn(object);
}

Context &Context::ownerOf(const void *object) {
  const auto owner =
      std::ranges::find_if(others, [=](Context *other) { return other->owns(object); });
  return owner == others.end() ? *this : **owner;
}

void Contexts::initialize() {
  // A failure is remembered, so that its reason is printed only once.
  require(initializationError == cudaSuccess, initializationError);
  if (!devices.empty())
    return;
  try {
    for (int ordinal = 0; ordinal < deviceCount(); ++ordinal)
      devices.push_back({.primary = &create(ordinal, 0)});
    if (devices.empty()) {
      reportError("CUDA_VISIBLE_DEVICES hides all the devices that VORTEX_DEVICES gives");
      throw Error{cudaErrorNoDevice};
    }
    device(0);
  } catch (const Error &error) {
    initializationError = error.code;
    throw;
  }
}

DeviceEntry &Contexts::device(int ordinal) {
  requireDevice(ordinal);
  DeviceEntry &known = devices[ordinal];
  if (!known.handle) {
    vx_device_h opened = nullptr;
    checkOpening(vx_device_open(ordinal, &opened));
    known.properties = describeDevice(opened);
    known.handle = opened;
  }
  return known;
}

CUctx_st &Contexts::primary(int ordinal) {
  requireDevice(ordinal);
  return *devices[ordinal].primary;
}

CUctx_st &Contexts::create(int ordinal, unsigned flags) {
  CUctx_st &handle = *handles.add(std::make_shared<CUctx_st>());
  handle.ordinal = ordinal;
  handle.flags = flags;
  return handle;
}

const std::shared_ptr<Context> &Contexts::activate(CUctx_st &handle) {
  if (!handle.context) {
    require(!handle.isDestroyed, cudaErrorContextIsDestroyed);
    const DeviceEntry &own = device(handle.ordinal);
    handle.context = contexts.emplace_back(
        std::make_shared<Context>(handle, handle.ordinal, own.handle, own.properties, registry));
    linkContexts();
    shareAttributesWithKernels(*handle.context);
  }
  return handle.context;
}

void Contexts::close(CUctx_st &handle) {
  const std::shared_ptr<Context> closed = std::exchange(handle.context, nullptr);
  handle.isUsedByRuntime = false;
  if (&handle != &primary(handle.ordinal)) {
    handle.isDestroyed = true;
    handles.remove(&handle);
  }
  if (!closed)
    return;

  std::erase(contexts, closed);
  closed->others.clear();
  closed->allocations.others.clear();
  linkContexts();
  for (const std::shared_ptr<Context> &context : contexts)
    std::erase(context->peers, closed.get());
  updatePeerAccess();

  const auto isNeighbour = [&](const auto &context) { return context->device == closed->device; };
  if (std::ranges::none_of(contexts, isNeighbour))
    return check(vx_device_reset(closed->device));
  // A fault has ended the work of the device's other contexts too, so they keep it.
  for (const std::shared_ptr<Context> &context : contexts)
    if (isNeighbour(context) && context->stickyError == cudaSuccess)
      context->stickyError = faultOf(closed->device);
  check(vx_device_take_fault(closed->device, nullptr, 0));
}

Context *Contexts::ownerOf(const void *object) const {
  for (const std::shared_ptr<Context> &context : contexts)
    if (context->owns(object))
      return context.get();
  return nullptr;
}

void Contexts::unregister(const FatBinary &binary) {
  registry.remove(binary);
  const void *home = registry.managed.forget(binary);
  for (const std::shared_ptr<Context> &context : contexts) {
    context->programs.unload(binary);
    context->allocations.remove(home);
  }
}

void Contexts::enablePeerAccess(Context &context, const Context &peer) {
  require(peer.ordinal != context.ordinal, cudaErrorPeerAccessUnsupported);
  require(std::ranges::count(context.peers, &peer) == 0, cudaErrorPeerAccessAlreadyEnabled);
  context.peers.push_back(&peer);
  updatePeerAccess();
}

void Contexts::disablePeerAccess(Context &context, const Context *peer) {
  require(std::erase(context.peers, peer) != 0, cudaErrorPeerAccessNotEnabled);
  updatePeerAccess();
}

void Contexts::linkContexts() {
  for (const std::shared_ptr<Context> &context : contexts) {
    context->others.clear();
    context->allocations.others.clear();
    for (const std::shared_ptr<Context> &other : contexts) {
      if (other == context)
        continue;
      context->others.push_back(other.get());
      context->allocations.others.push_back(&other->allocations);
    }
  }
  if (!contexts.empty())
    registry.managed.adoptHomes(contexts.front()->allocations);
}

/// In libvortex, access is from device to device.
void Contexts::updatePeerAccess() {
  std::set<std::pair<vx_device_h, vx_device_h>> wanted;
  for (const std::shared_ptr<Context> &context : contexts) {
    for (const Context *peer : context->peers)
      wanted.emplace(context->device, peer->device);
    for (const int ordinal : context->poolPeers)
      wanted.emplace(devices[ordinal].handle, context->device);
  }
  for (const DeviceEntry &from : devices)
    for (const DeviceEntry &to : devices)
      if (from.handle && to.handle && &from != &to)
        check(vx_device_set_peer_access(from.handle, to.handle,
                                        wanted.contains({from.handle, to.handle})));
}

} // namespace vx::cuda
