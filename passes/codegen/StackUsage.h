// How much stack each kernel needs, from the frames that the code generator has laid out.
#pragma once

#include "isa/Image.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace vx {

class StackUsage {
public:
  void recordFrame(const llvm::MachineFunction &function);

  /// Fills in the stack fields, once all frames are known. Reports a stack that no device has.
  void describe(llvm::Function &function, isa::Kernel &kernel);

private:
  struct Need {
    uint64_t bytes = 0;
    bool isDynamic = false;
  };

  Need needOf(llvm::Function &function);

  llvm::DenseMap<const llvm::Function *, Need> frames;
  llvm::DenseMap<const llvm::Function *, Need> totals;
};

} // namespace vx
