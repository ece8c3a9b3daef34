// How much stack each kernel needs, from the frames that the code generator has laid out.
#pragma once

#include "isa/image/Image.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace vx {

class StackUsage {
public:
  /// A GPU lets a read just outside a local array pass. So a kernel that has any gets unused stack
  /// above its first frame and below its last. Call this before the frame is laid out.
  void addMargins(llvm::MachineFunction &kernel);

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
  llvm::DenseSet<const llvm::Function *> withMargins;
};

} // namespace vx
