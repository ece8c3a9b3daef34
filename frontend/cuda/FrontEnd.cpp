// Runs the host and device passes, each with our plug-in in Clang (plugin/Plugin.cpp).
//
// Where a pass meets something that only nvcc accepts, the plug-in writes mended copies of the
// files, and that pass runs again on those. Only its last run's diagnostics are shown. So source
// that Clang takes as it is never pays for the repairs, and the user's files are never touched.

#include "frontend/cuda/FrontEnd.h"

#include "frontend/cuda/ForeignToolkit.h"
#include "frontend/cuda/HeaderCache.h"
#include "frontend/cuda/PassReport.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <map>
#include <set>

namespace vx {
namespace {

using llvm::StringRef;
using Kind = Finding::Kind;

/// A run mends all that it finds, but a repair can uncover the next error.
constexpr unsigned kMaxRuns = 16;
constexpr unsigned kMaxErrorsShown = 20;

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
std::string explainMissingHeader(const CompileSetup &setup, StringRef header) {
  if (isNvidiaLibrary(header))
    return "vxcc: note: that header belongs to an NVIDIA library that Vortex does not have\n";
  const bool isFromCccl = llvm::is_contained({"cub", "cuda", "thrust"}, header.split('/').first);
  if (isFromCccl && !llvm::sys::fs::exists(setup.installation.ccclDirectory()))
    return "vxcc: note: Thrust, CUB and libcu++ are not installed; scripts/setup --all adds them\n";
  return "";
}

std::string readIfPresent(const std::string &path) {
  const auto file = llvm::expectedToOptional(readFile(path));
  return file ? (*file)->getBuffer().str() : "";
}

/// One pass, through all its runs.
class Pass {
public:
  Pass(const CompileSetup &setup, const FrontEndJob &job, const FrontEndPass &pass,
       std::string prelude)
      : setup(setup), job(job), pass(pass), prelude(std::move(prelude)) {}

  bool wantsToRun() const { return !isDone; }
  bool hasFailed() const { return has(Kind::Error); }

  CapturedCommand prepareRun() const {
    Command command =
        prelude.empty()
            ? frontEndCommand(setup, job, pass)
            : makeCommand(setup, job, pass, {"-Xclang", "-include-pch", "-Xclang", prelude});
    if (llvm::sys::Process::StandardErrHasColors())
      command.insert(command.begin() + 1, "-fcolor-diagnostics");
    const auto tellPlugin = [&](const llvm::Twine &argument) {
      command.push_back(("-fplugin-arg-" + kPluginName + "-" + argument).str());
    };
    tellPlugin(kReportArgument + reportPath());
    if (beforeLateTemplates)
      tellPlugin(kLateTemplatesArgument);
    for (const auto &[file, copy] : copies)
      append(command,
             {"-Xclang", "-remap-file", "-Xclang", (file + llvm::Twine(';') + copy).str()});
    for (const std::string &header : headers)
      append(command, {"-include", header});
    std::ignore = llvm::sys::fs::remove(reportPath());
    return {command, sidePath(job.stem, pass.side, ".log")};
  }

  void finishRun() {
    log = readIfPresent(sidePath(job.stem, pass.side, ".log"));
    report = parseReport(readIfPresent(reportPath()));
    isDone = ++runs == kMaxRuns || !improve();
    // Those errors were at least the user's own.
    if (isDone && hasFailed() && beforeLateTemplates)
      report = *beforeLateTemplates;
  }

  /// What Clang said outside the plug-in's time: about its flags, or a crash.
  std::string log;
  PassReport report;
  PassReport repairs;

private:
  std::string reportPath() const { return sidePath(job.stem, pass.side, ".report"); }
  bool has(Kind kind) const {
    return llvm::is_contained(llvm::map_range(report, std::mem_fn(&Finding::kind)), kind);
  }

