// Without Zfhmin the code generator converts halves by calling helpers, which the device library
// defines. Calling them here instead lets them be inlined.

#include "passes/software/Software.h"

using namespace llvm;

namespace vx {
namespace {

bool isHalfConversion(const Instruction &instruction) {
  if (llvm::isa<FPExtInst>(instruction))
    return instruction.getOperand(0)->getType()->isHalfTy();
  return llvm::isa<FPTruncInst>(instruction) && instruction.getType()->isHalfTy();
}

Value *convertInSoftware(Instruction &conversion) {
  IRBuilder<> builder(&conversion);
  Value *source = conversion.getOperand(0);
  const auto callHelper = [&](StringRef name, Type *result) {
    return builder.CreateCall(
        conversion.getModule()->getOrInsertFunction(name, result, source->getType()), source);
  };
  if (llvm::isa<FPExtInst>(conversion))
    return builder.CreateFPExt(callHelper("__extendhfsf2", builder.getFloatTy()),
                               conversion.getType());
  return callHelper(source->getType()->isFloatTy() ? "__truncsfhf2" : "__truncdfhf2",
                    conversion.getType());
}

} // namespace

void emulateHalfConversions(Module &module, const DeviceOptions &options) {
  if (options.features.has(isa::Feature::HalfConversions))
    return;
  for (Instruction *conversion : findInstructions(module, isHalfConversion)) {
    conversion->replaceAllUsesWith(convertInSoftware(*conversion));
    conversion->eraseFromParent();
  }
}

} // namespace vx
