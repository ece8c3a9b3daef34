// vxprof: runs a program, and reports what its kernels and copies have cost.

#include "support/tool/Report.h"
#include "tools/common/CommandLine.h"
#include "tools/common/Outputs.h"
#include "tools/vxprof/Collector.h"
#include "tools/vxprof/Comparison.h"
#include "tools/vxprof/Reports.h"

namespace vx::prof {
namespace {

namespace cl = llvm::cl;
using llvm::Error;

struct Flags {
  cl::OptionCategory category{"vxprof options"};
  cl::opt<std::string> text{"text", cl::desc("Write the tables here, not to the standard output"),
                            cl::value_desc("FILE"), cl::cat(category)};
  cl::opt<std::string> json{"json", cl::desc("Write all figures as JSON"), cl::value_desc("FILE"),
                            cl::cat(category)};
  cl::opt<std::string> html{"html", cl::desc("Write a page with charts and annotated source"),
                            cl::value_desc("FILE"), cl::cat(category)};
  cl::opt<std::string> timeline{"timeline",
                                cl::desc("Write the kernels and copies as a trace for Perfetto"),
                                cl::value_desc("FILE"), cl::cat(category)};
  cl::opt<std::string> kernel{"kernel", cl::desc("Count only kernels with TEXT in their names"),
                              cl::value_desc("TEXT"), cl::cat(category)};
  cl::opt<unsigned> lines{"lines", cl::desc("List so many source lines; 10 by default"),
                          cl::value_desc("N"), cl::init(10), cl::cat(category)};
  cl::opt<std::string> baseline{"baseline", cl::desc("Compare with a run that --json has written"),
                                cl::value_desc("FILE"), cl::cat(category)};
  cl::opt<bool> diff{"diff", cl::desc("Run nothing, and compare two files of --json: BEFORE AFTER"),
                     cl::cat(category)};
  cl::opt<double> maxGrowth{
      "max-growth", cl::desc("Fail if a kernel's instructions or cycles have grown by more"),
      cl::value_desc("PERCENT"), cl::cat(category)};
  cl::opt<uint64_t> maxInstructions{
      "max-instructions", cl::desc("Fail if the kernels take more warp instructions in all"),
      cl::value_desc("N"), cl::cat(category)};
  cl::opt<uint64_t> maxCycles{"max-cycles",
                              cl::desc("Fail if the kernels take more cycles in all, on rtlsim"),
                              cl::value_desc("N"), cl::cat(category)};

