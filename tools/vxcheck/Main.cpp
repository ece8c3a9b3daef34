// vxcheck: runs a program, and reports the faults of its kernels.

#include "support/tool/Files.h"
#include "support/tool/Report.h"
#include "tools/common/CommandLine.h"
#include "tools/common/Outputs.h"
#include "tools/vxcheck/Settings.h"
#include "tools/vxcheck/report/Formats.h"

#include "llvm/Support/FileSystem.h"

#include <random>

namespace vx::check {
namespace {

namespace cl = llvm::cl;
using llvm::Error;

constexpr int kFindingStatus = 1;
constexpr int kFailureStatus = 2;

struct Flags {
  cl::OptionCategory category{"vxcheck options"};
  cl::cat in{category};

  cl::opt<bool> leaks{"leaks", cl::desc("Also report memory that is never freed"), in};
  cl::opt<bool> sameValueRaces{"same-value-races",
                               cl::desc("Also report racing writes of one value"), in};
  cl::opt<bool> partialCopies{
      "partial-copies",
      cl::desc("Also report copies to the host that are only partly uninitialised"), in};
  cl::opt<bool> noHostRaces{"no-host-races", cl::desc("Do not look for races with the host"), in};
  cl::opt<bool> noIgnoredErrors{
      "no-ignored-errors", cl::desc("Do not look for failed calls that the program ignores"), in};
  cl::opt<bool> noRaces{"no-races", cl::desc("Do not look for data races"), in};
  cl::opt<bool> noUninitialised{"no-uninitialised",
                                cl::desc("Do not look for reads of uninitialised memory"), in};
  cl::list<std::string> kernels{"kernel", cl::desc("Check only kernels with TEXT in their names"),
                                cl::value_desc("TEXT"), in};
  cl::list<std::string> skippedKernels{"skip-kernel",
                                       cl::desc("Do not check kernels with TEXT in their names"),
                                       cl::value_desc("TEXT"), in};
  cl::list<std::string> suppressions{"suppressions",
                                     cl::desc("Leave out the findings that FILE lists"),
                                     cl::value_desc("FILE"), in};
  cl::opt<std::string> newSuppressions{"write-suppressions",
                                       cl::desc("Write a file that suppresses this run's findings"),
                                       cl::value_desc("FILE"), in};
  cl::opt<bool> shuffle{"shuffle", cl::desc("Run warps and blocks in a random order"), in};
  cl::opt<uint64_t> seed{"seed", cl::desc("Shuffle, in the order that this number gives"),
                         cl::value_desc("N"), in};
  cl::opt<double> patience{
      "deadlock-after",
      cl::desc("Seconds of idle spinning that make a deadlock; 2 by default, 0 for never"),
      cl::value_desc("SECONDS"), cl::init(Settings().patienceSeconds), in};
  cl::opt<unsigned> history{"history-memory",
                            cl::desc("Memory for finding races in one launch; 2048 by default"),
                            cl::value_desc("MEGABYTES"), cl::init(Settings().historyMegabytes), in};
  cl::opt<std::string> json{"json", cl::desc("Write the findings as JSON"), cl::value_desc("FILE"),
                            in};
  cl::opt<std::string> sarif{"sarif", cl::desc("Write the findings as SARIF"),
                             cl::value_desc("FILE"), in};
};

llvm::Expected<Settings> settingsOf(const Flags &flags) {
  if (!(flags.patience >= 0) || std::isinf(flags.patience))
    return failure("--deadlock-after must be a number of seconds, or 0");
  if (flags.history == 0)
    return failure("--history-memory must be at least 1");
  if (llvm::is_contained(flags.kernels, "") || llvm::is_contained(flags.skippedKernels, ""))
    return failure("--kernel and --skip-kernel need a part of a name");
  const bool hasSeed = flags.seed.getNumOccurrences() != 0;
  return Settings{.findsRaces = !flags.noRaces,
                  .findsSameValueRaces = flags.sameValueRaces,
                  .findsUninitialised = !flags.noUninitialised,
                  .findsPartialCopies = flags.partialCopies,
                  .findsHostRaces = !flags.noHostRaces,
                  .findsIgnoredErrors = !flags.noIgnoredErrors,
                  .findsLeaks = flags.leaks,
                  .shuffles = flags.shuffle || hasSeed,
                  .seed = hasSeed ? flags.seed : std::random_device()(),
                  .historyMegabytes = flags.history,
                  .patienceSeconds = flags.patience,
                  .chosenKernels = {flags.kernels.begin(), flags.kernels.end()},
                  .skippedKernels = {flags.skippedKernels.begin(), flags.skippedKernels.end()}};
}

/// Prints each finding as it comes, since the program may never end.
Error check(Report &report, const Settings &settings, Suppressions &suppressions,
            bool divertsOutput) {
  tools::SourceFiles sources;
  Collector collector(report, suppressions,
                      [&](const Entry &entry) { llvm::errs() << formatEntry(entry, sources); });
  const tools::AttachedRun run{
      report.command, "libvxcheck.so", {{Settings::kVariable, settings.format()}}, divertsOutput};
  llvm::Expected<tools::Outcome> outcome = tools::runAttached(
      run, [&](const tools::Process &process, uint32_t tag, std::string_view bytes) {
        collector.receive(process, tag, bytes);
      });
  if (!outcome)
    return outcome.takeError();
  report.outcome = *outcome;
  collector.finish();
  llvm::errs() << formatSummary(report);
  return Error::success();
}

/// A file that this run has also read keeps what it has.
Error writeSuppressions(const Report &report, const Flags &flags) {
  std::string text;
  const auto isTarget = [&](const std::string &path) {
    return llvm::sys::fs::equivalent(path, flags.newSuppressions);
  };
  if (llvm::any_of(flags.suppressions, isTarget)) {
    auto old = readFile(flags.newSuppressions);
    if (!old)
      return old.takeError();
    text = (*old)->getBuffer();
  }
  if (!text.empty() && !text.ends_with('\n'))
    text += '\n';
  return tools::writeOutput(flags.newSuppressions, text + formatSuppressions(report));
}

/// Gives the exit status.
llvm::Expected<int> run(const std::vector<std::string> &command, const Flags &flags) {
  llvm::Expected<Settings> settings = settingsOf(flags);
  if (!settings)
    return settings.takeError();
  if (Error error = tools::checkOutputs({flags.json, flags.sarif, flags.newSuppressions}, command))
    return error;
  Suppressions suppressions;
  for (const std::string &path : flags.suppressions) {
    if (llvm::sys::fs::equivalent(path, flags.json) || llvm::sys::fs::equivalent(path, flags.sarif))
      return failure("will not overwrite the suppressions in '" + path + "'");
    if (Error error = suppressions.load(path))
      return error;
  }

  Report report;
  report.command = command;
  if (settings->shuffles)
    report.seed = settings->seed;
  const bool divertsOutput =
      llvm::any_of(std::array<std::string, 3>{flags.json, flags.sarif, flags.newSuppressions},
                   tools::isStandardOutput);
  if (Error error = check(report, *settings, suppressions, divertsOutput))
    return error;

  Error errors =
      flags.json.empty() ? Error::success() : tools::writeOutput(flags.json, formatJson(report));
  if (!flags.sarif.empty())
    errors = joinErrors(std::move(errors), tools::writeOutput(flags.sarif, formatSarif(report)));
  if (!flags.newSuppressions.empty())
    errors = joinErrors(std::move(errors), writeSuppressions(report, flags));
  if (report.launches == 0 && report.skippedLaunches != 0)
    errors = joinErrors(
        std::move(errors),
        failure("no kernel was checked, since --kernel and --skip-kernel left out all of them"));
  if (report.outcome.attachedProcesses == 0)
    errors = joinErrors(
        std::move(errors),
        failure("nothing was checked, since the program opened no device through this release's "
                "runtime\n"
                "  note: a program that nvcc has linked must be built again"));
  if (errors)
    return errors;
  return report.entries.empty() ? report.outcome.exitStatus : kFindingStatus;
}

} // namespace
} // namespace vx::check

int main(int argc, char **argv) {
  vx::check::Flags flags;
  const std::vector<std::string> command =
      vx::tools::parseCommandLine(argc, argv, "vxcheck", flags.category,
                                  "Finds the bugs in the kernels of an unmodified program\n");
  llvm::Expected<int> status = vx::check::run(command, flags);
  if (status)
    return *status;
  vx::reportOutcome("vxcheck", status.takeError());
  return vx::check::kFailureStatus;
}
