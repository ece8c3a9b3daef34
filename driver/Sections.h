// The sections in which host objects carry device code, and how to get at them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace vx {

// Sanitizers leave the contents of a section alone if its name is an identifier.
inline constexpr llvm::StringLiteral kImageSection = "vxcc_image";
inline constexpr llvm::StringLiteral kBitcodeSection = "vxcc_bitcode";

/// Images in a section start at multiples of this.
inline constexpr unsigned kEmbeddedImageAlignment = 8;

/// The linker puts the images of several objects in one section, with padding between them.
std::vector<llvm::StringRef> splitImageSection(llvm::StringRef bytes);

struct ObjectVisitor {
  /// `origin` is "file" or "archive(member)".
  llvm::function_ref<void(const std::string &origin, llvm::StringRef name, llvm::StringRef bytes)>
      section;
  llvm::function_ref<void(llvm::StringRef name)> definedSymbol;
};

/// Visits an object file or a program, or each member of an archive. Returns false if the file is
/// none of these. What is damaged is passed over, for the linker to report.
bool visitObjects(llvm::MemoryBufferRef file, const ObjectVisitor &visitor);

} // namespace vx
