// Telling a failed check of a vector's alignment from any other misaligned load.
#pragma once

#include "isa/image/Image.h"

namespace vx::isa {

/// A phrase such as "misaligned 16-byte load" if an alignment check lies at `pc`, and else "". The
/// address of a fault there is not the program's.
std::string describeAlignmentCheck(const Image &image, uint64_t pc);

} // namespace vx::isa
