// What libvortex.a asks of the libvortex.so that it loads.
#pragma once

namespace vx::cuda {

/// Goes up when an exported function changes its parameters or its meaning, so that programs built
/// before are told to be built again. Adding a function does not change it.
inline constexpr unsigned kInterfaceVersion = 1;

} // namespace vx::cuda

extern "C" [[gnu::visibility("default")]] const unsigned __vxInterfaceVersion;
