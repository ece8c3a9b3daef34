// A stop in the words of gdb's protocol, and as JSON for the extension.
#pragma once

#include "tools/vxgdb/stub/Scene.h"

namespace vx::debug {

/// A stop reply for gdb's one thread. `details` end in a semicolon.
std::string stopReply(unsigned signal, llvm::StringRef details = "");
std::string stopReply(const Stop &stop);

/// The thread in focus and why the device stopped; with `listsAll`, also every resident warp.
std::string describeScene(const Scene &scene, const Libraries &libraries, bool listsAll);

} // namespace vx::debug
