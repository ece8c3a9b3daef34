#include "tools/common/Records.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include <fcntl.h>
#include <unistd.h>

namespace vx::tools {
namespace {

bool writeAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

} // namespace

RecordWriter::RecordWriter() {
  const char *folder = std::getenv(kRecordFolderVariable);
  if (folder == nullptr)
    throw std::runtime_error("this library works only in a program that its tool has started");

  path = std::string(folder) + "/" + std::to_string(getpid()) + "-XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0)
    throw std::runtime_error("cannot create '" + path + "': " + std::strerror(errno));
  close(file);
  write(kProcessTag, Encoder().number(getpid()).text(program_invocation_short_name).bytes());
}

void RecordWriter::write(uint32_t tag, std::string_view bytes) {
  const std::lock_guard lock(mutex);
  append(tag, bytes);
}

uint32_t RecordWriter::writeImage(std::span<const uint8_t> file) {
  const std::lock_guard lock(mutex);
  append(kImageTag, {reinterpret_cast<const char *>(file.data()), file.size()});
  return imageCount++;
}

void RecordWriter::append(uint32_t tag, std::string_view bytes) {
  // No descriptor is kept, because the program may close it and give its number to another file.
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  // A process may outlive the tool, which takes the folder with it.
  if (file < 0 && errno == ENOENT)
    return;

  const RecordHeader header{tag, static_cast<uint32_t>(bytes.size())};
  std::string record(reinterpret_cast<const char *>(&header), sizeof header);
  record += bytes;
  if (file < 0 || !writeAll(file, record)) {
    std::fprintf(stderr, "vortex: error: cannot write '%s': %s\n", path.c_str(),
                 std::strerror(errno));
    std::_Exit(EXIT_FAILURE);
  }
  close(file);
}

} // namespace vx::tools
