// vxcc: reads the options, plans the jobs, and runs them.

#include "driver/Files.h"
#include "driver/HostFlags.h"
#include "driver/LinkCommands.h"
#include "driver/OptionTable.h"
#include "driver/Plan.h"
#include "driver/Report.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

#include <cstring>
#include <unistd.h>

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;

void answer(Query query) {
  llvm::raw_ostream &out = llvm::outs();
  if (query == Query::Help)
    return printHelp(out);
  if (query != Query::Version) {
    out << (query == Query::ListCodes ? "sm_" : "compute_") << kComputeCapability << '\n';
    return;
  }
  // Build systems know nvcc by the quoted words, and read its version from the last line.
  out << "vxcc " VXCC_VERSION ", CUDA compiler for the Vortex GPU (LLVM " LLVM_VERSION_STRING ")\n"
      << "Not NVIDIA's, but stands in for \"nvcc: NVIDIA (R) Cuda compiler driver\" of\n"
      << "Cuda compilation tools, release " << kCudaMajor << '.' << kCudaMinor << ", V"
      << kCudaMajor << '.' << kCudaMinor << '.' << kCudaBuild << '\n';
}

void printLine(const llvm::Twine &line) { llvm::errs() << "#$ " << line << '\n'; }

/// CMake reads these, even from a run that then fails.
void printSettings(const Installation &installation) {
  printLine("TOP=" + installation.file("cuda"));
  printLine("INCLUDES=" + formatCommand({"-I" + installation.cudaIncludeDirectory()}));
  printLine("LIBRARIES=" + formatCommand({cudaLibraryFlag(installation)}));
}

Error checkOutput(const Options &options, const std::string &output) {
  for (const Input &input : options.inputs)
    if (input.kind <= InputKind::Linkable && fs::equivalent(input.text, output))
      return failure("the output '" + output + "' is also an input");
  const llvm::StringRef directory = llvm::sys::path::parent_path(output);
  if (!directory.empty() && !fs::is_directory(directory))
    return failure("cannot write '" + output + "': there is no folder '" + directory + "'");
  if (fs::is_directory(output))
    return failure("cannot write '" + output + "': it is a directory");
  return Error::success();
}

/// An output left from an earlier build would pass for the result of this one.
void removeOutputs(llvm::ArrayRef<Job> jobs) {
  for (const Job &job : jobs)
    for (const std::string &output : job.outputs)
      if (fs::get_file_type(output, /*Follow=*/false) == fs::file_type::regular_file)
        std::ignore = fs::remove(output);
}

Error runJobs(const Options &options, llvm::ArrayRef<Job> jobs) {
  for (const Job &job : jobs)
    for (const std::string &output : job.outputs)
      if (Error error = options.isDryRun ? Error::success() : checkOutput(options, output))
        return error;

  for (const Job &job : jobs) {
    if (options.isVerbose || options.isDryRun)
      llvm::for_each(job.lines, printLine);
    if (Error error = options.isDryRun ? Error::success() : job.run()) {
      removeOutputs(jobs);
      return error;
    }
  }
  return Error::success();
}

Error build(const Options &options, const char *argv0) {
  Context context{options, Installation(argv0), {}, ""};
  if (options.isVerbose || options.isDryRun)
    printSettings(context.installation);
  if (Error error = checkOptions(options))
    return error;
  if (Error error = context.workspace.open(options))
    return error;
  if (Error error = adaptHostFlags(context))
    return error;
  auto jobs = planJobs(context);
  if (!jobs)
    return jobs.takeError();
  return runJobs(options, *jobs);
}

/// Becomes the program, so that its exit status and its signals are the user's.
Error runProgram(const Options &options) {
  Arguments command = {realPath(programPath(options))};
  append(command, options.runArguments);
  std::vector<char *> argv;
  for (std::string &argument : command)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  return failure("cannot run '" + command[0] + "': " + std::strerror(errno));
}

Error run(const char *argv0, const Arguments &arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return options.takeError();
  if (options->query != Query::None) {
    answer(options->query);
    return Error::success();
  }
  if (options->isQuiet)
    silenceWarnings();
  if (Error error = build(*options, argv0))
    return error;
  return options->goal == Goal::Run && !options->isDryRun ? runProgram(*options) : Error::success();
}

} // namespace
} // namespace vx

int main(int argc, char **argv) {
  llvm::setBugReportMsg(
      "vxcc has crashed. Please report this, with the files that --keep leaves.\n");
  const llvm::PrettyStackTraceProgram stackTrace(argc, argv);
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  return vx::reportOutcome("vxcc", vx::run(argv[0], {argv + 1, argv + argc}));
}
