// threadIdx and its kin are plain variables in the source, as they are for nvcc, so that programs
// can copy them and pass them by reference. Each function that uses one gets its own copy, filled
// from the special registers, which the optimiser then dissolves.

#include "passes/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

#include <array>

using namespace llvm;

namespace vx {
namespace {

struct BuiltInVariable {
  StringLiteral name;
  std::array<Intrinsic::ID, 3> registers;
};

#define VX_REGISTERS(name)                                                                         \
  {Intrinsic::nvvm_read_ptx_sreg_##name##_x, Intrinsic::nvvm_read_ptx_sreg_##name##_y,             \
   Intrinsic::nvvm_read_ptx_sreg_##name##_z}

constexpr BuiltInVariable kVariables[] = {{"threadIdx", VX_REGISTERS(tid)},
                                          {"blockIdx", VX_REGISTERS(ctaid)},
                                          {"blockDim", VX_REGISTERS(ntid)},
                                          {"gridDim", VX_REGISTERS(nctaid)}};

Value *makeCopy(const BuiltInVariable &variable, Type *pointerType, Function &function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *type = ArrayType::get(builder.getInt32Ty(), variable.registers.size());
  Value *copy = new AllocaInst(type, 0, variable.name, function.getEntryBlock().begin());
  for (const auto [axis, id] : enumerate(variable.registers))
    builder.CreateStore(builder.CreateIntrinsic(id, {}),
                        builder.CreateConstInBoundsGEP2_32(type, copy, 0, axis));
  return builder.CreateAddrSpaceCast(copy, pointerType);
}

} // namespace

void lowerBuiltInVariables(Module &module, const DeviceOptions &) {
  for (const BuiltInVariable &variable : kVariables) {
    GlobalVariable *global = module.getNamedGlobal(variable.name);
    if (!global || !global->isDeclaration())
      continue;
    convertUsersOfConstantsToInstructions({global});
    DenseMap<Function *, Value *> copies;
    for (Use &use : make_early_inc_range(global->uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      if (!user)
        continue;
      Value *&copy = copies[user->getFunction()];
      if (!copy)
        copy = makeCopy(variable, global->getType(), *user->getFunction());
      use.set(copy);
    }
  }
}

} // namespace vx
