// Runs an unmodified program with a tool's library attached, and hears what the library records.
#pragma once

#include "tools/common/RecordReader.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vx::tools {

/// The path of a file in the lib/ of the running tool's installation.
llvm::Expected<std::string> findInLib(const std::string &name);

struct AttachedRun {
  /// The program and its arguments. No shell sees them.
  std::vector<std::string> command;
  /// A file in the installation's lib/, such as "libvxprof.so".
  std::string library;
  /// Further variables for the program and its children.
  std::vector<std::pair<std::string, std::string>> environment = {};
  /// Gives the program's output to the standard error, so that a report on the standard output can
  /// be parsed.
  bool divertsOutput = false;
};

struct Outcome {
  /// As a shell gives it: 128 and the number if a signal ended the program.
  int exitStatus = 0;
  /// The signal that ended the program, or 0.
  int signal = 0;
  /// The processes that opened a device.
  size_t attachedProcesses = 0;

  /// Such as "exited with status 3" or "was killed by signal 11 (Segmentation fault)".
  std::string describe() const;
};

/// Runs the program to its end. `handler` gets the records of the program and of its children soon
/// after they are written, each process's in order.
///
/// Meanwhile Ctrl-C, SIGTERM and the like go to the program alone, so the caller still gets to
/// report. The program does not outlive the caller. Fails only if the program cannot be started.
llvm::Expected<Outcome> runAttached(const AttachedRun &run, RecordHandler handler);

} // namespace vx::tools
