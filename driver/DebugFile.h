// What an image keeps of the linked program for debuggers.
#pragma once

#include "llvm/Object/ELFObjectFile.h"

#include <string>

namespace vx {

/// An ELF file with the DWARF, and the symbols of functions and variables. Its other sections keep
/// their addresses and lose their contents.
llvm::Expected<std::string> extractDebugFile(llvm::object::ELFObjectFileBase &linked);

} // namespace vx
