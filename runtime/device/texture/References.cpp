// A texture or surface reference is a variable that holds an object (vxcc/texture_references.h).

#include "runtime/device/Library.h"

/// Clang copies a reference with this.
extern "C" uint64_t VX_NVVM(texsurf_handle_internal)(const uint64_t *reference) {
  return *reference;
}
