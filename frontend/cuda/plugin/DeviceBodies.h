// Keeps the bodies of kernels and device functions out of the host pass.
//
// Clang would check them there too, with __CUDA_ARCH__ undefined, and instantiate all that they
// use. nvcc holds them to nothing but the device's view, and the work is wasted anyway.
#pragma once

#include "clang/AST/DeclGroup.h"

#include "llvm/ADT/DenseSet.h"

#include <vector>

namespace clang {
class FunctionDecl;
class IdentifierInfo;
class Preprocessor;
class Sema;
} // namespace clang

namespace vx {

class DeviceBodies {
public:
  DeviceBodies(clang::ASTContext &context, clang::Preprocessor &preprocessor);

  /// Asked when the parser stands at the body's opening brace.
  bool skip(clang::Decl &declaration);
  /// Gives a body to those that the host's code needs: a kernel's becomes its stub.
  void replaceSkipped(clang::DeclGroupRef latest);
  /// Stops Clang from calling unused what only the skipped bodies may use.
  void excuseUnused(clang::Sema &sema) const;

private:
  void replaceIfSkipped(clang::FunctionDecl &function) const;

  clang::ASTContext &context;
  std::vector<clang::FunctionDecl *> skipped;
  llvm::DenseSet<const clang::IdentifierInfo *> namesInSkipped;
  unsigned openBraces = 0; ///< Of the body that is being skipped.
};

} // namespace vx
