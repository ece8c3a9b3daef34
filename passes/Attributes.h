// The attributes by which a front end, or an early step, tells the later steps about a function.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace vx {

/// It was compiled for an older device than ours, such as "75".
inline constexpr llvm::StringLiteral kArchitectureAttribute = "vx-architecture";

/// In it, llvm.fptosi.sat stands for a plain C++ cast. Clang is told to write casts so, since it
/// would fold one that overflows to poison.
inline constexpr llvm::StringLiteral kSaturatingCastsAttribute = "vx-saturating-casts";

/// The value of "dontcall-warn" on a host function that __host__ __device__ code calls.
inline constexpr llvm::StringLiteral kHostFunctionMark = "vx-host-function";

/// It came from the device library. The library's variables have this too.
inline constexpr llvm::StringLiteral kFromLibrary = "vx-library";

/// On a variable: it is in PTX's constant space, or the host may ask for it whatever its linkage.
inline constexpr llvm::StringLiteral kConstantAttribute = "vx-constant";
inline constexpr llvm::StringLiteral kHostMayNameAttribute = "vx-host-may-name";

/// On a function or a call: its types are those of PTX, which knows only the sizes of values.
inline constexpr llvm::StringLiteral kPtxTypesAttribute = "vx-ptx-types";

/// What our headers put a __managed__ variable in. Unlike an annotation, a section reaches the IR
/// for a mere declaration too.
inline constexpr llvm::StringLiteral kManagedSection = "vx.managed";

} // namespace vx
