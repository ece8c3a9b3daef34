// What an image keeps of the linked program for debuggers.
#pragma once

#include "llvm/Object/ELFObjectFile.h"

#include <string>

namespace vx {

/// Makes an object's .debug_frame fit for linking at our addresses. Where a function's frame stays
/// the same for over 64 KiB, the distance is a 32-bit address less another, and lld refuses to set
/// one above 2 GiB. It adds one without a check, and the field starts as zero.
void mendFrameDistances(llvm::MutableArrayRef<char> object);

/// An ELF file with the DWARF, and the symbols of functions and variables. Its other sections keep
/// their addresses and lose their contents.
llvm::Expected<std::string> extractDebugFile(llvm::object::ELFObjectFileBase &linked);

} // namespace vx
