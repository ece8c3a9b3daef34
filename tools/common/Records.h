// How a tool's library, inside the user's program, tells the tool what it has seen.
//
// Each process appends records to a file of its own, in a folder that the tool names. A record is
// in the file once `write` returns, so a crash loses nothing that came before it. The tool reads
// the files while the program runs; see Attach.h. Nothing here needs LLVM.
#pragma once

#include "support/Encoding.h"

#include <mutex>
#include <span>

namespace vx::tools {

inline constexpr const char *kRecordFolderVariable = "VORTEX_TOOL_RECORDS";

/// In a file, each record's bytes follow one of these.
struct RecordHeader {
  uint32_t tag;
  uint32_t size;
};

/// Tools number their own kinds of record from 0. These two are handled for them.
inline constexpr uint32_t kProcessTag = 0xFFFF'0000;
inline constexpr uint32_t kImageTag = 0xFFFF'0001;

/// This process's file. Any thread may use it.
class RecordWriter {
public:
  /// Throws std::runtime_error if no tool started this process.
  RecordWriter();

  /// Ends the process if the record cannot be written, since the tool's results would be wrong.
  void write(uint32_t tag, std::string_view bytes);

  /// Sends a whole image file. Returns its index in Process::images.
  uint32_t writeImage(std::span<const uint8_t> file);

private:
  void append(uint32_t tag, std::string_view bytes);

  std::mutex mutex;
  std::string path;
  uint32_t imageCount = 0;
};

} // namespace vx::tools
