// The rewrites that give nvcc's dialect its meaning in Clang's, and the diagnostics that call for
// them. Every line keeps its number.
#pragma once

#include "frontend/cuda/plugin/SourceText.h"

namespace vx {

inline constexpr unsigned kAnyDiagnostic = 0;

enum class RepairPlace {
  Error,
  Range, ///< What the error underlines.
  Files, ///< The whole of the error's file, and of each with a macro that the error came out of.
  Note,
  ErrorAndNote,
  Callee,   ///< The note, if the call that failed would never be compiled.
  Function, ///< The start of the __host__ __device__ function that holds the error.
};

/// Tokens, both included.
struct Site {
  size_t first;
  size_t last;
};

struct Repair {
  unsigned error;
  /// One that the error must have.
  unsigned note;
  RepairPlace place;
  void (*apply)(SourceText &source, Site site);
  /// For -v.
  llvm::StringRef subject;
};

llvm::ArrayRef<Repair> repairs();

/// For a definition that lacks its declaration's __device__, which draws no diagnostic.
extern const Repair kBareDefinitionRepair;

} // namespace vx
