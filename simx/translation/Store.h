// Translations on disk, in the folder `translations` of the cache.
//
// An entry is code that will be run, so the folder is used only if it is the user's and nobody else
// can write to it. Entries appear whole, by renaming, so any number of processes can share it.
#pragma once

#include "simx/translation/Translation.h"

#include <filesystem>
#include <optional>

namespace vx::simx::jit {

class Store {
public:
  /// Past this, the entries that were used longest ago go.
  static constexpr uint64_t kDefaultLimitBytes = uint64_t{256} << 20;

  /// `version` tells builds of the translator apart. With an empty `cache` it keeps nothing.
  Store(const std::string &cache, std::string version, uint64_t limitBytes = kDefaultLimitBytes);

  /// Removes an entry that is damaged.
  std::optional<Translation> load(const std::string &key) const;
  /// What cannot be written is simply not kept.
  void save(const std::string &key, const Translation &translation) const;

private:
  std::filesystem::path pathOf(const std::string &key) const;
  void trim() const;

  std::filesystem::path folder;
  std::string version;
  uint64_t limitBytes;
};

} // namespace vx::simx::jit
