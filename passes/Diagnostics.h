// Errors about the user's program. They travel through the LLVMContext, as LLVM's own do.
#pragma once

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class GlobalValue;
class IRBuilderBase;
class Instruction;
class LLVMContext;
} // namespace llvm

namespace vx {

/// Gathers a context's errors for as long as it lives.
class ErrorCollector {
public:
  explicit ErrorCollector(llvm::LLVMContext &context);
  ~ErrorCollector();
  ErrorCollector(const ErrorCollector &) = delete;
  ErrorCollector &operator=(const ErrorCollector &) = delete;

  bool any() const { return !messages.empty(); }
  llvm::Error take();

private:
  llvm::LLVMContext &context;
  std::unique_ptr<llvm::DiagnosticHandler> previous;
  std::vector<std::string> messages;
};

void reportError(llvm::LLVMContext &context, const llvm::Twine &message);

/// Adds a line that says where, and another with the note if there is one.
void reportError(const llvm::Instruction &where, const llvm::Twine &message,
                 const llvm::Twine &note = {});

/// An error that stands only if the optimiser cannot remove the code at the builder's position.
/// Libraries guard what a device lacks with conditions that fold only after inlining.
void deferError(llvm::IRBuilderBase &builder, const llvm::Twine &message);

/// The function whose calls deferError leaves behind. Its argument is the message.
inline constexpr llvm::StringLiteral kDeferredError = "__vx_deferred_error";

/// The demangled name, in quotes.
std::string quotedName(const llvm::GlobalValue &value);

} // namespace vx