  /// Tells whether another run may fare better.
  bool improve() {
    if (has(Kind::BadPrelude) && !prelude.empty()) {
      std::ignore = llvm::sys::fs::remove(std::exchange(prelude, ""));
      return true;
    }
    // The other errors may only follow from the lack of a header.
    for (const Finding &finding : report)
      if (finding.kind == Kind::WantedHeader && headers.insert(finding.key).second)
        return true;
    for (const Finding &finding : report) {
      if (finding.kind == Kind::MendedFile)
        copies[finding.key] = finding.text;
      if (finding.kind == Kind::Repair)
        repairs.push_back(finding);
    }
    if (has(Kind::MendedFile))
      return true;
    if (!has(Kind::EarlyTemplate) || beforeLateTemplates)
      return false;
    beforeLateTemplates = report;
    return true;
  }

  const CompileSetup &setup;
  const FrontEndJob &job;
  const FrontEndPass &pass;
  std::string prelude;
  /// From each mended file's path to its copy's.
  std::map<std::string, std::string> copies;
  std::set<std::string> headers;
  /// The last report of Clang's own way with templates, once nvcc's is tried.
  std::optional<PassReport> beforeLateTemplates;
  unsigned runs = 0;
  bool isDone = false;
};

/// Both passes parse most of the source, so most findings come twice.
void printFindings(const CompileSetup &setup, llvm::ArrayRef<Pass> passes) {
  llvm::StringSet<> shown;
  const auto show = [&](const llvm::Twine &key, const llvm::Twine &text) {
    const bool isNew = shown.insert(key.str()).second;
    llvm::errs() << (isNew ? text.str() : "");
    return isNew;
  };
  unsigned errors = 0;
  for (const Pass &pass : passes) {
    // Its last line names the pass.
    show(StringRef(pass.log).rtrim().rsplit('\n').first, pass.log);
    for (const auto &[kind, place, what] : pass.repairs)
      if (setup.options.isVerbose)
        show(llvm::Twine(place) + what,
             "vxcc: note: " + llvm::Twine(place) + ": mended " + what + "\n");
    for (const auto &[kind, key, text] : pass.report) {
      if (kind == Kind::MissingHeader)
        show(key, explainMissingHeader(setup, key));
      if ((kind == Kind::Warning || kind == Kind::Error) && show(key, text) &&
          kind == Kind::Error && ++errors == kMaxErrorsShown) {
        llvm::errs() << "vxcc: note: only the first " << errors << " errors are shown\n";
        return;
      }
    }
  }
}

} // namespace

Command frontEndCommand(const CompileSetup &setup, const FrontEndJob &job,
                        const FrontEndPass &pass) {
  return makeCommand(setup, job, pass, preludeIncludeFlags(setup));
}

llvm::Error runFrontEnd(const CompileSetup &setup, const FrontEndJob &job) {
  const auto sides = llvm::map_to_vector(job.passes, std::mem_fn(&FrontEndPass::side));
  std::map<Side, std::string> preludes;
  if (!job.onlyPreprocesses)
    preludes = findPrecompiledPreludes(setup, sides, job.stem);
  std::vector<Pass> passes;
  passes.reserve(job.passes.size());
  for (const FrontEndPass &pass : job.passes)
    passes.emplace_back(setup, job, pass, preludes[pass.side]);

  llvm::Expected<bool> succeeded = true;
  while (succeeded && llvm::any_of(passes, std::mem_fn(&Pass::wantsToRun))) {
    const auto running = llvm::to_vector(
        llvm::make_pointer_range(llvm::make_filter_range(passes, std::mem_fn(&Pass::wantsToRun))));
    succeeded = runTogether(llvm::map_to_vector(running, std::mem_fn(&Pass::prepareRun)));
    llvm::for_each(running, std::mem_fn(&Pass::finishRun));
  }
  printFindings(setup, passes);
  if (!succeeded)
    return succeeded.takeError();
  return *succeeded && llvm::none_of(passes, std::mem_fn(&Pass::hasFailed)) ? llvm::Error::success()
                                                                            : reportedFailure();
}

} // namespace vx
