#include "frontend/cuda/plugin/ExecutionSpaces.h"

#include "frontend/cuda/plugin/Spaces.h"
#include "passes/Attributes.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace vx {
namespace {

/// Extended lambdas count from here, beyond the ordinary ones of any function.
constexpr unsigned kFirstExtendedLambda = 1001;
/// The pragma is followed at least by the function's template parameters.
constexpr unsigned kMostLinesAfterPragma = 3;
/// Among the arguments of err_ref_bad_target.
constexpr unsigned kCalleeArgument = 2;

/// As vxcc/dialect.h reads them.
enum class ClosureKind { HostDevice = 1, Device, DeviceWithResultType };

class ExemptionPragma : public PragmaHandler {
public:
  ExemptionPragma(StringRef name, std::vector<SourceLocation> &places)
      : PragmaHandler(name), places(places) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    places.push_back(preprocessor.getSourceManager().getExpansionLoc(introducer.Loc));
  }

private:
  std::vector<SourceLocation> &places;
};

SmallVector<FunctionDecl *> callOperatorsOf(const CXXRecordDecl &record) {
  SmallVector<FunctionDecl *> operators;
  for (Decl *member : record.decls())
    if (FunctionDecl *function = member->getAsFunction();
        function && function->getOverloadedOperator() == OO_Call)
      operators.push_back(function);
  return operators;
}

ClosureKind kindOf(const CXXRecordDecl &closure) {
  const FunctionDecl &body = *closure.getLambdaCallOperator();
  if (isForHost(body))
    return ClosureKind::HostDevice;
  return body.getDeclaredReturnType()->getContainedAutoType() ? ClosureKind::Device
                                                              : ClosureKind::DeviceWithResultType;
}

FunctionDecl *calleeIn(const PartialDiagnostic &diagnostic) {
  if (diagnostic.getDiagID() != diag::err_ref_bad_target)
    return nullptr;
  return dyn_cast<FunctionDecl>(
      reinterpret_cast<NamedDecl *>(diagnostic.getStorage()->DiagArgumentsVal[kCalleeArgument]));
}

bool isBareTwin(const FunctionDecl &candidate, const FunctionDecl &declared) {
  const ASTContext &context = candidate.getASTContext();
  return candidate.getDefinition() && !isForHost(candidate) && !isForDevice(candidate) &&
         context.hasSameType(candidate.getType(), declared.getType());
}

} // namespace

ExecutionSpaces::ExecutionSpaces(ASTContext &context, Preprocessor &preprocessor)
    : context(context) {
  for (const StringRef name : {"nv_exec_check_disable", "hd_warning_disable"})
    preprocessor.AddPragmaHandler(new ExemptionPragma(name, exemptions));
}

bool ExecutionSpaces::isUsers(const Decl &declaration) const {
  return !context.getSourceManager().isInSystemHeader(declaration.getLocation());
}

void ExecutionSpaces::completeClass(CXXRecordDecl &record) {
  if (record.isLambda() && isForDevice(*record.getLambdaCallOperator()))
    prepareExtendedLambda(record);
  if (!isUsers(record))
    return;
  const SmallVector<FunctionDecl *> operators = callOperatorsOf(record);
  // A class written for Clang may have an operator for each side.
  if (!llvm::all_of(operators, [](const FunctionDecl *function) { return isForDevice(*function); }))
    return;
  // A definition outside the class would no longer match.
  for (FunctionDecl *function : operators)
    if (function->isInlined() && !function->hasAttr<CUDAHostAttr>())
      function->addAttr(CUDAHostAttr::CreateImplicit(context));
}

