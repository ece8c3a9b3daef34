// Builds `core` and `alloc` for the device from rust-src, and our own crates for both sides, with
// plain rustc: no Cargo and no registry. Only the device's standard library gets unstable features.
//
// A cache entry is a folder whose name covers all that went into it. It is built under a lock and
// under another name, and renamed when whole; so builds that start together build it once, and an
// interrupted one leaves nothing that could be taken for it.

#include "frontend/rust/vxrustc/Libraries.h"

#include "support/CacheDirectory.h"
#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <cstdlib>

namespace vx::rust {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;
using llvm::StringRef;

/// One rustc command for each crate, given the folder to build in.
using Recipe = std::function<std::vector<Command>(const std::string &folder)>;

constexpr const char *kUnstable = "RUSTC_BOOTSTRAP";

/// MIR's jump threading would copy a barrier that a closure brings into generic code.
constexpr StringRef kNoJumpThreading = "-Zmir-enable-passes=-JumpThreading";

std::string deviceFolder(const std::string &sysroot) {
  return joinPath(sysroot, "lib/rustlib/" + kDeviceTarget + "/lib");
}

Error buildIn(const std::string &folder, const Recipe &recipe) {
  std::ignore = fs::remove_directories(folder);
  if (const std::error_code code = fs::create_directories(folder))
    return failure("cannot create '" + folder + "': " + code.message());
  const std::optional<std::string> before = llvm::sys::Process::GetEnv(kUnstable);
  setenv(kUnstable, "1", /*overwrite=*/1);
  const llvm::scope_exit restore(
      [&] { before ? setenv(kUnstable, before->c_str(), /*overwrite=*/1) : unsetenv(kUnstable); });
  for (const Command &command : recipe(folder))
    if (Error error = runCommand(command))
      return joinErrors(std::move(error), failure("cannot build the libraries of Rust kernels"));
  return Error::success();
}

Error buildEntry(const std::string &entry, const Recipe &recipe, StringRef notice) {
  std::error_code code;
  llvm::raw_fd_ostream lockFile(entry + ".lock", code, fs::OF_Append);
  if (code)
    return failure("cannot write '" + entry + ".lock': " + code.message());
  llvm::Expected<fs::FileLocker> lock = lockFile.lock();
  if (!lock)
    return llvm::createFileError(entry + ".lock", lock.takeError());
  if (fs::exists(entry))
    return Error::success();

  llvm::errs() << notice;
  const std::string draft = entry + ".partial";
  if (Error error = buildIn(draft, recipe))
    return error;
  code = fs::rename(draft, entry);
  if (code)
    return failure("cannot create '" + entry + "': " + code.message());
  return Error::success();
}

class LibraryPlanner {
public:
  LibraryPlanner(Invocation &invocation, JobList &jobs, const Rustc &rustc)
      : invocation(invocation), jobs(jobs), rustc(rustc),
        ownSource(invocation.installation.file("lib/vxcc/rust")) {}

  Libraries plan() {
    sysroot = provide("rust-core", {}, std::bind_front(&LibraryPlanner::standardCrates, *this),
                      "vxrustc: note: building Rust's core library for the device, this once\n");
    const std::string own =
        provide("rust-vortex", readOwnSource(), std::bind_front(&LibraryPlanner::ownCrates, *this));
    const std::string device = joinPath(own, "device");
    const std::string host = joinPath(own, "host");
    const std::string standard = deviceFolder(sysroot);

    Libraries libraries;
    libraries.deviceFlags = deviceFlags(sysroot);
    append(libraries.deviceFlags, {"-Lcrate=" + device, "-Ldependency=" + device, "--extern=vortex",
                                   "--extern=vxk_macro=" + macroLibrary(own)});
    libraries.hostFlags = {"-Lcrate=" + host, "-Ldependency=" + host, "--extern=vortex",
                           "--extern=vxk_macro"};
    libraries.ownBitcode = {joinPath(device, "vortex.bc"), joinPath(device, "std.bc")};
    libraries.standardBitcode = {joinPath(standard, "alloc.bc"), joinPath(standard, "core.bc")};
    return libraries;
  }

private:
  /// The entry's folder. `contents` is what the commands read, besides rustc's own files.
  std::string provide(StringRef name, Arguments contents, const Recipe &recipe,
                      StringRef notice = "") {
    contents.push_back(rustc.identity);
    for (const Command &command : recipe(""))
      append(contents, withoutPlaces(command));
    const std::string entryName = (name + "-" + digest(contents)).str();

    const std::string installed = invocation.installation.file("deps/rust-cache");
    std::string entry = joinPath(installed, entryName);
    if (!fs::exists(entry) && !fs::can_write(installed)) {
      const std::string cache = cacheDirectory();
      entry =
          cache.empty() ? invocation.workspace.reserveStem(entryName) : joinPath(cache, entryName);
    }
    if (!fs::exists(entry)) {
      Arguments lines;
      for (const Command &command : recipe(entry + ".partial"))
        lines.push_back(kUnstable + ("=1 " + formatCommand(command)));
      jobs.add(lines, [entry, recipe, notice] { return buildEntry(entry, recipe, notice); });
    }
    return entry;
  }

