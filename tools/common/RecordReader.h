// Follows the files that RecordWriters are appending to.
#pragma once

#include "tools/common/Symbols.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vx::tools {

/// A process that has opened a device.
struct Process {
  /// From 0, in the order in which they were heard of.
  size_t number = 0;
  uint64_t pid = 0;
  std::string name;
  /// What RecordWriter::writeImage has sent so far. Equal images are one object, across processes.
  std::vector<std::shared_ptr<const Symbols>> images;
};

/// The process and the bytes are valid during the call.
using RecordHandler =
    llvm::function_ref<void(const Process &process, uint32_t tag, std::string_view bytes)>;

class RecordReader {
public:
  explicit RecordReader(std::string folder) : folder(std::move(folder)) {}

  /// Hands over each record that has been completed since the last call.
  void poll(RecordHandler handler);

  size_t processCount() const { return streams.size(); }

private:
  struct Stream {
    Process process;
    uint64_t offset = 0;
  };

  void readNewRecords(const std::string &path, Stream &stream, RecordHandler handler);
  void deliver(Process &process, uint32_t tag, std::string_view bytes, RecordHandler handler);

  std::string folder;
  std::map<std::string, Stream> streams;
  /// By the hash of their files.
  std::map<uint64_t, std::shared_ptr<const Symbols>> images;
};

} // namespace vx::tools
