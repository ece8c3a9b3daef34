// The calls that lead to an instruction of an image, from the image's DWARF. All addresses of code
// are linked ones.
#pragma once

#include "isa/backend/ThreadFrames.h"
#include "support/PythonStack.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace llvm {
class DWARFContext;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace vx::tools {

class DeviceFrames {
public:
  /// A file that is empty or damaged knows no callers.
  explicit DeviceFrames(std::string debugFile);
  DeviceFrames(const DeviceFrames &) = delete;
  DeviceFrames &operator=(const DeviceFrames &) = delete;
  ~DeviceFrames();

  /// The callers of the code at `pc`, which the user has been shown as `line`: those that it is
  /// inlined in, and then those of the `calls`. Innermost first, and without system headers.
  std::vector<SourceFrame> callersOf(uint64_t pc, uint32_t line,
                                     llvm::ArrayRef<uint64_t> calls) const;

  /// The call instructions that a thread at `pc` is in, innermost first.
  std::vector<uint64_t> unwind(uint64_t pc, const isa::ThreadFrames &thread,
                               uint64_t toLinked) const;

  /// Whether the instruction is the compiler's own, in a function that has lines.
  bool isBetweenLines(uint64_t pc) const;

private:
  std::vector<SourceFrame> framesAt(uint64_t pc) const;
  std::vector<SourceFrame> framesAround(uint64_t pc, uint32_t line) const;

  const std::string file;
  std::unique_ptr<llvm::object::ObjectFile> object;
  std::unique_ptr<llvm::DWARFContext> dwarf;
};

} // namespace vx::tools
