// vxrustc: builds a Rust program and its kernels, with rustc and the parts of vxcc.

#include "driver/HostFlags.h"
#include "driver/OptionTable.h"
#include "driver/Plan.h"
#include "frontend/rust/vxrustc/RustPlan.h"
#include "support/tool/Report.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

namespace vx::rust {
namespace {

using llvm::Error;

constexpr llvm::StringLiteral kName = "vxrustc";

Error build(const CommandLine &line, const char *argv0) {
  Invocation invocation{line.driver, Installation(argv0), {}, ""};
  if (Error error = invocation.workspace.open(line.driver))
    return error;
  if (Error error = adaptHostFlags(invocation))
    return error;
  JobList jobs;
  if (Error error = planRustJobs(invocation, line.rust, jobs))
    return error;
  return jobs.run(line.driver);
}

Error run(const char *argv0, const Arguments &arguments) {
  llvm::Expected<CommandLine> line = parseCommandLine(arguments);
  if (!line)
    return line.takeError();
  const Options &options = line->driver;
  if (options.query == Query::Version)
    llvm::outs() << kName
                 << " " VXCC_VERSION ", Rust compiler for the Vortex GPU (LLVM " LLVM_VERSION_STRING
                    ")\n";
  else if (options.query == Query::ListSteps)
    printStepNames(llvm::outs());
  else if (options.query != Query::None)
    rust::printHelp(llvm::outs());
  if (options.query != Query::None)
    return Error::success();

  if (options.isQuiet)
    silenceWarnings();
  if (Error error = build(*line, argv0))
    return error;
  return options.goal == Goal::Run && !options.isDryRun ? runProgram(options) : Error::success();
}

} // namespace
} // namespace vx::rust

int main(int argc, char **argv) {
  llvm::setBugReportMsg(
      "vxrustc has crashed. Please report this, with the files that --keep leaves.\n");
  const llvm::PrettyStackTraceProgram stackTrace(argc, argv);
  llvm::sys::PrintStackTraceOnErrorSignal(argv[0]);
  vx::warnAs(vx::rust::kName);
  return vx::reportOutcome(vx::rust::kName, vx::rust::run(argv[0], {argv + 1, argv + argc}));
}
