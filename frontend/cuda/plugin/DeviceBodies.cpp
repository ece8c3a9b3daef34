#include "frontend/cuda/plugin/DeviceBodies.h"

#include "frontend/cuda/plugin/Spaces.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace vx {
namespace {

/// A call of the prelude's function that ends the program with a message.
Stmt *makeRefusal(ASTContext &context, SourceLocation place) {
  const DeclarationName name = &context.Idents.get("__vx_device_function_on_host");
  auto *refuse = context.getTranslationUnitDecl()->lookup(name).find_first<FunctionDecl>();
  Expr *callee =
      DeclRefExpr::Create(context, {}, {}, refuse, false, place, refuse->getType(), VK_LValue);
  callee = ImplicitCastExpr::Create(context, context.getPointerType(refuse->getType()),
                                    CK_FunctionToPointerDecay, callee, nullptr, VK_PRValue, {});
  return CallExpr::Create(context, callee, {}, context.VoidTy, VK_PRValue, place, {});
}

} // namespace

DeviceBodies::DeviceBodies(ASTContext &context, Preprocessor &preprocessor) : context(context) {
  preprocessor.setTokenWatcher([this](const Token &token) {
    if (openBraces == 0)
      return;
    openBraces += token.is(tok::l_brace) - token.is(tok::r_brace);
    if (token.is(tok::identifier))
      namesInSkipped.insert(token.getIdentifierInfo());
  });
}

bool DeviceBodies::skip(Decl &declaration) {
  FunctionDecl *function = declaration.getAsFunction();
  // Whether these two are empty decides if a variable may have the type.
  if (!function || isa<CXXConstructorDecl, CXXDestructorDecl>(function) ||
      !isForDeviceOnly(*function))
    return false;
  skipped.push_back(function);
  openBraces = 1;
  return true;
}

void DeviceBodies::replaceSkipped(DeclGroupRef latest) {
  // Until its class is complete, a member may yet become visible to the host.
  std::erase_if(skipped, [&](FunctionDecl *function) {
    // A precompiled header hands over its declarations even in the middle of a body.
    if (!function->hasSkippedBody() && !function->doesThisDeclarationHaveABody())
      return false;
    const auto *owner = dyn_cast<CXXRecordDecl>(function->getLexicalDeclContext());
    if (owner && !owner->isCompleteDefinition())
      return false;
    replaceIfSkipped(*function);
    return true;
  });
  // A template may have been instantiated before it got its body.
  for (Decl *declaration : latest)
    if (auto *function = dyn_cast<FunctionDecl>(declaration))
      replaceIfSkipped(*function);
}

void DeviceBodies::replaceIfSkipped(FunctionDecl &function) const {
  if (!function.hasSkippedBody() || !(isKernel(function) || function.hasAttr<CUDAHostAttr>()))
    return;
  const SourceLocation place = function.getLocation();
  SmallVector<Stmt *, 1> statements;
  if (!isKernel(function))
    statements.push_back(makeRefusal(context, place));
  function.setHasSkippedBody(false);
  function.setBody(CompoundStmt::Create(context, statements, {}, place, place));
}

void DeviceBodies::excuseUnused(Sema &sema) const {
  const auto mayBeUsed = [&](const NamedDecl *declaration) {
    return namesInSkipped.contains(declaration->getIdentifier()) || isForDeviceOnly(*declaration);
  };
  auto &unused = sema.UnusedFileScopedDecls;
  unused.erase(std::remove_if(unused.begin(nullptr, /*LocalOnly=*/true), unused.end(), mayBeUsed),
               unused.end());
  sema.UnusedPrivateFields.remove_if(mayBeUsed);
}

} // namespace vx
