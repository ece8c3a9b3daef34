// Whether this host's gather instruction is worth using.
#pragma once

namespace vx::simx::jit {

/// It is timed, once: microcode against Downfall makes it several times slower on Intel's cores
/// from Skylake to Tiger Lake, and a virtual machine is not told.
bool gathersQuickly();

} // namespace vx::simx::jit
