// Runs the host and device passes. If they fail on something that nvcc accepts, or warn of
// something that it defines, they run again on mended copies of the files (Dialect.h), and only the
// last round's diagnostics are shown. So source that Clang takes as it is never pays for the
// repairs.

#include "driver/FrontEnd.h"

#include "driver/Diagnostics.h"
#include "driver/Dialect.h"
#include "driver/Files.h"
#include "driver/ForeignToolkit.h"
#include "driver/HeaderCache.h"
#include "driver/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace vx {
namespace {

/// Clang stops at 20 errors, so repairs may come in several batches.
constexpr unsigned kMaxRounds = 8;

Command makeCommand(const Invocation &invocation, const FrontEndJob &job, const FrontEndPass &pass,
                    const Arguments &preludeFlags) {
  Command command = cudaPassCommand(invocation.options, invocation.installation, pass.side);
  // The prelude has to come before the user's own -include.
  command.insert(command.begin() + 2, preludeFlags.begin(), preludeFlags.end());
  if (!invocation.toolkitOverlay.empty())
    append(command, {"-ivfsoverlay", invocation.toolkitOverlay});
  append(command, pass.flags);
  append(command, {"-x", "cuda", job.source});
  return command;
}

/// A note for a header that nvcc would have found, or "".
std::string explainMissingHeader(const Invocation &invocation, llvm::StringRef message) {
  if (!message.consume_front("'") || !message.consume_back("' file not found"))
    return "";
  if (isNvidiaLibrary(message))
    return "vxcc: note: that header belongs to an NVIDIA library that Vortex does not have\n";
  const bool isFromCccl = llvm::is_contained({"cub", "cuda", "thrust"}, message.split('/').first);
  if (isFromCccl && !llvm::sys::fs::exists(invocation.installation.ccclDirectory()))
    return "vxcc: note: Thrust, CUB and libcu++ are not installed; scripts/setup --all adds them\n";
  return "";
}

class FrontEnd {
public:
  FrontEnd(const Invocation &invocation, const FrontEndJob &job)
      : invocation(invocation), job(job), sources(job.stem) {}

  llvm::Error run() {
    if (invocation.options.goal > Goal::Preprocess)
      findPreludes();

    for (unsigned round = 1;; ++round) {
      llvm::Expected<bool> succeeded = runRound();
      if (!succeeded)
        return succeeded.takeError();
      llvm::Expected<bool> triesAgain = round == kMaxRounds ? false : repair(*succeeded);
      if (!triesAgain)
        return triesAgain.takeError();
      if (*triesAgain)
        continue;
      printDiagnostics();
      return *succeeded ? llvm::Error::success() : reportedFailure();
    }
  }

private:
  bool isQuiet() const {
    return invocation.options.isQuiet || llvm::is_contained(invocation.options.hostFlags, "-w");
  }

  void printDiagnostics() const {
    for (const Diagnostic &diagnostic : diagnostics) {
      const llvm::StringRef message = diagnostic.headline.message;
      // The device pass gives these even with -w.
      if (!isQuiet() || !message.starts_with("shift count"))
        llvm::errs() << diagnostic.text << explainMissingHeader(invocation, message);
    }
  }

  void findPreludes() {
    std::vector<Side> sides;
    sides.reserve(job.passes.size());
    for (const FrontEndPass &pass : job.passes)
      sides.push_back(pass.side);
    preludes = findPrecompiledPreludes(invocation, sides, job.stem);
  }

  Command commandFor(const FrontEndPass &pass) const {
    const auto prelude = preludes.find(pass.side);
    Command command = prelude == preludes.end()
                          ? frontEndCommand(invocation, job, pass)
                          : makeCommand(invocation, job, pass,
                                        {"-Xclang", "-include-pch", "-Xclang", prelude->second});
    append(command, sources.flags(pass.side));
    if (llvm::sys::Process::StandardErrHasColors())
      command.insert(command.begin() + 1, "-fcolor-diagnostics");
    return command;
  }

  llvm::Expected<bool> runRound() {
    std::vector<CapturedCommand> commands;
    commands.reserve(job.passes.size());
    for (const FrontEndPass &pass : job.passes)
      commands.push_back({commandFor(pass), sidePath(job.stem, pass.side, ".log")});
    llvm::Expected<bool> succeeded = runTogether(commands);

    diagnostics.clear();
    for (const CapturedCommand &command : commands)
      if (const auto log = llvm::expectedToOptional(readFile(command.log)))
        mergeDiagnostics((*log)->getBuffer(), diagnostics);
    // A crash leaves a log too, and it is all that there is to go on.
    if (!succeeded)
      printDiagnostics();
    return succeeded;
  }

  /// Tells whether another round may fare better.
  llvm::Expected<bool> repair(bool succeeded) {
    auto blamesPrelude = [](const Diagnostic &diagnostic) {
      const llvm::StringRef message = diagnostic.headline.message;
      return message.contains(".pch") || message.contains("precompiled") || message.contains("PCH");
    };
    if (succeeded || preludes.empty() || llvm::none_of(diagnostics, blamesPrelude))
      return sources.mend(diagnostics);
    for (const auto &[side, file] : preludes)
      std::ignore = llvm::sys::fs::remove(file);
    preludes.clear();
    return true;
  }

  const Invocation &invocation;
  const FrontEndJob &job;
  MendedSources sources;
  std::map<Side, std::string> preludes;
  std::vector<Diagnostic> diagnostics;
};

} // namespace

Command frontEndCommand(const Invocation &invocation, const FrontEndJob &job,
                        const FrontEndPass &pass) {
  return makeCommand(invocation, job, pass, {"-include", invocation.installation.prelude()});
}

llvm::Error runFrontEnd(const Invocation &invocation, const FrontEndJob &job) {
  return FrontEnd(invocation, job).run();
}

} // namespace vx
