// The steps from NVVM IR to RISC-V IR. DeviceCompiler.cpp puts them in order; each file in lower/
// says what its step does and why. A step reports errors through Diagnostics.h.
#pragma once

#include "passes/DeviceCompiler.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace vx {

using PassFunction = void(llvm::Module &module, const DeviceOptions &options);

PassFunction lowerBuiltInVariables;
PassFunction exportSymbols;
PassFunction refuseHostCalls;
PassFunction markFlushes;
PassFunction lowerPtx;
PassFunction returnLargeResultsInMemory;
PassFunction lowerThreadExit;
PassFunction defineArithmetic;
PassFunction linkScalarLibrary;
PassFunction linkConvergentLibrary;
PassFunction linkSoftwareForms;
PassFunction noteCoherence;
PassFunction retarget;
PassFunction optimize;
PassFunction tabulateManagedVariables;
PassFunction expandFlushes;
PassFunction wrapSharedIndices;
PassFunction scheduleIndependentThreads;
PassFunction expandFloatAdds;
PassFunction checkResolved;
PassFunction unpackKernelArguments;
PassFunction checkAlignment;
PassFunction layOutSharedMemory;
PassFunction lowerAtomics;
PassFunction lowerMemoryCopies;
PassFunction tidy;
PassFunction packProducts;

struct NamedPass {
  llvm::StringRef name;
  PassFunction *run;
};

/// What lowerToVortex runs, in order.
llvm::ArrayRef<NamedPass> loweringPipeline();

} // namespace vx
