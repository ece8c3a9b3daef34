// The steps of a build, all chosen before the first is taken.
#pragma once

#include "driver/Context.h"

#include <functional>

namespace vx {

struct Job {
  /// What -v prints: a command, or for work inside the driver "(step) INPUT... -o OUTPUT".
  Arguments lines;
  std::function<llvm::Error()> run;
  /// The user's files that the job writes.
  Arguments outputs;
};

/// The jobs refer to `context`.
llvm::Expected<std::vector<Job>> planJobs(Context &context);

/// The program that a link makes.
std::string programPath(const Options &options);

} // namespace vx
