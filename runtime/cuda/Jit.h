// The code that a program hands to a module, a library or a link, and the options that go with it.
#pragma once

#include "runtime/compile/Link.h"
#include "runtime/cuda/Error.h"

#include <cuda.h>

namespace vx::cuda {

/// CUDA's pairs of an option and a value. The values also take the logs and the time.
class JitOptions {
public:
  JitOptions(const CUjit_option *given, void **values, unsigned count);

  bool wantsLines() const;
  /// Writes the log and the time, and gives the image or throws.
  std::string conclude(compile::Outcome outcome, float milliseconds = 0) const;
  [[noreturn]] void refuse(cudaError_t error, const std::string &problem) const;

private:
  struct Log {
    char *text = nullptr;
    size_t capacity = 0;
    void **size = nullptr;

    void write(std::string_view contents) const;
  };

  void **valueOf(CUjit_option option) const;
  Log logIn(CUjit_option buffer, CUjit_option size) const;

  std::vector<CUjit_option> options;
  void **values;
  Log information;
  Log errors;
};

/// Compiles it if need be. That takes long, so the runtime's lock must not be held.
std::string imageOfData(const void *code, const JitOptions &options);
std::string imageOfFile(const char *path, const JitOptions &options);

} // namespace vx::cuda
