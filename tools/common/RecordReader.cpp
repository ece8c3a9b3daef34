#include "tools/common/RecordReader.h"

#include "support/tool/Files.h"
#include "tools/common/Records.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

namespace vx::tools {
namespace {

bool readAt(int file, uint64_t offset, void *buffer, size_t size) {
  return pread(file, buffer, size, offset) == static_cast<ssize_t>(size);
}

} // namespace

void RecordReader::poll(RecordHandler handler) {
  std::vector<std::string> paths = listDirectory(folder);
  // Names begin with the pid, which is the best guess at who came first.
  std::ranges::sort(paths,
                    [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) < 0; });
  for (const std::string &path : paths) {
    const auto [entry, isNew] = streams.try_emplace(path);
    if (isNew)
      entry->second.process.number = streams.size() - 1;
    readNewRecords(path, entry->second, handler);
  }
}

void RecordReader::readNewRecords(const std::string &path, Stream &stream, RecordHandler handler) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0)
    return;
  // Stopping here, however fast the file grows, lets the caller attend to signals.
  const uint64_t end = std::max<off_t>(lseek(file, 0, SEEK_END), 0);
  const uint64_t start = stream.offset;

  RecordHeader header{};
  std::string bytes;
  while (readAt(file, stream.offset, &header, sizeof header)) {
    const uint64_t body = stream.offset + sizeof header;
    if (body + header.size > end)
      break;
    bytes.resize(header.size);
    if (!readAt(file, body, bytes.data(), bytes.size()))
      break;
    stream.offset = body + header.size;
    deliver(stream.process, header.tag, bytes, handler);
  }

  // A long run must not fill the disk. Where the file system cannot do this, nothing is harmed.
  if (stream.offset != start)
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, stream.offset);
  close(file);
}

void RecordReader::deliver(Process &process, uint32_t tag, std::string_view bytes,
                           RecordHandler handler) {
  if (tag == kProcessTag) {
    Decoder decoder(bytes);
    process.pid = decoder.number();
    process.name = decoder.text();
  } else if (tag == kImageTag) {
    const llvm::ArrayRef<uint8_t> file = llvm::arrayRefFromStringRef(bytes);
    std::shared_ptr<const Symbols> &symbols = images[llvm::xxh3_64bits(file)];
    if (!symbols)
      symbols = std::make_shared<Symbols>(file);
    process.images.push_back(symbols);
  } else {
    handler(process, tag, bytes);
  }
}

} // namespace vx::tools
