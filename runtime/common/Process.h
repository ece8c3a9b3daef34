// The two cases in which the runtime must leave its own state alone, since its locks may be held by
// code that will never go on: after a fork, and in a signal handler that has called exit().
#pragma once

namespace vx {

/// Marks this process as the one that uses the device.
void claimProcess();

/// True in the child of a fork that came after claimProcess, and after disownProcess.
bool isDisowned();
void disownProcess();

/// Says for its lifetime whose code this thread is in.
class CodeOwner {
public:
  enum Kind : bool { Program, Runtime };

  explicit CodeOwner(Kind kind);
  CodeOwner(const CodeOwner &) = delete;
  CodeOwner &operator=(const CodeOwner &) = delete;
  ~CodeOwner();

  /// Where the program calls the runtime, this is Runtime only if a signal has come between.
  static Kind current();

private:
  Kind previous;
};

} // namespace vx
