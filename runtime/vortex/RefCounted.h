// The reference count that the API's retain and release functions work on.
#pragma once

#include <atomic>
#include <utility>

namespace vx {

template <class Derived> class RefCounted {
public:
  void retain() { references.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete static_cast<Derived *>(this);
  }

private:
  friend Derived;
  RefCounted() = default;

  std::atomic<unsigned> references = 0;
};

/// Holds one reference, or none.
template <class T> class Ref {
public:
  Ref() = default;
  explicit Ref(T &target) : object(&target) { object->retain(); }
  Ref(const Ref &other) : object(other.object) {
    if (object)
      object->retain();
  }
  Ref(Ref &&other) noexcept : object(other.detach()) {}
  Ref &operator=(Ref other) noexcept {
    std::swap(object, other.object);
    return *this;
  }
  ~Ref() {
    if (object)
      object->release();
  }

  explicit operator bool() const { return object != nullptr; }
  T &operator*() const { return *object; }
  T *operator->() const { return object; }

  /// Hands the reference to the caller.
  T *detach() { return std::exchange(object, nullptr); }

private:
  T *object = nullptr;
};

template <class T, class... Arguments> Ref<T> makeRef(Arguments &&...arguments) {
  return Ref<T>(*new T(std::forward<Arguments>(arguments)...));
}

} // namespace vx
