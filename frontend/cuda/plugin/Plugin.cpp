// Makes stock Clang take nvcc's dialect. It is loaded into both passes over CUDA source.
//
// What can be put right in the syntax tree is put right as Clang builds it: execution spaces
// (ExecutionSpaces.h), and the bodies that the host has no use for (DeviceBodies.h). What stops
// Clang from building the tree shows as a diagnostic, which the Recorder takes down and the Mender
// answers with an edit for the next run.

#include "frontend/cuda/plugin/DeviceBodies.h"
#include "frontend/cuda/plugin/ExecutionSpaces.h"
#include "frontend/cuda/plugin/Recorder.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace vx {
namespace {

/// Calls back when all is parsed and instantiated, and the deferred diagnostics are not yet given.
class LastChance : public ExternalSemaSource {
public:
  using Roots = llvm::SmallSetVector<Decl *, 4>;
  explicit LastChance(std::function<void(Roots &)> callback) : callback(std::move(callback)) {}
  void ReadDeclsToCheckForDeferredDiags(Roots &roots) override { callback(roots); }

private:
  std::function<void(Roots &)> callback;
};

class Consumer : public SemaConsumer, public ASTMutationListener {
public:
  Consumer(CompilerInstance &compiler, Recorder *recorder)
      : recorder(recorder), spaces(compiler.getASTContext(), compiler.getPreprocessor()),
        describesVariables(compiler.getLangOpts().CUDAIsDevice &&
                           compiler.getCodeGenOpts().hasReducedDebugInfo()) {
    if (!compiler.getLangOpts().CUDAIsDevice) {
      compiler.getFrontendOpts().SkipFunctionBodies = true;
      bodies.emplace(compiler.getASTContext(), compiler.getPreprocessor());
    }
  }

  void InitializeSema(Sema &sema) override {
    if (recorder)
      recorder->observe(sema);
    sema.addExternalSource(
        llvm::makeIntrusiveRefCnt<LastChance>([this, &sema](LastChance::Roots &roots) {
          if (bodies)
            bodies->excuseUnused(sema);
          else
            spaces.allowHostCalls(sema, roots);
          // Clang then describes them in the debug information.
          for (VarDecl *array : std::exchange(dynamicArrays, {}))
            sema.getASTConsumer().CompleteExternalDeclaration(array);
        }));
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }
  bool shouldSkipFunctionBody(Decl *function) override { return bodies && bodies->skip(*function); }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (bodies)
      bodies->replaceSkipped(group);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    spaces.shareIfEmpty(*function);
  }

  void CompletedTagDefinition(const TagDecl *type) override {
    if (const auto *record = dyn_cast<CXXRecordDecl>(type))
      spaces.completeClass(const_cast<CXXRecordDecl &>(*record));
  }

  void DeclarationMarkedUsed(const Decl *declaration) override {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (describesVariables && variable && variable->hasAttr<CUDASharedAttr>() &&
        variable->hasExternalStorage() && !variable->getType()->isDependentType())
      dynamicArrays.push_back(const_cast<VarDecl *>(variable));
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (recorder && !bodies)
      for (const SourceLocation name : findBareDefinitions(*context.getTranslationUnitDecl()))
        recorder->mender.mendAt(name, kBareDefinitionRepair);
  }

private:
  Recorder *recorder; ///< None while the prelude is precompiled.
  ExecutionSpaces spaces;
  std::optional<DeviceBodies> bodies; ///< Only in the host pass.
  const bool describesVariables;
  std::vector<VarDecl *> dynamicArrays; ///< Those in shared memory that are used.
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override {
    for (StringRef argument : arguments) {
      if (argument.consume_front(kReportArgument))
        reportPath = argument;
      else
        parsesTemplatesLate = argument == kLateTemplatesArgument;
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getLangOpts().DelayedTemplateParsing |= parsesTemplatesLate;
    return std::make_unique<Consumer>(
        compiler, reportPath.empty() ? nullptr : &Recorder::install(compiler, reportPath));
  }

  std::string reportPath;
  bool parsesTemplatesLate = false;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how Clang finds a plug-in.
const FrontendPluginRegistry::Add<Action> kRegistration(kPluginName, "nvcc's dialect");

} // namespace
} // namespace vx
