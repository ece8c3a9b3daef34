// Holds a run to an earlier one, or to a budget. Both runs are read from their JSON.
#pragma once

#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace vx::prof {

enum Figure : uint8_t {
  Launches,
  Instructions,
  Cycles,
  Transactions,
  BankConflicts,
  Spills,
  kFigureCount
};

/// A figure that the backend does not have is absent.
using Figures = std::array<std::optional<uint64_t>, kFigureCount>;

/// The counted kernels of a run.
struct Summary {
  struct Kernel {
    std::string name;
    std::string label;
    Figures figures;
  };

  std::vector<Kernel> kernels;
  Figures total;

  /// `origin` names the text in errors.
  static llvm::Expected<Summary> parse(llvm::StringRef json, const std::string &origin);
  static llvm::Expected<Summary> load(const std::string &path);
};

/// A table of all that differs.
std::string comparisonReport(const Summary &before, const Summary &after);

/// Fails for each kernel, and for the sum of all, whose instructions or cycles have grown by more.
llvm::Error checkGrowth(const Summary &before, const Summary &after, double maxPercent);
/// Fails if the sum over all kernels is larger, or if there is no such figure.
llvm::Error checkBudget(const Summary &run, Figure figure, uint64_t budget);

} // namespace vx::prof
