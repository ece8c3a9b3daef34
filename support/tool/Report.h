// How the tools fail and warn.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace vx {

/// An error has a line for each message. An indented line goes on from the one before.
inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

/// A failure that another program has already explained on stderr.
inline llvm::Error reportedFailure() { return failure(""); }

/// Prints "TOOL: error: " before each message, and returns the exit status.
int reportOutcome(llvm::StringRef tool, llvm::Error error);

void warn(const llvm::Twine &message);
/// The name before warnings, for a program that is not vxcc.
void warnAs(llvm::StringRef tool);
void silenceWarnings();

} // namespace vx