void ExecutionSpaces::prepareExtendedLambda(CXXRecordDecl &closure) {
  // The passes must agree on its name, though only one of them may see an ordinary lambda before
  // it.
  CXXRecordDecl::LambdaNumbering numbering = closure.getLambdaNumbering();
  if (numbering.ManglingNumber != 0) {
    const void *scope =
        numbering.ContextDecl ? numbering.ContextDecl : cast<Decl>(closure.getDeclContext());
    numbering.ManglingNumber = kFirstExtendedLambda + extendedLambdasIn[scope]++;
    numbering.DeviceManglingNumber = numbering.ManglingNumber;
    closure.setLambdaNumbering(numbering);
  }

  const llvm::APInt length(32, static_cast<unsigned>(kindOf(closure)));
  const QualType bytes =
      context.getConstantArrayType(context.CharTy, length, nullptr, ArraySizeModifier::Normal, 0);
  const SourceLocation place = closure.getLocation();
  auto *marker =
      TypedefDecl::Create(context, &closure, place, place, &context.Idents.get("__vx_closure_kind"),
                          context.getTrivialTypeSourceInfo(bytes, place));
  marker->setAccess(AS_public);
  marker->setImplicit();
  closure.addDecl(marker);
}

void ExecutionSpaces::shareIfEmpty(FunctionDecl &function) const {
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(function) || !function.hasTrivialBody() ||
      function.param_size() != 0 || !isUsers(function))
    return;
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
  if (function.hasAttr<CUDAHostAttr>() || function.hasAttr<CUDADeviceAttr>() ||
      cast<CXXMethodDecl>(function).isVirtual() ||
      (constructor &&
       llvm::any_of(constructor->inits(), std::mem_fn(&CXXCtorInitializer::isWritten))))
    return;
  function.addAttr(CUDAHostAttr::CreateImplicit(context));
  function.addAttr(CUDADeviceAttr::CreateImplicit(context));
}

bool ExecutionSpaces::isExemptFromChecks(const FunctionDecl &function) const {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const SourceManager &sources = context.getSourceManager();
  const SourceLocation start =
      sources.getExpansionLoc((pattern ? pattern : &function)->getBeginLoc());
  return llvm::any_of(exemptions, [&](SourceLocation pragma) {
    return sources.isWrittenInSameFile(pragma, start) &&
           sources.getSpellingLineNumber(start) - sources.getSpellingLineNumber(pragma) <=
               kMostLinesAfterPragma;
  });
}

void ExecutionSpaces::allowHostCalls(Sema &sema, llvm::SmallSetVector<Decl *, 4> &roots) const {
  roots.remove_if([](const Decl *root) { return isa<FunctionDecl>(root) && !isForDevice(*root); });

  const unsigned warning = sema.getDiagnostics().getCustomDiagID(
      DiagnosticsEngine::Warning, "__host__ __device__ function calls __host__ function %0; a "
                                  "kernel that makes this call fails");
  for (auto &[caller, diagnostics] : sema.DeviceDeferredDiags) {
    if (!isForHost(*caller) || !isForDevice(*caller))
      continue;
    const auto allow = [&](PartialDiagnosticAt &diagnostic) {
      FunctionDecl *callee = calleeIn(diagnostic.second);
      if (!callee || isKernel(*callee))
        return false;
      for (FunctionDecl *declaration : callee->redecls())
        declaration->addAttr(
            ErrorAttr::CreateImplicit(context, kHostFunctionMark, {}, ErrorAttr::GNU_warning));
      diagnostic.second = sema.PDiag(warning) << callee;
      return true;
    };
    const bool hadHostCalls = llvm::count_if(diagnostics, allow) > 0;
    if (hadHostCalls && isExemptFromChecks(*caller))
      std::erase_if(diagnostics, [&](const PartialDiagnosticAt &diagnostic) {
        return diagnostic.second.getDiagID() == warning ||
               DiagnosticIDs().isNote(diagnostic.second.getDiagID());
      });
  }
}

std::vector<SourceLocation> findBareDefinitions(const DeclContext &scope) {
  std::vector<SourceLocation> names;
  for (const Decl *declaration : scope.noload_decls()) {
    if (declaration->getASTContext().getSourceManager().isInSystemHeader(
            declaration->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      llvm::append_range(names, findBareDefinitions(*cast<DeclContext>(declaration)));
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (!function || !isForDeviceOnly(*function) || function->isDefined())
      continue;
    for (const NamedDecl *namesake : scope.getRedeclContext()->lookup(function->getDeclName()))
      if (const auto *twin = dyn_cast<FunctionDecl>(namesake); twin && isBareTwin(*twin, *function))
        names.push_back(twin->getDefinition()->getLocation());
  }
  return names;
}

} // namespace vx
