// Runs the host and device passes. If they fail on something that nvcc accepts, they run again on
// mended copies of the files (Dialect.h), and only the last round's diagnostics are shown. So
// source that Clang takes as it is never pays for the repairs.

#include "driver/FrontEnd.h"

#include "driver/Diagnostics.h"
#include "driver/Dialect.h"
#include "driver/Files.h"
#include "driver/Report.h"

#include "llvm/Support/Process.h"

namespace vx {
namespace {

/// Clang stops at 20 errors, so repairs may come in several batches.
constexpr unsigned kMaxRounds = 8;

struct Outcome {
  bool succeeded = false;
  std::vector<Diagnostic> diagnostics;
};

llvm::Expected<Outcome> runRound(const Context &context, const FrontEndJob &job,
                                 const MendedSources &sources) {
  std::vector<CapturedCommand> commands;
  for (const FrontEndPass &pass : job.passes) {
    Command command = frontEndCommand(context, job, pass);
    append(command, sources.flags(pass.side));
    if (llvm::sys::Process::StandardErrHasColors())
      command.insert(command.begin() + 1, "-fcolor-diagnostics");
    commands.push_back(
        {command, job.stem + (pass.side == Side::Host ? ".host.log" : ".device.log")});
  }

  llvm::Expected<bool> succeeded = runTogether(commands);
  if (!succeeded)
    return succeeded.takeError();
  Outcome outcome{*succeeded, {}};
  for (const CapturedCommand &command : commands) {
    auto log = readFile(command.log);
    if (!log)
      return log.takeError();
    mergeDiagnostics((*log)->getBuffer(), outcome.diagnostics);
  }
  return outcome;
}

} // namespace

Command frontEndCommand(const Context &context, const FrontEndJob &job, const FrontEndPass &pass) {
  Command command = cudaPassCommand(context, pass.side);
  // This has to come before the user's own -include.
  command.insert(command.begin() + 2, {"-include", "cuda_runtime.h"});
  if (!context.toolkitOverlay.empty())
    append(command, {"-ivfsoverlay", context.toolkitOverlay});
  append(command, pass.flags);
  append(command, {"-x", "cuda", job.source});
  return command;
}

llvm::Error runFrontEnd(const Context &context, const FrontEndJob &job) {
  MendedSources sources(job.stem);
  if (llvm::Error error = sources.prepare(job.source))
    return error;

  for (unsigned round = 1;; ++round) {
    llvm::Expected<Outcome> outcome = runRound(context, job, sources);
    if (!outcome)
      return outcome.takeError();
    if (!outcome->succeeded && round < kMaxRounds) {
      llvm::Expected<bool> changed = sources.mend(outcome->diagnostics);
      if (!changed)
        return changed.takeError();
      if (*changed)
        continue;
    }
    for (const Diagnostic &diagnostic : outcome->diagnostics)
      llvm::errs() << diagnostic.text;
    return outcome->succeeded ? llvm::Error::success() : reportedFailure();
  }
}

} // namespace vx
