// The frames of the Python code that has called this thread into C, if the process holds Python.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace vx {

struct SourceFrame {
  std::string file;
  uint32_t line = 0; ///< 0 if it is not known.
  std::string function;

  static auto fields(auto &self) { return std::tie(self.file, self.line, self.function); }
  bool operator==(const SourceFrame &) const = default;
};

/// Reading frames needs Python's lock, whose holder may be waiting for one that the caller holds.
enum class Effort : bool {
  Least, ///< Gives no frames if another thread could have the lock.
  Most,  ///< Then waits a moment for it, on a thread of its own.
};

/// Innermost first.
std::vector<SourceFrame> capturePythonStack(Effort effort);

} // namespace vx
