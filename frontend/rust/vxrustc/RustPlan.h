// Chooses the jobs of a Rust build. They refer to `invocation` and `options`.
#pragma once

#include "driver/Invocation.h"
#include "driver/Jobs.h"
#include "frontend/rust/vxrustc/RustOptions.h"

namespace vx::rust {

llvm::Error planRustJobs(Invocation &invocation, const RustOptions &options, JobList &jobs);

} // namespace vx::rust
