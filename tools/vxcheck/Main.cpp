// vxcheck: runs a program, and reports the faults of its kernels.

#include "support/tool/Report.h"
#include "tools/common/CommandLine.h"
#include "tools/common/Outputs.h"
#include "tools/vxcheck/Settings.h"
#include "tools/vxcheck/report/Formats.h"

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
  cl::opt<bool> noRaces{"no-races", cl::desc("Do not look for data races"), in};
  cl::opt<bool> noUninitialised{"no-uninitialised",
                                cl::desc("Do not look for reads of uninitialised memory"), in};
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
  const bool hasSeed = flags.seed.getNumOccurrences() != 0;
  return Settings{.findsRaces = !flags.noRaces,
                  .findsSameValueRaces = flags.sameValueRaces,
                  .findsUninitialised = !flags.noUninitialised,
                  .findsLeaks = flags.leaks,
                  .shuffles = flags.shuffle || hasSeed,
                  .seed = hasSeed ? flags.seed : std::random_device()(),
                  .historyMegabytes = flags.history,
                  .patienceSeconds = flags.patience};
}

/// Prints each finding as it comes, since the program may never end.
Error check(Report &report, const Settings &settings, bool divertsOutput) {
  Collector collector(report);
  tools::SourceFiles sources;
  const tools::AttachedRun run{
      report.command, "libvxcheck.so", {{Settings::kVariable, settings.format()}}, divertsOutput};
  llvm::Expected<tools::Outcome> outcome = tools::runAttached(
      run, [&](const tools::Process &process, uint32_t tag, std::string_view bytes) {
        if (const Entry *entry = collector.receive(process, tag, bytes))
          llvm::errs() << formatEntry(*entry, sources);
      });
  if (!outcome)
    return outcome.takeError();
  report.outcome = *outcome;
  llvm::errs() << formatSummary(report);
  return Error::success();
}

/// Gives the exit status.
llvm::Expected<int> run(const std::vector<std::string> &command, const Flags &flags) {
  llvm::Expected<Settings> settings = settingsOf(flags);
  if (!settings)
    return settings.takeError();
  if (Error error = tools::checkOutputs({flags.json, flags.sarif}, command))
    return error;

  Report report;
  report.command = command;
  if (settings->shuffles)
    report.seed = settings->seed;
  const bool divertsOutput =
      tools::isStandardOutput(flags.json) || tools::isStandardOutput(flags.sarif);
  if (Error error = check(report, *settings, divertsOutput))
    return error;

  Error errors =
      flags.json.empty() ? Error::success() : tools::writeOutput(flags.json, formatJson(report));
  if (!flags.sarif.empty())
    errors = joinErrors(std::move(errors), tools::writeOutput(flags.sarif, formatSarif(report)));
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
