// Files in memory, through which processes share bytes.
#pragma once

#include "runtime/cuda/Error.h"

#include <sys/types.h>

namespace vx::cuda {

/// Owns a descriptor.
class SharedFile {
public:
  /// By which another process of the same user opens the file, for as long as this one has it.
  struct Name {
    pid_t process = 0;
    int descriptor = 0;
    ino_t inode = 0; ///< Tells it from a later file with the same descriptor.
  };

  static Name nameOf(int descriptor);

  /// A new one, of zeros.
  explicit SharedFile(uint64_t size);
  explicit SharedFile(const Name &name);
  SharedFile(const SharedFile &) = delete;
  SharedFile &operator=(const SharedFile &) = delete;
  ~SharedFile();

  int descriptor() const { return file; }
  uint64_t size() const;

private:
  int file = -1;
};

} // namespace vx::cuda
