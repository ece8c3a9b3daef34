// Gives gdb the names in an image that was built without debug information.
#pragma once

#include "isa/image/Image.h"

namespace vx::debug {

/// An ELF file with one section and one segment for the whole image, and its symbols.
std::string makeSymbolFile(const isa::Image &image);

} // namespace vx::debug
