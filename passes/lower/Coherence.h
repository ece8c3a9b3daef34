// Whether a program needs isa::Feature::CoherentLoads, which no single instruction shows.
#pragma once

namespace llvm {
class Module;
}

namespace vx {

/// What the step note-coherence has found.
bool needsCoherentLoads(const llvm::Module &module);

} // namespace vx
