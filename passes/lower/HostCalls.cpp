// As with nvcc, __host__ __device__ code may call a host function on a path that no kernel takes.
// Each such call becomes an assertion that fails. A call, not a body: the device library may have a
// function of the same name.

#include "passes/Attributes.h"
#include "passes/Diagnostics.h"
#include "passes/Passes.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace {

void refuse(CallBase &call, const Function &callee) {
  IRBuilder<> builder(&call);
  Type *text = builder.getPtrTy();
  const FunctionCallee fail =
      call.getModule()->getOrInsertFunction("__assertfail", builder.getVoidTy(), text, text,
                                            builder.getInt32Ty(), text, builder.getInt64Ty());
  const DILocation *place = call.getDebugLoc();
  builder.CreateCall(
      fail,
      {builder.CreateGlobalString("no kernel calls the host function " + vx::quotedName(callee)),
       builder.CreateGlobalString(place ? place->getFilename() : ""),
       builder.getInt32(place ? place->getLine() : 0),
       builder.CreateGlobalString(vx::quotedName(*call.getFunction())), builder.getInt64(1)});
  changeToUnreachable(&call);
}

} // namespace

void vx::refuseHostCalls(Module &module, const DeviceOptions &) {
  for (Function &function : module) {
    if (function.getFnAttribute("dontcall-warn").getValueAsString() != kHostFunctionMark)
      continue;
    // Refusing one call drops those after it.
    const auto isCall = [&](const User *user) {
      const auto *call = dyn_cast<CallBase>(user);
      return call && call->getCalledOperand() == &function;
    };
    for (auto call = find_if(function.users(), isCall); call != function.user_end();
         call = find_if(function.users(), isCall))
      refuse(*cast<CallBase>(*call), function);
  }
}
