// An operator's struct of arguments, reached through its parameters.
#pragma once

#include "vxops/Definition.h"

#include <cstring>
#include <memory>

namespace vx::ops {

template <class T> const T &memberOf(const void *arguments, const Parameter &parameter) {
  return *reinterpret_cast<const T *>(static_cast<const char *>(arguments) + parameter.offset);
}

template <class T> T &memberOf(void *arguments, const Parameter &parameter) {
  return *reinterpret_cast<T *>(static_cast<char *>(arguments) + parameter.offset);
}

/// True if an axis's stride is 0, or lands among the elements along another axis, as a leading
/// dimension that is too small does.
bool overlapsItself(const Tensor &tensor);

/// The tensor that is given for a parameter; null if the argument is absent or no tensor.
const Tensor *tensorOf(const void *arguments, const Parameter &parameter);

inline bool isWritten(const Parameter &parameter) {
  return parameter.kind == Parameter::Kind::Output || parameter.kind == Parameter::Kind::Updated;
}

class ArgumentsCopy {
public:
  ArgumentsCopy(const Operator &op, const void *arguments) : bytes(new char[op.argumentBytes]) {
    std::memcpy(bytes.get(), arguments, op.argumentBytes);
  }
  void *get() const { return bytes.get(); }

private:
  std::unique_ptr<char[]> bytes;
};

/// Requires that all but the outputs are well formed, and then lets the operator describe those.
void inferOutputs(const Operator &op, void *arguments);

/// Requires all that does not depend on where the tensors are.
void checkDescriptions(const Operator &op, const void *arguments);

/// Requires that the device can reach the tensors, and that writing one spoils no other.
void checkMemory(const Operator &op, const void *arguments);

void requireDeviceMemory(const char *name, const void *data, size_t alignment);

/// Runs `action`, and turns what it throws into a status whose message starts with `context`.
template <class Action> Status statusOf(const char *context, Action action) {
  try {
    action();
    return {};
  } catch (const Refusal &refusal) {
    return {refusal.code, context + (": " + refusal.message)};
  } catch (const std::bad_alloc &) {
    return {Code::OutOfMemory, "out of memory"};
  } catch (const std::exception &error) {
    return {Code::InvalidArgument, std::string(context) + ": " + error.what()};
  }
}

} // namespace vx::ops
