// Parsing the prelude takes most of a small file's compile time, so each pass keeps it precompiled.
//
// Clang checks little before it trusts such a file: a new -D or a changed system header passes. So
// the cache decides. An entry's key covers Clang itself, every flag and the header search
// variables. KEY.d lists the headers that the prelude read, and their sizes and times make the rest
// of the name, KEY-STAMP.pch, so a stale file is never found and concurrent builds need no lock.
//
// The user's include folders stay out of the key, which lets projects share entries. In return the
// cache is not used when one of those folders could shadow a header on the list.

#include "driver/HeaderCache.h"

#include "driver/Cache.h"
#include "driver/Files.h"
#include "driver/MakeRules.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using llvm::sys::Process;

constexpr uint64_t kMaxCacheBytes = uint64_t{512} << 20;

/// The options that can change the prelude's meaning: no include folders, and no -include.
Options preludeOptions(Options options) {
  std::erase_if(options.preprocessorFlags,
                [](StringRef flag) { return !flag.starts_with("-D") && !flag.starts_with("-U"); });
  return options;
}

/// Search paths that come by these ways are not looked into, so they rule the cache out.
bool hasHiddenSearchPath(const Options &options) {
  auto addsPath = [](StringRef flag) {
    return flag.starts_with("-I") || flag.starts_with("-i") || flag.starts_with("-Wp,");
  };
  return llvm::any_of(options.hostFlags, addsPath);
}

class Entry {
public:
  Entry(const Context &context, Side side, const std::string &directory)
      : side(side), context(context),
        command(cudaPassCommand(preludeOptions(context.options), context.installation, side)) {
    Arguments key = command;
    key.push_back(describeVersion(command.front()));
    for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
      key.push_back(Process::GetEnv(variable).value_or(""));
    // LLVM prunes only files whose names start like this.
    stem = joinPath(directory, "llvmcache-" + digest(key));
    scratch = stem + "." + std::to_string(Process::getProcessId());
    readHeaderList(stem + ".d");
  }

  std::string path() const {
    Arguments versions = headers;
    llvm::append_range(versions, llvm::map_range(headers, describeVersion));
    return stem + "-" + digest(versions) + ".pch";
  }

  Command buildCommand() const {
    Command build = command;
    append(build, {"-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch", "-MD", "-MF",
                   scratch + ".d", "-o", scratch, "-x", "cuda", context.installation.prelude()});
    return build;
  }

  /// Moves what buildCommand made into place, or else drops it.
  void publish(bool wasBuilt) {
    if (wasBuilt) {
      readHeaderList(scratch + ".d");
      std::ignore = fs::rename(scratch, path());
      std::ignore = fs::rename(scratch + ".d", stem + ".d");
    }
    std::ignore = fs::remove(scratch);
    std::ignore = fs::remove(scratch + ".d");
  }

  /// True if an include folder of the user's has an entry named like any part of a header's path.
  bool mayBeShadowed() const {
    llvm::StringSet<> names;
    for (const std::string &header : headers)
      names.insert_range(llvm::split(header, '/'));
    for (const std::string &directory : context.options.includeDirectories) {
      if (fs::equivalent(directory, context.installation.cudaIncludeDirectory()))
        continue;
      for (const std::string &file : listDirectory(directory))
        if (names.contains(llvm::sys::path::filename(file)))
          return true;
    }
    return false;
  }

  const Side side;

private:
  void readHeaderList(const std::string &file) {
    headers.clear();
    if (const auto rule = llvm::expectedToOptional(readMakeRules({file})))
      llvm::append_range(headers, llvm::map_range(rule->prerequisites, unescapeMakeWord));
  }

  const Context &context;
  Command command;
  std::string stem;
  std::string scratch;
  Arguments headers;
};

void buildMissing(std::vector<Entry> &entries, const std::string &directory,
                  const std::string &stem) {
  std::vector<Entry *> missing;
  std::vector<CapturedCommand> commands;
  for (Entry &entry : entries) {
    if (fs::exists(entry.path()))
      continue;
    missing.push_back(&entry);
    commands.push_back({entry.buildCommand(), sidePath(stem, entry.side, ".log")});
  }
  if (missing.empty())
    return;
  // If this fails, so will the passes themselves, which then say why.
  const bool wereBuilt = llvm::expectedToOptional(runTogether(commands)).value_or(false);
  for (Entry *entry : missing)
    entry->publish(wereBuilt);

  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.MaxSizeBytes = kMaxCacheBytes;
  llvm::pruneCache(directory, policy);
}

} // namespace

std::map<Side, std::string> findPrecompiledPreludes(const Context &context,
                                                    llvm::ArrayRef<Side> sides,
                                                    const std::string &stem) {
  const std::string directory = cacheDirectory();
  if (directory.empty() || hasHiddenSearchPath(context.options))
    return {};
  std::vector<Entry> entries;
  for (const Side side : sides)
    entries.emplace_back(context, side, directory);
  buildMissing(entries, directory, stem);

  std::map<Side, std::string> files;
  for (const Entry &entry : entries)
    if (std::string path = entry.path(); fs::exists(path) && !entry.mayBeShadowed())
      files[entry.side] = std::move(path);
  return files;
}

} // namespace vx
