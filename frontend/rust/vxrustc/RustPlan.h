// Chooses the jobs of a Rust build. They refer to `context` and `options`.
#pragma once

#include "driver/Context.h"
#include "driver/Jobs.h"
#include "frontend/rust/vxrustc/RustOptions.h"

namespace vx::rust {

llvm::Error planRustJobs(Context &context, const RustOptions &options, JobList &jobs);

} // namespace vx::rust
