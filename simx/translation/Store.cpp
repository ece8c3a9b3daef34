#include "simx/translation/Store.h"

#include "simx/translation/Wire.h"

#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace vx::simx::jit {
namespace {

namespace fs = std::filesystem;

bool isPrivate(const fs::path &path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace

Store::Store(const std::string &cache, std::string version, uint64_t limitBytes)
    : version(std::move(version)), limitBytes(limitBytes) {
  if (cache.empty())
    return;
  const fs::path wanted = fs::path(cache) / "translations";
  mkdir(wanted.c_str(), S_IRWXU);
  if (isPrivate(wanted))
    folder = wanted;
}

fs::path Store::pathOf(const std::string &key) const {
  return folder /
         (std::ostringstream() << std::hex << std::hash<std::string>()(version + key)).str();
}

std::optional<Translation> Store::load(const std::string &key) const {
  const fs::path path = pathOf(key);
  if (folder.empty() || !isPrivate(path))
    return std::nullopt;
  std::optional<Translation> translation = decodeTranslation(
      (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).view());
  std::error_code ignored;
  if (translation)
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  else
    fs::remove(path, ignored);
  return translation;
}

void Store::save(const std::string &key, const Translation &translation) const {
  if (folder.empty())
    return;
  std::string draft = pathOf(key).string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0)
    return;
  const std::string bytes = encode(translation);
  const bool isWhole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (close(file) != 0 || !isWhole || rename(draft.c_str(), pathOf(key).c_str()) != 0)
    unlink(draft.c_str());
  trim();
}

void Store::trim() const {
  struct Entry {
    fs::file_time_type used;
    uint64_t bytes;
    fs::path path;
  };
  // Another process may remove any entry at any time.
  std::error_code error;
  std::vector<Entry> entries;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error))
    if (const uint64_t bytes = file->file_size(error); !error)
      entries.push_back({file->last_write_time(error), bytes, file->path()});
  std::ranges::sort(entries, std::greater(), &Entry::used);
  uint64_t total = 0;
  for (const Entry &entry : entries) {
    total += entry.bytes;
    if (total > limitBytes)
      fs::remove(entry.path, error);
  }
}

} // namespace vx::simx::jit
