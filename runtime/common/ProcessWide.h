// State that exists once in a process, however many copies of the runtime it links.
#pragma once

#include <atomic>

namespace vx {

/// Each layer keeps all its state in one object.
enum class Layer { Vortex, Cuda };

/// The pointer to a layer's object, which every copy of the runtime shares. Throws
/// std::runtime_error if the process mixes copies from different releases.
std::atomic<void *> &processSlot(Layer layer);

/// The process's one T. It is never destroyed, so static destructors may use it. Threads that race
/// here may each construct a T, of which all but one are deleted unused.
template <class T, Layer kLayer> T &processWide() {
  std::atomic<void *> &slot = processSlot(kLayer);
  void *object = slot.load(std::memory_order_acquire);
  if (!object) {
    auto *fresh = new T;
    if (slot.compare_exchange_strong(object, fresh, std::memory_order_acq_rel))
      return *fresh;
    delete fresh;
  }
  return *static_cast<T *>(object);
}

/// The path of the shared library that contains the address; empty for the executable.
const char *libraryHolding(const void *address);

/// Marks this process as the one that uses the device.
void claimProcess();

/// True in the child of a fork that came after claimProcess. The child has none of the runtime's
/// threads and may have inherited its locks, so it must leave all state alone.
bool isForkedChild();

} // namespace vx
