#include "driver/Jobs.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;

constexpr unsigned kShortestTracedMicroseconds = 500;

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
void removeOutputs(const Arguments &outputs) {
  for (const std::string &output : outputs)
    if (fs::get_file_type(output, /*Follow=*/false) == fs::file_type::regular_file)
      std::ignore = fs::remove(output);
}

/// As with nvcc, "-" names it after the output.
Error writeTimeTrace(const Options &options) {
  const bool isNamed = options.timeTrace != "-";
  const std::string name = isNamed ? options.timeTrace : options.output;
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::timeTraceProfilerWrite(stream);
  return writeFile((name.empty() ? "trace" : name) + ".json", text);
}

} // namespace

void JobList::add(Arguments lines, Work work) {
  jobs.push_back({std::move(lines), std::move(work)});
}

void JobList::addCommand(const Command &command) {
  add({formatCommand(command)}, [command] { return runCommand(command); });
}

void JobList::addStep(llvm::StringRef name, Arguments arguments, const std::string &output,
                      Work work) {
  append(arguments, {"-o", output});
  add({("(" + name + ") " + formatCommand(arguments)).str()}, std::move(work));
}

std::string JobList::claim(std::string path) {
  outputs.push_back(path);
  return path;
}

Error JobList::run(const Options &options) const {
  for (const std::string &output : outputs)
    if (Error error = options.isDryRun ? Error::success() : checkOutput(options, output))
      return error;

  const bool isTraced = !options.timeTrace.empty() && !options.isDryRun;
  if (isTraced)
    llvm::timeTraceProfilerInitialize(kShortestTracedMicroseconds, "vxcc");
  for (const Job &job : jobs) {
    const llvm::TimeTraceScope scope("job", job.lines.empty() ? "" : job.lines.front());
    if (options.isVerbose || options.isDryRun)
      llvm::for_each(job.lines, printStep);
    if (Error error = options.isDryRun ? Error::success() : job.work()) {
      removeOutputs(outputs);
      return error;
    }
  }
  return isTraced ? writeTimeTrace(options) : Error::success();
}

void printStep(const llvm::Twine &line) { llvm::errs() << "#$ " << line << '\n'; }

} // namespace vx
