// A running simx-translator.
#pragma once

#include "simx/translation/Translation.h"

namespace vx::simx::jit {

class TranslatorProcess {
public:
  /// Throws std::system_error.
  explicit TranslatorProcess(const std::string &path);
  TranslatorProcess(const TranslatorProcess &) = delete;
  TranslatorProcess &operator=(const TranslatorProcess &) = delete;
  /// The process ends at once.
  ~TranslatorProcess();

  /// Waits for the answer. Throws std::runtime_error if none comes.
  Translation translate(const Request &request) const;
  /// Makes `translate` give up, from another thread.
  void hangUp() const;

private:
  std::string path;
  int socket = -1;
};

} // namespace vx::simx::jit
