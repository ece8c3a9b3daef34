// vxprof: runs a program, and reports what its kernels and copies have cost.

#include "support/tool/Report.h"
#include "tools/common/CommandLine.h"
#include "tools/common/Outputs.h"
#include "tools/vxprof/Collector.h"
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

  bool usesStandardOutput() const {
    return llvm::any_of(std::array<std::string, 3>{json, html, timeline}, tools::isStandardOutput);
  }
};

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
Error writeReports(const Profile &profile, const Flags &flags) {
  Error errors = Error::success();
  const auto write = [&](const std::string &path, llvm::Expected<std::string> contents) {
    Error error = contents ? tools::writeOutput(path, *contents) : contents.takeError();
    errors = joinErrors(std::move(errors), std::move(error));
  };

  const std::string text = textReport(profile, flags.lines);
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

/// Gives the program's exit status.
llvm::Expected<int> run(const std::vector<std::string> &command, const Flags &flags) {
  if (Error error =
          tools::checkOutputs({flags.text, flags.json, flags.html, flags.timeline}, command))
    return error;
  llvm::Expected<Profile> profile = measure(command, flags);
  if (!profile)
    return profile.takeError();
  if (Error error = writeReports(*profile, flags))
    return error;
  return profile->outcome.exitStatus;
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
