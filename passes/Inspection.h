// Printing and verifying the code between the compiler's steps.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
class MachineFunction;
class Module;
} // namespace llvm

namespace vx {

/// In a list of steps, this stands for all of them.
inline constexpr llvm::StringLiteral kEveryStep = "all";

struct Inspection {
  /// The steps before and after which the code goes to stderr.
  std::vector<std::string> printBefore;
  std::vector<std::string> printAfter;
  /// If there are any, only the functions whose demangled names hold one of these are printed.
  std::vector<std::string> functions;
  bool verifiesEach = false;
};

/// Does a step's work on the code, and around it what the inspection asks for. Invalid code is an
/// error, which names the step.
void runStep(llvm::StringRef name, const llvm::Module &code, const Inspection &inspection,
             llvm::function_ref<void()> work);
void runStep(llvm::StringRef name, const llvm::Function &code, const Inspection &inspection,
             llvm::function_ref<void()> work);
void runStep(llvm::StringRef name, const llvm::MachineFunction &code, const Inspection &inspection,
             llvm::function_ref<void()> work);

} // namespace vx
