// Turns a device's fault record into what the user and the caller are told.
#pragma once

#include "isa/backend/Fault.h"
#include "isa/backend/ThreadFrames.h"
#include "runtime/vortex/LoadedImage.h"
#include "support/HostStack.h"

namespace vx {

vx_fault_e classifyFault(isa::FaultKind kind);

/// The one line that names `what`, the kernel, block, thread, address and, if `image` knows
/// it, the source line.
std::string describeFault(std::string_view what, const isa::Fault &fault, const char *kernelName,
                          const LoadedImage *image);

/// Prints the calls that have led to the fault and to its launch, as far as they have lines. Either
/// pointer may be null.
void printCallers(const isa::Fault &fault, const isa::ThreadFrames &frames,
                  const LoadedImage *image, const HostStack *launch);

class Device;

/// What to add to that where there are several devices.
std::string describeDevice(const Device &device, const isa::Fault &fault);

} // namespace vx
