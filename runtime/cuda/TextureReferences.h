// The texture and surface references that a context has bound; see vxcc/texture_references.h.
#pragma once

#include <cuda_runtime_api.h>

#include <unordered_map>

namespace vx::cuda {

class Call;

struct Binding {
  /// The texture or surface object that the reference's variable holds. 0 once it is unbound.
  unsigned long long object = 0;
  size_t offset = 0;
};

/// By the address of the host's reference.
using Bindings = std::unordered_map<const void *, Binding>;

/// A launch takes a reference's settings as they are then, and not as they were when it was bound.
/// If any have changed, this waits for the device.
void refreshTextureReferences(Call &call);

} // namespace vx::cuda
