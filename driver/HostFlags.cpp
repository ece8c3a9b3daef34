// nvcc hands a CUDA file's host code to the compiler that -ccbin names, and vxcc to Clang. No list
// could keep up with how the two differ, so the compilers themselves are asked.

#include "driver/HostFlags.h"

#include "frontend/cuda/CompileCommands.h"
#include "support/tool/Files.h"
#include "support/tool/Process.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace vx {
namespace {

using llvm::StringRef;

constexpr StringRef kCommonFlags[] = {"-fPIC", "-fPIE", "-fopenmp", "-fpic", "-march=native"};

/// What a command prints, whether or not it succeeds.
llvm::Expected<std::string> ask(Invocation &invocation, const Command &command) {
  const std::string log = invocation.workspace.reserveStem("probe") + ".log";
  if (llvm::Error error = runTogether({{command, log, /*logsOutputToo=*/true}}).takeError())
    return error;
  auto answer = readFile(log);
  if (!answer)
    return answer.takeError();
  return (*answer)->getBuffer().str();
}

llvm::Error setAsideGccFlags(Invocation &invocation) {
  Options &options = invocation.options;
  Arguments doubtful;
  for (const StringRef flag : options.hostFlags)
    if ((flag.starts_with("-f") || flag.starts_with("-m")) && !is_contained(kCommonFlags, flag))
      doubtful.push_back(flag.str());
  if (doubtful.empty())
    return llvm::Error::success();

  Command probe = {invocation.installation.tool("clang++"), "-###", "-fsyntax-only", "-xc++", "-"};
  append(probe, doubtful);
  llvm::Expected<std::string> answer = ask(invocation, probe);
  if (!answer)
    return answer.takeError();
  for (const std::string &flag : doubtful) {
    const StringRef text = *answer;
    if (!text.contains("unknown argument: '" + flag + "'") &&
        !text.contains("unknown argument '" + flag + "'"))
      continue;
    warn("Clang does not know '" + flag + "', and compiles without it");
    std::erase(options.hostFlags, flag);
    options.gccFlags.push_back(flag);
  }
  return llvm::Error::success();
}

/// Left alone, Clang takes the newest GCC below /usr, which may have no C++ library, and misses one
/// that lies elsewhere.
llvm::Error followHostGcc(Invocation &invocation) {
  Options &options = invocation.options;
  const auto choosesItself = [](StringRef flag) {
    return flag.starts_with("--gcc-") || flag.starts_with("--sysroot") ||
           flag.starts_with("--target=");
  };
  const std::string named = hostCompiler(invocation.compileSetup());
  const bool isGcc = llvm::sys::path::filename(named).contains("g++") &&
                     !llvm::sys::path::filename(named).contains("clang");
  const auto gcc = llvm::sys::findProgramByName(isGcc ? named : "g++");
  if (!gcc || !llvm::sys::fs::can_execute(*gcc) || llvm::any_of(options.hostFlags, choosesItself))
    return llvm::Error::success();

  llvm::Expected<std::string> answer = ask(invocation, {*gcc, "-print-file-name=crtbegin.o"});
  if (!answer)
    return answer.takeError();
  const StringRef file = StringRef(*answer).trim();
  if (llvm::sys::path::is_absolute(file) && llvm::sys::fs::exists(file))
    options.gccFolder = llvm::sys::path::parent_path(file);
  return llvm::Error::success();
}

llvm::Error addMpiFlags(Invocation &invocation) {
  Options &options = invocation.options;
  if (!llvm::sys::path::filename(options.hostCompiler).starts_with("mpi"))
    return llvm::Error::success();
  llvm::Expected<std::string> answer = ask(invocation, {options.hostCompiler, "-show"});
  if (!answer)
    return answer.takeError();
  // The wrapper does not quote, so a folder with spaces lasts up to the next option.
  for (StringRef flag : llvm::split(*answer, " -")) {
    if (!flag.consume_front("I"))
      continue;
    options.includeDirectories.push_back(flag.trim().trim('"').str());
    append(options.preprocessorFlags, {"-isystem", options.includeDirectories.back()});
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error adaptHostFlags(Invocation &invocation) {
  if (llvm::Error error = setAsideGccFlags(invocation))
    return error;
  if (llvm::Error error = followHostGcc(invocation))
    return error;
  return addMpiFlags(invocation);
}

} // namespace vx
