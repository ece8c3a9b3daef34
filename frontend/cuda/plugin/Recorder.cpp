#include "frontend/cuda/plugin/Recorder.h"

#include "frontend/cuda/plugin/Spaces.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace vx {
namespace {

using Kind = Finding::Kind;
using Level = DiagnosticsEngine::Level;

/// All errors call for their repairs, but a file that is no CUDA at all has no end of them.
constexpr unsigned kMostErrors = 5000;

/// Nothing else shows where Clang has folded a shift that a GPU defines, so no flag may hide these.
constexpr unsigned kShiftWarnings[] = {diag::warn_shift_gt_typewidth, diag::warn_shift_negative};

/// What to do about errors that nvcc does not give, and that have no sound repair.
constexpr std::pair<unsigned, StringRef> kAdvice[] = {
    {diag::err_cuda_device_kernel_launch_require_rdc,
     "a launch from a kernel needs separate compilation mode (-rdc=true)"},
    {diag::err_shared_var_init,
     "declare each __shared__ object that has a constructor by itself, in a function"},
    {diag::err_variable_object_no_init, "declare the array by itself, or fill it in a loop"},
    {diag::err_cuda_device_exceptions, "put the statement under #ifndef __CUDA_ARCH__"}};

/// CUDA 12 has freed the names in this header, so a file gets it only if it lacks one of them.
constexpr StringRef kReferencesHeader = "vxcc/texture_references.h";
constexpr StringRef kReferenceNames[] = {"texture",
                                         "surface",
                                         "textureReference",
                                         "surfaceReference",
                                         "cudaBindTexture",
                                         "cudaBindTexture2D",
                                         "cudaBindTextureToArray",
                                         "cudaBindTextureToMipmappedArray",
                                         "cudaBindSurfaceToArray",
                                         "cudaUnbindTexture"};
constexpr unsigned kUnknownNameErrors[] = {
    diag::err_no_template,        diag::err_no_template_suggest,
    diag::err_unknown_typename,   diag::err_unknown_typename_suggest,
    diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest};

bool lacksReferences(const Diagnostic &diagnostic, const Preprocessor &preprocessor) {
  if (!llvm::is_contained(kUnknownNameErrors, diagnostic.getID()))
    return false;
  SmallString<32> buffer;
  const SourceLocation name =
      diagnostic.getSourceManager().getSpellingLoc(diagnostic.getLocation());
  return llvm::is_contained(kReferenceNames, preprocessor.getSpelling(name, buffer));
}

/// nvcc, too, wants __global__ on every declaration or on none.
bool redeclaresKernel(const Diagnostic &diagnostic) {
  const auto isKernelAt = [&](unsigned argument) {
    return static_cast<CUDAFunctionTarget>(diagnostic.getRawArg(argument)) ==
           CUDAFunctionTarget::Global;
  };
  return diagnostic.getID() == diag::err_cuda_ovl_target && (isKernelAt(0) || isKernelAt(2));
}

bool concernsPrelude(unsigned id) {
  return id >= diag::DIAG_START_SERIALIZATION && id < diag::DIAG_START_LEX;
}

} // namespace

Recorder::Recorder(CompilerInstance &compiler, std::string reportPath)
    : mender(compiler.getSourceManager(), compiler.getLangOpts()), compiler(compiler),
      reportPath(std::move(reportPath)), printer(stream, compiler.getDiagnosticOpts()) {
  stream.enable_colors(compiler.getDiagnosticOpts().ShowColors);
  printer.BeginSourceFile(compiler.getLangOpts(), &compiler.getPreprocessor());
}

Recorder &Recorder::install(CompilerInstance &compiler, const std::string &reportPath) {
  auto *recorder = new Recorder(compiler, reportPath);
  DiagnosticsEngine &engine = compiler.getDiagnostics();
  engine.setClient(recorder);
  engine.setErrorLimit(kMostErrors);

  // That takes the count of the errors, which vxcc merges with the other pass's.
  compiler.setVerboseOutputStream(llvm::nulls());
  return *recorder;
}

