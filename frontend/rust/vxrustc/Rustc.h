// Finding a rustc that suits, and running it.
#pragma once

#include "driver/Invocation.h"
#include "support/tool/Process.h"

#include <set>

namespace vx::rust {

inline constexpr llvm::StringLiteral kDeviceTarget = "nvptx64-nvidia-cuda";

struct Rustc {
  std::string program;
  /// All that `rustc -vV` prints.
  std::string identity;
  /// rust-src's `library` folder.
  std::string librarySource;
};

/// The one that RUSTC names; or else the first that suits of scripts/setup-rust's and the user's.
llvm::Expected<Rustc> findRustc(Invocation &invocation);

/// Runs rustc's passes over one program. They share most of its code, and so most of their
/// warnings; each is printed once.
class PassRunner {
public:
  explicit PassRunner(std::string log) : log(std::move(log)) {}

  /// Tells whether rustc succeeded.
  llvm::Expected<bool> run(Command command);

private:
  std::string log;
  std::set<std::string> printed;
};

} // namespace vx::rust
