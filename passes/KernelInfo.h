// What the passes learn about a kernel. It is kept in the function's attributes, so that it
// survives printing and parsing, and each pass can be tested alone.
#pragma once

#include "isa/image/Image.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace vx {

void markKernel(llvm::Function &function);
void unmarkKernel(llvm::Function &function);
bool isKernel(const llvm::Function &function);
llvm::SmallVector<llvm::Function *> kernelsOf(llvm::Module &module);

void recordParameters(llvm::Function &kernel, llvm::ArrayRef<isa::Parameter> parameters);
void recordSharedBytes(llvm::Function &kernel, uint64_t staticBytes, uint64_t declaredBytes,
                       uint64_t declaredVariables);
void recordConstantBytes(llvm::Function &kernel, uint64_t bytes);

/// Stack that the function uses outside the frame that the code generator gives it.
void recordExtraStack(llvm::Function &function, uint64_t bytes);
uint64_t extraStackOf(const llvm::Function &function);

/// All that has been recorded. The stack and the address are not known yet.
isa::Kernel describeKernel(const llvm::Function &kernel);

struct Callees {
  /// With a call through a pointer, these include every function whose address is taken.
  llvm::SetVector<llvm::Function *> functions;
  bool throughPointer = false;
};

Callees calleesOf(llvm::Function &caller);

/// The kernel and every function that it may call, directly or through a pointer.
llvm::SetVector<llvm::Function *> functionsReachedFrom(llvm::Function &kernel);

} // namespace vx
