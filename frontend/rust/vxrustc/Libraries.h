// The Rust libraries that every program needs, built once for each rustc and then kept.
#pragma once

#include "driver/Jobs.h"
#include "frontend/rust/vxrustc/Rustc.h"

namespace vx::rust {

struct Libraries {
  /// What lets rustc compile for the device, and find the crates on each side.
  Arguments deviceFlags;
  Arguments hostFlags;
  /// The device's bitcode: ours, which may reach a barrier, and Rust's. Each file needs only those
  /// after it.
  Arguments ownBitcode;
  Arguments standardBitcode;
};

/// Adds the jobs that build what the cache lacks.
Libraries planLibraries(Invocation &invocation, JobList &jobs, const Rustc &rustc);

} // namespace vx::rust
