// The CUDA release and the GPU that vxcc presents to programs and to build systems.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace vx {

inline constexpr llvm::StringLiteral kCudaMajor = "12";
inline constexpr llvm::StringLiteral kCudaMinor = "9";
inline constexpr llvm::StringLiteral kCudaBuild = "0";
inline constexpr unsigned kComputeCapability = 80;

} // namespace vx