  /// Paths are remapped in the output, so an entry outlives a move of the installation.
  Arguments withoutPlaces(const Command &command) const {
    Arguments flags = {llvm::sys::path::filename(sysroot).str()};
    for (const std::string &argument : command)
      if (!StringRef(argument).contains('/'))
        flags.push_back(argument);
    return flags;
  }

  Arguments readOwnSource() const {
    Arguments texts;
    std::error_code code;
    for (fs::recursive_directory_iterator file(ownSource, code), end; !code && file != end;
         file.increment(code))
      if (file->path().ends_with(".rs"))
        if (const auto contents = llvm::expectedToOptional(readFile(file->path())))
          texts.push_back((*contents)->getBuffer().str());
    llvm::sort(texts);
    return texts;
  }

  static Arguments deviceFlags(const std::string &root) {
    return {("--target=" + kDeviceTarget).str(),
            "--sysroot=" + root,
            "--cfg=vx_kernel",
            "-Cpanic=abort",
            "-Ccodegen-units=1",
            "-Csymbol-mangling-version=v0"};
  }

  static std::string macroLibrary(const std::string &own) {
    return joinPath(own, "host/libvxk_macro.so");
  }

  /// isSystemHeader knows the remapped paths.
  Command crate(StringRef name, const std::string &root, const std::string &folder,
                llvm::ArrayRef<Arguments> flags) const {
    Command command = {rustc.program,
                       root,
                       ("--crate-name=" + name).str(),
                       "--out-dir=" + folder,
                       "--cap-lints=allow",
                       "-Copt-level=2",
                       "--remap-path-prefix=" + rustc.librarySource + "=/rustc/library",
                       "--remap-path-prefix=" + ownSource + "=/vxcc/rust"};
    for (const Arguments &more : flags)
      append(command, more);
    return command;
  }

  Command deviceCrate(StringRef name, const std::string &root, const std::string &folder,
                      const std::string &against, const Arguments &flags) const {
    const Arguments library = {"--crate-type=rlib", "--emit=metadata,llvm-bc",
                               "-Cdebuginfo=line-tables-only", kNoJumpThreading.str()};
    return crate(name, root, folder, {deviceFlags(against), library, flags});
  }

  std::vector<Command> standardCrates(const std::string &folder) const {
    auto standard = [&](StringRef name, const std::string &root) {
      return deviceCrate(name, root, deviceFolder(folder), folder,
                         {"--edition=2024", "-Zforce-unstable-if-unmarked"});
    };
    return {standard("core", joinPath(rustc.librarySource, "core/src/lib.rs")),
            standard("compiler_builtins", joinPath(ownSource, "device-std/compiler_builtins.rs")),
            standard("alloc", joinPath(rustc.librarySource, "alloc/src/lib.rs"))};
  }

  std::vector<Command> ownCrates(const std::string &folder) const {
    const std::string device = joinPath(folder, "device");
    const std::string host = joinPath(folder, "host");
    const std::string vortex = joinPath(ownSource, "vortex/src/lib.rs");
    // LLVM must not see a barrier before KernelModule.cpp has marked it.
    const Arguments unoptimised = {"--edition=2021", "-Lcrate=" + device, "-Cno-prepopulate-passes",
                                   "-Cpasses=name-anon-globals"};
    const Arguments macro = {"--edition=2021",
                             "--crate-type=proc-macro",
                             "--extern=proc_macro",
                             "-Copt-level=0",
                             "-Clinker=" + invocation.installation.tool("clang"),
                             "-Clink-arg=--ld-path=" + invocation.installation.tool("ld.lld")};
    const Arguments library = {"--edition=2021", "--crate-type=rlib",
                               "-Cdebuginfo=line-tables-only",
                               "--extern=vxk_macro=" + macroLibrary(folder)};
    return {
        deviceCrate("std", joinPath(ownSource, "device-std/lib.rs"), device, sysroot, unoptimised),
        deviceCrate("vortex", vortex, device, sysroot, unoptimised),
        crate("vxk_macro", joinPath(ownSource, "vxk-macro/src/lib.rs"), host, {macro}),
        crate("vortex", vortex, host, {library})};
  }

  Invocation &invocation;
  JobList &jobs;
  Rustc rustc;
  std::string ownSource;
  std::string sysroot;
};

} // namespace

Libraries planLibraries(Invocation &invocation, JobList &jobs, const Rustc &rustc) {
  return LibraryPlanner(invocation, jobs, rustc).plan();
}

} // namespace vx::rust
