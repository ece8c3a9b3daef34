// Each check does what a user's command would, in a process of its own, so it cannot drift from the
// real thing. A check that fails says what to do.

#include "driver/Doctor.h"

#include "driver/Workspace.h"
#include "support/CacheDirectory.h"
#include "support/tool/Files.h"
#include "support/tool/Process.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

namespace vx {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using llvm::Twine;

constexpr unsigned kNameColumns = 15;
constexpr StringRef kProgram = R"(#include <cstdio>
__managed__ int total;
__global__ void add() { atomicAdd(&total, threadIdx.x); }
int main() {
  add<<<2, 64>>>();
  cudaDeviceProp device;
  if (cudaDeviceSynchronize() || cudaGetDeviceProperties(&device, 0))
    return 1;
  std::printf("a kernel gave %d on %d multiprocessors\n", total, device.multiProcessorCount);
  return total != 64 * 63;
})";

enum class Need { Optional, Required };

struct Output {
  bool succeeded;
  std::string text;

  std::string firstLine() const { return StringRef(text).split('\n').first.str(); }
};

std::string contentsOf(const std::string &path) {
  const auto file = llvm::expectedToOptional(readFile(path));
  return file ? (*file)->getBuffer().str() : "";
}

/// The widest that simx translates for, or "".
StringRef vectorInstructions() {
  constexpr std::pair<StringRef, StringRef> kBestFirst[] = {
      {"avx512vl", "AVX-512"}, {"avx2", "AVX2"}, {"neon", "NEON"}};
  const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  for (const auto &[feature, name] : kBestFirst)
    if (features.lookup(feature))
      return name;
  return "";
}

class Doctor {
public:
  Doctor(const Installation &installation, std::string stem)
      : installation(installation), stem(std::move(stem)) {}

  llvm::Error examine() {
    found("vxcc", VXCC_VERSION " in " + installation.file(""));
    checkCache();
    if (checkLlvm() && checkHostCompiler() && checkCompiling() && checkBackend("simx")) {
      checkTranslation();
      checkBackend("rtlsim");
    }
    checkFolder("CCCL", installation.ccclDirectory());
    checkFolder("CUTLASS", installation.file("deps/cutlass/include"));
    checkDebugger();
    return isBroken ? failure("this installation cannot run programs yet") : llvm::Error::success();
  }

private:
  static void found(StringRef name, const Twine &what) {
    llvm::outs() << "ok       " << llvm::left_justify(name, kNameColumns) << what << '\n';
  }

  /// Returns false, for a check to return.
  bool lacks(Need need, StringRef name, const Twine &remedy, StringRef evidence = "") {
    isBroken |= need == Need::Required;
    llvm::outs() << (need == Need::Required ? "MISSING  " : "absent   ")
                 << llvm::left_justify(name, kNameColumns) << remedy << '\n';
    for (const StringRef line : llvm::split(evidence.rtrim(), '\n'))
      if (!line.empty())
        llvm::outs() << "           " << line << '\n';
    return false;
  }

  Output run(const Command &command) const {
    const std::string log = stem + ".log";
    std::ignore = fs::remove(log);
    llvm::Expected<bool> succeeded = runTogether({{command, log, /*logsOutputToo=*/true}});
    if (!succeeded)
      return {false, llvm::toString(succeeded.takeError())};
    return {*succeeded, contentsOf(log)};
  }

  void checkCache() {
    if (const std::string directory = cacheDirectory(); !directory.empty())
      found("cache", directory);
    else
      lacks(Need::Optional, "cache",
            "all is slower; set VXCC_CACHE_DIR to a folder that you can write");
  }

  bool checkLlvm() {
    for (const StringRef tool : {"clang++", "ld.lld", "llvm-ar"}) {
      const Output version = run({installation.tool(tool), "--version"});
      if (!version.succeeded)
        return lacks(Need::Required, tool,
                     "install vxcc again, or set VXCC_LLVM_ROOT to an LLVM 22", version.text);
      if (tool != "llvm-ar")
        found(tool, version.firstLine() + " at " + installation.tool(tool));
    }
    return true;
  }

  /// Clang takes the C++ library and the start-up files of a GCC.
  bool checkHostCompiler() {
    constexpr StringRef kChoice = "Selected GCC installation: ";
    const std::string source = stem + ".cpp";
    llvm::consumeError(writeFile(source, "#include <cstdio>\nint main() {}\n"));
    const Output probe =
        run({installation.file("bin/vxcc"), "-Xcompiler", "-v", "-c", source, "-o", stem + ".o"});
    if (!probe.succeeded)
      return lacks(Need::Required, "host compiler", "install g++");
    const StringRef gcc = StringRef(probe.text).split(kChoice).second.split('\n').first;
    found("host compiler", "the C++ library of " + realPath(gcc));
    return true;
  }

  bool checkCompiling() {
    const std::string source = stem + ".cu";
    llvm::consumeError(writeFile(source, kProgram));
    const Output build = run({installation.file("bin/vxcc"), source, "-o", stem});
    if (!build.succeeded)
      return lacks(Need::Required, "compiling", "mend what this says, or install vxcc again",
                   build.text);
    found("compiling", "a CUDA program builds");
    return true;
  }

  bool checkBackend(const std::string &name) {
    const Output result = run({"/usr/bin/env", "VORTEX_DRIVER=" + name, stem});
    if (result.succeeded)
      found(name, result.firstLine());
    else if (name == "simx")
      lacks(Need::Required, name, "mend what this says, or install vxcc again", result.text);
    else
      lacks(Need::Optional, name, "scripts/setup builds it", result.text);
    return result.succeeded;
  }

  void checkTranslation() {
    const StringRef instructions = vectorInstructions();
    const std::string log = stem + ".simx";
    const Output result = run({"/usr/bin/env", "VORTEX_DRIVER=simx", "VORTEX_SIMX_LOG=" + log,
                               "VORTEX_SIMX_TRANSLATE_AFTER=1", stem});
    const std::string lines = contentsOf(log);
    if (StringRef(lines).contains("instructions translated") &&
        !StringRef(lines).contains(": 0 of"))
      found("translation", "simx compiles hot kernels for " + instructions);
    else if (instructions.empty())
      lacks(Need::Optional, "translation", "simx only interprets, since this CPU lacks AVX2");
    else
      lacks(Need::Optional, "translation", "simx only interprets until this is mended",
            result.text);
  }

  void checkFolder(StringRef name, const std::string &folder) {
    if (fs::is_directory(folder))
      found(name, folder);
    else
      lacks(Need::Optional, name, "scripts/fetch-libraries adds it");
  }

  void checkDebugger() {
    if (const auto gdb = llvm::sys::findProgramByName("gdb-multiarch"))
      found("gdb", *gdb);
    else if (const std::string own = installation.file("lib/vxcc/gdb/gdb-multiarch");
             fs::exists(own))
      found("gdb", own);
    else
      lacks(Need::Optional, "gdb", "install gdb-multiarch, which vxgdb needs");
  }

  const Installation &installation;
  std::string stem;
  bool isBroken = false;
};

} // namespace

llvm::Error examine(const Installation &installation) {
  Workspace workspace;
  if (llvm::Error error = workspace.open({}))
    return error;
  llvm::Error verdict = Doctor(installation, workspace.reserveStem("doctor")).examine();
  llvm::outs().flush();
  return verdict;
}

} // namespace vx
