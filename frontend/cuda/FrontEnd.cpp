// Runs the host and device passes. If they fail on something that nvcc accepts, or warn of
// something that it defines, they run again on mended copies of the files (Dialect.h), and only the
// last round's diagnostics are shown. So source that Clang takes as it is never pays for the
// repairs.

#include "frontend/cuda/FrontEnd.h"

#include "frontend/cuda/Diagnostics.h"
#include "frontend/cuda/Dialect.h"
#include "frontend/cuda/ForeignToolkit.h"
#include "frontend/cuda/HeaderCache.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace vx {
namespace {

/// Clang stops at 20 errors, so repairs may come in several batches.
constexpr unsigned kMaxRounds = 8;

Command makeCommand(const CompileSetup &setup, const FrontEndJob &job, const FrontEndPass &pass,
                    const Arguments &preludeFlags) {
  Command command = cudaPassCommand(setup.options, setup.installation, pass.side);
  // The prelude has to come before the user's own -include.
  command.insert(command.begin() + 2, preludeFlags.begin(), preludeFlags.end());
  if (!setup.toolkitOverlay.empty())
    append(command, {"-ivfsoverlay", setup.toolkitOverlay});
  append(command, pass.flags);
  append(command, {"-x", "cuda", job.source});
  return command;
}

/// A note for a header that nvcc would have found, or "".
std::string explainMissingHeader(const CompileSetup &setup, llvm::StringRef message) {
  if (!message.consume_front("'") || !message.consume_back("' file not found"))
    return "";
  if (isNvidiaLibrary(message))
    return "vxcc: note: that header belongs to an NVIDIA library that Vortex does not have\n";
  const bool isFromCccl = llvm::is_contained({"cub", "cuda", "thrust"}, message.split('/').first);
  if (isFromCccl && !llvm::sys::fs::exists(setup.installation.ccclDirectory()))
    return "vxcc: note: Thrust, CUB and libcu++ are not installed; scripts/setup --all adds them\n";
  return "";
}

class FrontEnd {
public:
  FrontEnd(const CompileSetup &setup, const FrontEndJob &job)
      : setup(setup), job(job), sources(job.stem) {}

  llvm::Error run() {
    if (!job.onlyPreprocesses)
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
    return setup.options.isQuiet || llvm::is_contained(setup.options.hostFlags, "-w");
  }

  void printDiagnostics() const {
    for (const Diagnostic &diagnostic : diagnostics) {
      const llvm::StringRef message = diagnostic.headline.message;
      // The device pass gives these even with -w.
      if (!isQuiet() || !message.starts_with("shift count"))
        llvm::errs() << diagnostic.text << explainMissingHeader(setup, message);
    }
  }

  void findPreludes() {
    std::vector<Side> sides;
    sides.reserve(job.passes.size());
    for (const FrontEndPass &pass : job.passes)
      sides.push_back(pass.side);
    preludes = findPrecompiledPreludes(setup, sides, job.stem);
  }

  Command commandFor(const FrontEndPass &pass) const {
    const auto prelude = preludes.find(pass.side);
    Command command = prelude == preludes.end()
                          ? frontEndCommand(setup, job, pass)
                          : makeCommand(setup, job, pass,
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

  const CompileSetup &setup;
  const FrontEndJob &job;
  MendedSources sources;
  std::map<Side, std::string> preludes;
  std::vector<Diagnostic> diagnostics;
};

} // namespace

Command frontEndCommand(const CompileSetup &setup, const FrontEndJob &job,
                        const FrontEndPass &pass) {
  return makeCommand(setup, job, pass, {"-include", setup.installation.prelude()});
}

llvm::Error runFrontEnd(const CompileSetup &setup, const FrontEndJob &job) {
  return FrontEnd(setup, job).run();
}

} // namespace vx
