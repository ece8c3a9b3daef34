// vxcc: reads the options, plans the jobs, and runs them.

#include "driver/Doctor.h"
#include "driver/HostFlags.h"
#include "driver/LinkCommands.h"
#include "driver/OptionTable.h"
#include "driver/Plan.h"
#include "frontend/cuda/CompileCommands.h"
#include "frontend/cuda/CudaVersion.h"
#include "support/tool/Report.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

#include <csignal>

namespace vx {
namespace {

using llvm::Error;

void answer(Query query) {
  llvm::raw_ostream &out = llvm::outs();
  if (query == Query::Help)
    return printHelp(out);
  if (query == Query::ListSteps)
    return printStepNames(out);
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

Error askHostCompiler(const Options &options, const char *argv0) {
  Command command = {hostCompiler({options, Installation(argv0), ""})};
  append(command, options.hostFlags);
  // Clang has only the one, which gives the full version.
  if (options.hostCompiler.empty())
    std::ranges::replace(command, "-dumpfullversion", "-dumpversion");
  return runCommand(command);
}

/// CMake reads these, even from a run that then fails.
void printSettings(const Installation &installation) {
  printStep("TOP=" + installation.file("cuda"));
  printStep("INCLUDES=" + formatCommand({"-I" + installation.cudaIncludeDirectory()}));
  printStep("LIBRARIES=" + formatCommand({cudaLibraryFlag(installation)}));
}

Error build(const Options &options, const char *argv0) {
  Invocation invocation{options, Installation(argv0), {}, ""};
  if (options.isVerbose || options.isDryRun)
    printSettings(invocation.installation);
  if (Error error = checkOptions(options))
    return error;
  if (Error error = invocation.workspace.open(options))
    return error;
  if (Error error = adaptHostFlags(invocation))
    return error;
  JobList jobs;
  if (Error error = planJobs(invocation, jobs))
    return error;
  return jobs.run(options);
}

Error run(const char *argv0, const Arguments &arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (!options)
    return options.takeError();
  if (options->query == Query::HostCompiler)
    return askHostCompiler(*options, argv0);
  if (options->query == Query::Doctor)
    return examine(Installation(argv0));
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
  // LLVM would take this for a crash. Now the write fails, and says why.
  std::signal(SIGXFSZ, SIG_IGN);
  return vx::reportOutcome("vxcc", vx::run(argv[0], {argv + 1, argv + argc}));
}