void Recorder::observe(const Sema &observed) {
  sema = &observed;
  // Before now, the precompiled prelude would set these back.
  DiagnosticsEngine &engine = compiler.getDiagnostics();
  // With -w, Clang would not even look for the shifts.
  isQuiet = engine.getIgnoreAllWarnings();
  if (isQuiet) {
    engine.setIgnoreAllWarnings(false);
    engine.setWarningsAsErrors(false);
    engine.setSeverityForAll(diag::Flavor::WarningOrError, diag::Severity::Ignored);
  }
  for (const unsigned id : kShiftWarnings)
    engine.setSeverity(id, diag::Severity::Remark, {});
}

void Recorder::HandleDiagnostic(Level level, const Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  if (level != Level::Note)
    return begin(level, diagnostic);
  if (!complaints.empty())
    complaints.back().notes.emplace_back(diagnostic.getID(), diagnostic.getLocation());
  print(level, diagnostic);
}

void Recorder::begin(Level level, const Diagnostic &diagnostic) {
  const unsigned id = diagnostic.getID();
  const bool isError = level >= Level::Error;
  const bool isShift = llvm::is_contained(kShiftWarnings, id);
  Complaint &complaint = complaints.emplace_back(
      id, (isError || isShift) && !redeclaresKernel(diagnostic), diagnostic.getLocation());
  if (diagnostic.getNumRanges() > 0)
    complaint.range = diagnostic.getRange(0).getAsRange();
  noteCircumstances(complaint, isError);

  latest.reset();
  if (isQuiet && !isError)
    return;
  // The passes may word an error differently, so for errors the place alone decides.
  SmallString<128> key(mender.describe(diagnostic.getLocation()));
  if (!isError || key.empty())
    diagnostic.FormatDiagnostic(key);
  latest = report.size();
  report.push_back({isError ? Kind::Error : Kind::Warning, key.str().str()});
  print(isShift ? Level::Warning : level, diagnostic);

  for (const auto &[advised, advice] : kAdvice)
    if (advised == id)
      report.back().text += ("vxcc: note: " + advice + "\n").str();
  if (id == diag::err_pp_file_not_found)
    report.push_back({Kind::MissingHeader, diagnostic.getArgStdStr(0)});
  if (lacksReferences(diagnostic, compiler.getPreprocessor()))
    report.push_back({Kind::WantedHeader, kReferencesHeader.str()});
  if (isError && concernsPrelude(id))
    report.push_back({Kind::BadPrelude});
}

void Recorder::noteCircumstances(Complaint &complaint, bool isError) {
  const FunctionDecl *function = sema ? sema->getCurFunctionDecl(/*AllowLambda=*/true) : nullptr;
  // A function whose own declaration is at fault may have any qualifiers yet.
  if (!isError || !function || function->isInvalidDecl())
    return;
  if (!function->isInlined() && !function->isTemplated() && !function->isTemplateInstantiation() &&
      isForHost(*function) && isForDevice(*function))
    complaint.sharedFunction = function->getInnerLocStart();
  const bool isOnDevice = isForDevice(*function);
  const bool isOtherSides = compiler.getLangOpts().CUDAIsDevice
                                ? !function->hasAttr<CUDADeviceAttr>() && !isOnDevice
                                : isForDeviceOnly(*function);
  complaint.makesNoCode = isOtherSides || sema->isUnevaluatedContext();
  if (isOnDevice && function->isTemplated() && !sema->inTemplateInstantiation())
    report.push_back({Kind::EarlyTemplate});
}

void Recorder::print(Level level, const Diagnostic &diagnostic) {
  if (!latest)
    return;
  printer.HandleDiagnostic(level, diagnostic);
  report[*latest].text += std::exchange(printed, "");
}

void Recorder::EndSourceFile() {
  for (const Complaint &complaint : complaints)
    mender.answer(complaint);
  llvm::Error error = mender.writeCopies(reportPath, report);
  if (!error)
    error = llvm::writeToOutput(reportPath, [&](raw_ostream &file) {
      file << formatReport(report);
      return llvm::Error::success();
    });
  if (error) {
    ++NumErrors;
    llvm::logAllUnhandledErrors(std::move(error), llvm::errs(), "vxcc: error: cannot write ");
  }
}

} // namespace vx
