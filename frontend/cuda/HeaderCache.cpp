// Parsing the prelude takes most of a small file's compile time, so each pass keeps it precompiled.
//
// Clang checks little before it trusts such a file: a new -D, a changed system header or a lost
// block passes. So the cache decides. An entry's key covers Clang itself, every flag and the header
// search variables. KEY.list has the stamp of the prelude's sources, the checksum of the
// precompiled file KEY-CHECKSUM.pch, and those sources. An entry is built again unless both match.
// Each file appears whole and the list comes last, so concurrent builds need no lock.
//
// The user's include folders stay out of the key, which lets projects share entries. In return the
// cache is not used when one of those folders could shadow a header on the list. With
// --precompile the prelude has headers of the user's, so the folders are part of the key.

#include "frontend/cuda/HeaderCache.h"

#include "frontend/cuda/PreludeSources.h"
#include "support/CacheDirectory.h"
#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using llvm::sys::Process;

/// The options that can change the prelude's meaning. The user's -include comes after it.
SourceOptions preludeOptions(SourceOptions options) {
  const Arguments given = std::exchange(options.preprocessorFlags, {});
  for (auto flag = given.begin(); flag != given.end(); ++flag) {
    const bool isMacro = flag->starts_with("-D") || flag->starts_with("-U");
    if (*flag == "-include")
      ++flag;
    else if (isMacro || !options.precompiledHeaders.empty())
      options.preprocessorFlags.push_back(*flag);
  }
  return options;
}

/// Search paths that come by these ways are not looked into, so they rule the cache out.
bool hasHiddenSearchPath(const SourceOptions &options) {
  auto addsPath = [](StringRef flag) {
    return flag.starts_with("-I") || flag.starts_with("-i") || flag.starts_with("-Wp,");
  };
  return llvm::any_of(options.hostFlags, addsPath);
}

std::string checksumOf(StringRef contents) {
  return llvm::utohexstr(llvm::xxh3_64bits(contents), /*LowerCase=*/true);
}

std::unique_ptr<llvm::MemoryBuffer> readIfPossible(const std::string &path) {
  return llvm::expectedToOptional(readFile(path)).value_or(nullptr);
}

class Entry {
public:
  Entry(const CompileSetup &setup, Side side, const std::string &directory,
        const std::string &scratchStem)
      : side(side), setup(setup), scratch(sidePath(scratchStem, side, ".prelude")),
        command(cudaPassCommand(preludeOptions(setup.options), setup.installation, side)) {
    append(command, preludeIncludeFlags(setup));
    Arguments key = command;
    key.push_back(describeVersion(command.front()));
    key.push_back(describeVersion(setup.installation.clangPlugin()));
    for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
      key.push_back(Process::GetEnv(variable).value_or(""));
    stem = prunablePath(directory, key);
    load();
  }

  /// The precompiled file, or "" if there is none that can be trusted.
  const std::string &path() const { return precompiled; }

  CapturedCommand buildCommand() const {
    Command build = command;
    append(build, {"-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch", "-v", "-MD", "-MF",
                   scratch + ".d", "-o", scratch, "-x", "cuda", setup.installation.prelude()});
    return {build, scratch + ".log"};
  }

  /// Stores what buildCommand made, or else drops it.
  void publish(bool wasBuilt) {
    const auto contents = readIfPossible(scratch);
    const auto log = readIfPossible(scratch + ".log");
    if (wasBuilt && contents && log)
      llvm::consumeError(store(contents->getBuffer(), log->getBuffer()));
    for (const char *suffix : {"", ".d", ".log"})
      std::ignore = fs::remove(scratch + suffix);
  }

  /// True if an include folder of the user's has an entry named like any part of a header's path.
  bool mayBeShadowed() const {
    if (!setup.options.precompiledHeaders.empty())
      return false;
    llvm::StringSet<> names;
    for (const std::string &header : sources.headers)
      names.insert_range(llvm::split(header, '/'));
    for (const std::string &directory : setup.options.includeDirectories) {
      if (fs::equivalent(directory, setup.installation.cudaIncludeDirectory()))
        continue;
      for (const std::string &file : listDirectory(directory))
        if (names.contains(llvm::sys::path::filename(file)))
          return true;
    }
    return false;
  }

  const Side side;

private:
  std::string pathFor(StringRef checksum) const { return (stem + "-" + checksum + ".pch").str(); }

  void load() {
    const auto list = readIfPossible(stem + ".list");
    if (!list)
      return;
    const auto [heading, rest] = list->getBuffer().split('\n');
    const auto [stamp, checksum] = heading.split(' ');
    sources = PreludeSources::parse(rest);
    if (stamp != sources.stamp())
      return;
    const auto contents = readIfPossible(pathFor(checksum));
    if (contents && checksumOf(contents->getBuffer()) == checksum)
      precompiled = pathFor(checksum);
  }

  llvm::Error store(StringRef contents, StringRef log) {
    sources = PreludeSources::ofRun(scratch + ".d", log);
    const std::string checksum = checksumOf(contents);
    if (llvm::Error error = writeFile(pathFor(checksum), contents))
      return error;
    precompiled = pathFor(checksum);
    return writeFile(stem + ".list", sources.stamp() + " " + checksum + "\n" + sources.format());
  }

  const CompileSetup &setup;
  std::string scratch;
  Command command;
  std::string stem;
  PreludeSources sources;
  std::string precompiled;
};

void buildMissing(std::vector<Entry> &entries, const std::string &directory) {
  std::vector<Entry *> missing;
  std::vector<CapturedCommand> commands;
  for (Entry &entry : entries) {
    if (!entry.path().empty())
      continue;
    missing.push_back(&entry);
    commands.push_back(entry.buildCommand());
  }
  if (missing.empty())
    return;
  // If this fails, so will the passes themselves, which then say why.
  const bool wereBuilt = llvm::expectedToOptional(runTogether(commands)).value_or(false);
  for (Entry *entry : missing)
    entry->publish(wereBuilt);

  pruneCache(directory);
}

} // namespace

Arguments preludeIncludeFlags(const CompileSetup &setup) {
  Arguments flags = {"-include", setup.installation.prelude()};
  for (const std::string &header : setup.options.precompiledHeaders)
    append(flags, {"-include", header});
  return flags;
}

std::map<Side, std::string> findPrecompiledPreludes(const CompileSetup &setup,
                                                    llvm::ArrayRef<Side> sides,
                                                    const std::string &stem) {
  const std::string directory = cacheDirectory();
  if (directory.empty() || hasHiddenSearchPath(setup.options))
    return {};
  std::vector<Entry> entries;
  for (const Side side : sides)
    entries.emplace_back(setup, side, directory, stem);
  buildMissing(entries, directory);

  std::map<Side, std::string> files;
  for (const Entry &entry : entries)
    if (!entry.path().empty() && !entry.mayBeShadowed())
      files[entry.side] = entry.path();
  return files;
}

} // namespace vx