  bool usesStandardOutput() const {
    return llvm::any_of(std::array<std::string, 3>{json, html, timeline}, tools::isStandardOutput);
  }
};

bool isGiven(const cl::Option &option) { return option.getNumOccurrences() != 0; }

Error checkFlags(const std::vector<std::string> &command, const Flags &flags) {
  if (!(flags.maxGrowth >= 0))
    return failure("--max-growth must be a percentage of 0 or more");
  if (isGiven(flags.maxGrowth) && !isGiven(flags.baseline) && !flags.diff)
    return failure("--max-growth needs --baseline or --diff");
  if (!flags.diff)
    return Error::success();
  for (const cl::Option *option : std::initializer_list<const cl::Option *>{
           &flags.json, &flags.html, &flags.timeline, &flags.kernel, &flags.baseline})
    if (isGiven(*option))
      return failure("--diff runs no program, and so cannot take --" + option->ArgStr);
  return command.size() == 2
             ? Error::success()
             : failure("--diff takes two files, after all options: BEFORE.json AFTER.json");
}

Error checkLimits(const std::optional<Summary> &baseline, const Summary &run, const Flags &flags) {
  Error errors = baseline && isGiven(flags.maxGrowth) ? checkGrowth(*baseline, run, flags.maxGrowth)
                                                      : Error::success();
  if (isGiven(flags.maxInstructions))
    errors = joinErrors(std::move(errors), checkBudget(run, Instructions, flags.maxInstructions));
  if (isGiven(flags.maxCycles))
    errors = joinErrors(std::move(errors), checkBudget(run, Cycles, flags.maxCycles));
  return errors;
}

llvm::Expected<Profile> measure(const std::vector<std::string> &command, const Flags &flags) {
  Collector collector;
  const tools::AttachedRun run{.command = command,
                               .library = "libvxprof.so",
                               .environment = {{kKernelFilterVariable, flags.kernel}},
                               .divertsOutput = flags.usesStandardOutput()};
  llvm::Expected<tools::Outcome> outcome = tools::runAttached(
      run, [&](const tools::Process &process, uint32_t tag, std::string_view bytes) {
        collector.receive(process, tag, bytes);
      });
  if (!outcome)
    return outcome.takeError();
  Profile profile = std::move(collector).finish();
  profile.command = command;
  profile.outcome = *outcome;
  return profile;
}

/// One report that fails does not cost the user the others.
Error writeReports(const Profile &profile, const std::string &comparison, const Flags &flags) {
  Error errors = Error::success();
  const auto write = [&](const std::string &path, llvm::Expected<std::string> contents) {
    Error error = contents ? tools::writeOutput(path, *contents) : contents.takeError();
    errors = joinErrors(std::move(errors), std::move(error));
  };

  const std::string text = textReport(profile, flags.lines) + comparison;
  if (!flags.json.empty())
    write(flags.json, jsonReport(profile));
  if (!flags.timeline.empty())
    write(flags.timeline, timelineReport(profile));
  if (!flags.html.empty())
    write(flags.html, htmlReport(profile, text));
  // Last, since a closed pipe ends the process.
  if (!flags.text.empty())
    write(flags.text, text);
  else if (!flags.usesStandardOutput())
    write("-", "\n" + text); // The program may have left its last line open.
  return errors;
}

Error compareFiles(const std::string &beforePath, const std::string &afterPath,
                   const Flags &flags) {
  llvm::Expected<Summary> before = Summary::load(beforePath);
  if (!before)
    return before.takeError();
  llvm::Expected<Summary> after = Summary::load(afterPath);
  if (!after)
    return after.takeError();
  Error written = tools::writeOutput(flags.text.empty() ? "-" : flags.text.getValue(),
                                     comparisonReport(*before, *after).substr(1));
  return joinErrors(std::move(written), checkLimits(*before, *after, flags));
}

/// Gives the program's exit status.
llvm::Expected<int> profileProgram(const std::vector<std::string> &command, const Flags &flags) {
  // It is read first, since --json may replace it.
  std::optional<Summary> baseline;
  if (isGiven(flags.baseline))
    if (Error error = Summary::load(flags.baseline).moveInto(baseline))
      return error;
  llvm::Expected<Profile> profile = measure(command, flags);
  if (!profile)
    return profile.takeError();

  const bool isJudged = baseline || isGiven(flags.maxInstructions) || isGiven(flags.maxCycles);
  const Summary summary = isJudged ? cantFail(Summary::parse(jsonReport(*profile), "")) : Summary();
  Error errors =
      writeReports(*profile, baseline ? comparisonReport(*baseline, summary) : "", flags);
  // The figures of a program that has failed prove nothing, and its status says more.
  if (profile->outcome.exitStatus == 0)
    errors = joinErrors(std::move(errors), checkLimits(baseline, summary, flags));
  if (errors)
    return errors;
  return profile->outcome.exitStatus;
}

llvm::Expected<int> run(const std::vector<std::string> &command, const Flags &flags) {
  if (Error error = checkFlags(command, flags))
    return error;
  if (Error error =
          tools::checkOutputs({flags.text, flags.json, flags.html, flags.timeline}, command))
    return error;
  if (!flags.diff)
    return profileProgram(command, flags);
  if (Error error = compareFiles(command[0], command[1], flags))
    return error;
  return 0;
}

} // namespace
} // namespace vx::prof

int main(int argc, char **argv) {
  vx::prof::Flags flags;
  const std::vector<std::string> command = vx::tools::parseCommandLine(
      argc, argv, "vxprof", flags.category, "Profiles the kernels of an unmodified program\n");
  llvm::Expected<int> status = vx::prof::run(command, flags);
  return status ? *status : vx::reportOutcome("vxprof", status.takeError());
}
