// A kernel image as text.
#pragma once

#include "isa/image/Image.h"

#include "llvm/Support/raw_ostream.h"

namespace vx {

struct ListingOptions {
  bool demangles = true;
  /// Only the kernels and functions whose names contain this.
  std::string filter;
};

/// The image's extent, kernels and variables.
void printSummary(llvm::raw_ostream &out, const isa::Image &image, const ListingOptions &options);

/// Each function's instructions, with source lines if the image has them.
void printCode(llvm::raw_ostream &out, const isa::Image &image, const ListingOptions &options);

} // namespace vx
