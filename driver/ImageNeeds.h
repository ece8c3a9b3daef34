// The features that an image needs, from the instructions that are in it.
#pragma once

#include "passes/DeviceCompiler.h"

namespace vx {

/// The code lies between the image's header and `codeEnd`. An instruction that the program's target
/// lacks is an error, whether the compiler or inline assembly has put it there.
llvm::Expected<isa::Features> findNeeds(const isa::Image &image, uint64_t codeEnd,
                                        const DeviceProgram &program);

} // namespace vx
