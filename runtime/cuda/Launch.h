// Checks a launch against CUDA's limits and packs its arguments.
#pragma once

#include "runtime/cuda/Runtime.h"

namespace vx::cuda {

/// How many blocks a core holds at once.
int residentBlocks(const Function &function, uint64_t blockThreads, size_t sharedBytes);
/// Of a launch's attributes, only that one can change what the kernel does.
bool asksForCooperation(const cudaLaunchAttribute *attributes, unsigned count);

/// The arguments are a pointer to each, in `kernelParams`, or a packed block that `extra` names.
KernelLaunch makeLaunch(Context &context, const cudaKernelNodeParams &params, bool isCooperative);
/// Throws, and changes nothing, if the grid is too large for it.
void makeCooperative(Context &context, KernelLaunch &launch, bool isCooperative);
/// A launch that is refused spoils its stream's capture.
void submitLaunch(Call &call, cudaStream_t stream, const cudaKernelNodeParams &params,
                  bool isCooperative);

} // namespace vx::cuda
