// Objects of the program that live for as long as it, a graph or a launch refers to them.
#pragma once

#include "runtime/cuda/Handles.h"

namespace vx::cuda {

using UserObject = ::CUuserObject_st;

/// The references that one holder has to one object.
struct References {
  std::shared_ptr<UserObject> object;
  uint64_t count = 0;
};

using UserReferences = std::unordered_map<const UserObject *, References>;

} // namespace vx::cuda
