// The device's `std` leans on the internals of one release of rustc and of its `core`, and that
// release's LLVM must be no newer than ours. So exactly one minor version suits.

#include "frontend/rust/vxrustc/Rustc.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace vx::rust {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::sys::Process;

constexpr StringRef kMinorVersion = "1.95";

std::string installationAdvice() {
  return ("\n  note: scripts/setup-rust installs Rust " + kMinorVersion +
          " and its rust-src for vxrustc. With rustup, run\n"
          "    rustup toolchain install " +
          kMinorVersion + " --component rust-src")
      .str();
}

std::string readTrimmed(const std::string &path) {
  const auto file = llvm::expectedToOptional(readFile(path));
  return file ? (*file)->getBuffer().trim().str() : "";
}

/// What a command prints, or "" if it fails.
std::string ask(const Command &command, const std::string &log) {
  const bool succeeded =
      llvm::expectedToOptional(runTogether({{command, log, /*logsOutputToo=*/true}}))
          .value_or(false);
  return succeeded ? readTrimmed(log) : "";
}

/// The error's text completes "'rustc' ...".
Expected<Rustc> examine(const Installation &installation, const std::string &program,
                        const std::string &log) {
  const std::string identity = ask({program, "-vV"}, log);
  const StringRef release = StringRef(identity).split("\nrelease: ").second.split('\n').first;
  if (release.empty())
    return failure("does not run, or is not rustc");
  if (release.rsplit('.').first != kMinorVersion || release.contains('-'))
    return failure("is version " + release);

  // Past rustup's proxy, whose choice depends on the folder and costs time.
  const std::string sysroot = ask({program, "--print", "sysroot"}, log);
  const std::string direct = joinPath(sysroot, "bin/rustc");
  Rustc rustc{llvm::sys::fs::can_execute(direct) ? direct : program, identity,
              joinPath(sysroot, "lib/rustlib/src/rust/library")};
  if (readTrimmed(installation.file("deps/rust-src/VERSION")) == release)
    rustc.librarySource = installation.file("deps/rust-src/library");
  if (!llvm::sys::fs::exists(joinPath(rustc.librarySource, "core/src/lib.rs")))
    return failure("has no rust-src");
  return rustc;
}

Arguments findCandidates(const Installation &installation) {
  if (const auto chosen = Process::GetEnv("RUSTC"); chosen && !chosen->empty())
    return {*chosen};
  const std::string home = Process::GetEnv("HOME").value_or("");
  const std::string rustup = Process::GetEnv("RUSTUP_HOME").value_or(joinPath(home, ".rustup"));
  Arguments programs = {installation.file("deps/rust/bin/rustc")};
  if (const auto onPath = llvm::sys::findProgramByName("rustc"))
    programs.push_back(*onPath);
  Arguments toolchains = listDirectory(joinPath(rustup, "toolchains"));
  llvm::sort(toolchains);
  for (const std::string &toolchain : toolchains)
    programs.push_back(joinPath(toolchain, "bin/rustc"));
  std::erase_if(programs, [](StringRef program) { return !llvm::sys::fs::can_execute(program); });
  return programs;
}

/// rustc crashes where its calling convention for the device has no answer.
Error explainCrash(StringRef log) {
  if (!log.contains("callconv/nvptx64.rs"))
    return Error::success();
  const StringRef function = log.split("call ABI of `").second.split('`').first;
  return failure("'" + function + "' is `extern \"C\"` and takes or returns a value that is " +
                 "aligned to more than 16 bytes\n  note: pass a pointer to it instead");
}

} // namespace

Expected<Rustc> findRustc(Invocation &invocation) {
  const std::string log = invocation.workspace.reserveStem("rustc-version") + ".log";
  std::string findings;
  for (const std::string &program : findCandidates(invocation.installation)) {
    Expected<Rustc> rustc = examine(invocation.installation, program, log);
    if (rustc)
      return rustc;
    findings += "\n  '" + program + "' " + llvm::toString(rustc.takeError());
  }
  return failure("Rust kernels need rustc " + kMinorVersion + " and its rust-src" +
                 (findings.empty() ? "\n  there is no rustc on PATH" : findings) +
                 installationAdvice());
}

Expected<bool> PassRunner::run(Command command) {
  if (Process::StandardErrHasColors())
    command.emplace_back("--color=always");
  Expected<bool> succeeded = runTogether({{command, log}});
  const std::string text = readTrimmed(log);
  if (Error error = explainCrash(text))
    return joinErrors(succeeded.takeError(), std::move(error));

  // An empty line ends each diagnostic, and its first two lines are its message and its place.
  std::set<std::string> headings;
  for (const StringRef diagnostic : llvm::split(text, "\n\n")) {
    const size_t headingEnd = diagnostic.find('\n', diagnostic.find('\n') + 1);
    const std::string heading = diagnostic.take_front(headingEnd).str();
    const bool isCount = !diagnostic.contains('\n') && diagnostic.contains(" emitted");
    if (!diagnostic.empty() && !isCount && !printed.contains(heading))
      llvm::errs() << diagnostic << "\n\n";
    headings.insert(heading);
  }
  printed.merge(headings);
  return succeeded;
}

} // namespace vx::rust
