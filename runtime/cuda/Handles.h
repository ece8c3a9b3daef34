// Ownership of libvortex's objects, and the tables that tell a live CUDA handle from any other.
#pragma once

#include "runtime/cuda/Error.h"

#include <memory>
#include <unordered_map>

namespace vx::cuda {

/// Each holds one of libvortex's references, for as long as any copy of it lasts.
using BufferRef = std::shared_ptr<void>;
using EventRef = std::shared_ptr<vx_event>;
using QueueRef = std::shared_ptr<vx_queue>;
using ModuleRef = std::shared_ptr<vx_module>;
using KernelRef = std::shared_ptr<vx_kernel>;

/// Calls a libvortex function whose last parameter receives a new reference.
template <class Ref, class Create, class... Arguments>
Ref acquire(vx_result_t (*release)(typename Ref::element_type *), Create create,
            Arguments... arguments) {
  typename Ref::element_type *handle = nullptr;
  check(create(arguments..., &handle));
  return Ref(handle, release);
}

/// The objects of one kind that the program has made and not destroyed. A handle is the address.
template <class T, cudaError_t kIfUnknown = cudaErrorInvalidResourceHandle> class HandleTable {
public:
  T *add(std::shared_ptr<T> object) {
    T *handle = object.get();
    objects.emplace(handle, std::move(object));
    return handle;
  }

  T *add(T object = {}) { return add(std::make_shared<T>(std::move(object))); }

  size_t size() const { return objects.size(); }
  bool contains(const T *handle) const { return objects.contains(handle); }

  const std::shared_ptr<T> &share(const T *handle) const {
    const auto found = objects.find(handle);
    if (found == objects.end())
      throw Error{kIfUnknown, handle};
    return found->second;
  }

  T &operator[](const T *handle) const { return *share(handle); }

  void remove(const T *handle) {
    if (objects.erase(handle) == 0)
      throw Error{kIfUnknown, handle};
  }

private:
  std::unordered_map<const T *, std::shared_ptr<T>> objects;
};

} // namespace vx::cuda
