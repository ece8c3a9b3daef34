// nvcc's view of __host__ and __device__.
//
// For Clang they are part of a function's signature: they take part in overloading, and a function
// of the wrong side is not found. nvcc resolves every name without them, and only then looks at
// which calls each side's code makes.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Decl;
class DeclContext;
class FunctionDecl;
class Preprocessor;
class Sema;
} // namespace clang

namespace vx {

class ExecutionSpaces {
public:
  ExecutionSpaces(clang::ASTContext &context, clang::Preprocessor &preprocessor);

  /// Lets host code ask what a device callable returns, and prepares an extended lambda.
  void completeClass(clang::CXXRecordDecl &record);
  /// An empty constructor or destructor serves the device too, whatever it is marked.
  void shareIfEmpty(clang::FunctionDecl &function) const;
  /// In the device pass, turns the errors for __host__ __device__ code that calls host functions
  /// into warnings. Code that nobody has marked for the device is no longer checked by itself.
  void allowHostCalls(clang::Sema &sema, llvm::SmallSetVector<clang::Decl *, 4> &roots) const;

private:
  void prepareExtendedLambda(clang::CXXRecordDecl &closure);
  bool isUsers(const clang::Decl &declaration) const;
  bool isExemptFromChecks(const clang::FunctionDecl &function) const;

  clang::ASTContext &context;
  /// Where "#pragma nv_exec_check_disable" or its twin stands.
  std::vector<clang::SourceLocation> exemptions;
  llvm::DenseMap<const void *, unsigned> extendedLambdasIn;
};

/// The names of the functions that are declared __device__ and defined with no qualifier. Clang
/// takes those for two functions, and says nothing.
std::vector<clang::SourceLocation> findBareDefinitions(const clang::DeclContext &scope);

} // namespace vx
