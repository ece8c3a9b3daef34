// Running other programs, and leaving nothing behind when interrupted.
#pragma once

#include "support/tool/Arguments.h"

#include "llvm/Support/Error.h"

namespace vx {

/// A program and its arguments. No shell ever sees them.
using Command = Arguments;

/// The command as one line, quoted for a shell.
std::string formatCommand(llvm::ArrayRef<std::string> command);

/// Runs a program to its end. It explains its own failure, unless a signal killed it.
llvm::Error runCommand(const Command &command);

struct CapturedCommand {
  Command command;
  /// The file that gets the program's stderr.
  std::string log;
  bool logsOutputToo = false;
};

/// Runs up to two programs side by side, and tells whether all of them succeeded.
llvm::Expected<bool> runTogether(llvm::ArrayRef<CapturedCommand> commands);

/// From now on an interrupt or a crash stops the running programs and removes `directory` with
/// all that is in it.
void removeOnSignal(const std::string &directory);

} // namespace vx
