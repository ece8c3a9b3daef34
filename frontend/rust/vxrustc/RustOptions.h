// What vxrustc's command line asks for: rustc's options, and those that it shares with vxcc.
#pragma once

#include "driver/Options.h"

namespace vx::rust {

/// A library crate that is compiled from source, for both sides.
struct Dependency {
  std::string name;
  std::string root;
};

struct RustOptions {
  std::string source;
  std::string crateName;
  std::string edition = "2021";
  /// Empty for all that look like kernels.
  Arguments kernels;
  /// Each may use those before it.
  std::vector<Dependency> dependencies;
  /// rustc's flags, for both passes and for the host's alone.
  Arguments flags;
  Arguments hostFlags;
  bool fusesMultiplyAdds = false;
  /// Where a build script wants its files, or "" outside Cargo.
  std::string cargoDirectory;
  bool onlyPrepares = false;
};

struct CommandLine {
  RustOptions rust;
  /// The Rust source is not among these options' inputs.
  Options driver;
};

llvm::Expected<CommandLine> parseCommandLine(const Arguments &arguments);

void printHelp(llvm::raw_ostream &out);

} // namespace vx::rust
