// Turns the user's options into Clang's.
//
// Both passes over CUDA source stop at unoptimised IR. The device's is optimised by our own
// pipeline, and the host's after the kernel image has been put into it. Real programs lean on what
// nvcc and GCC let through, so Clang is told to exploit less and to refuse less than it would.

#include "frontend/cuda/CompileCommands.h"

#include "frontend/cuda/CudaVersion.h"
#include "passes/Attributes.h"
#include "support/tool/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vx {
namespace {

using llvm::StringRef;

/// The host flags that change what the source means, which the device pass must share.
constexpr StringRef kLanguageFlagPrefixes[] = {"-D",
                                               "-U",
                                               "-I",
                                               "-i",
                                               "-std",
                                               "-m",
                                               "-w",
                                               "-Wno-",
                                               "-pthread",
                                               "--sysroot",
                                               "--gcc-",
                                               "-fopenmp",
                                               "-fno-exceptions",
                                               "-fno-rtti",
                                               "-fsigned-char",
                                               "-funsigned-char",
                                               "-fshort-",
                                               "-fpack-struct",
                                               "-fms-",
                                               "-ftemplate-",
                                               "-fconstexpr-",
                                               "-fchar8_t",
                                               "-fno-char8_t",
                                               "-fno-operator-names",
                                               "-fdiagnostics-",
                                               "-ffile-prefix-map",
                                               "-fdebug-prefix-map",
                                               "-fwrapv",
                                               "--target="};

Arguments languageFlags(const Arguments &hostFlags) {
  Arguments flags;
  bool isShared = false;
  for (const StringRef flag : hostFlags) {
    // A word without a dash is the value of the flag before it.
    if (flag.starts_with("-"))
      isShared = llvm::any_of(kLanguageFlagPrefixes,
                              [&](StringRef prefix) { return flag.starts_with(prefix); });
    if (isShared)
      flags.push_back(flag.str());
  }
  return flags;
}

void acceptGccDialect(Command &command, const Installation &installation, Language language) {
  tolerateGccFlags(command);
  command.push_back("--warning-suppression-mappings=" +
                    installation.file("lib/vxcc/quiet-headers.txt"));
  if (language == Language::C)
    append(command, {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                     "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
                     "-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-mismatch",
                     "-Wno-deprecated-non-prototype"});
  else
    append(command,
           {"-fno-strict-return", "-Wno-c++11-narrowing", "-Wno-register", "-Wno-invalid-constexpr",
            "-Wno-reserved-user-defined-literal", "-Wno-vla-cxx-extension", "-Wno-c99-designator",
            "-Wno-missing-template-arg-list-after-template-kw",
            "-Wno-c++11-narrowing-const-reference", "-Wno-elaborated-enum-base",
            "-Wno-elaborated-enum-class", "-Wno-static-float-init"});
}

void addPreprocessorFlags(Command &command, const SourceOptions &options,
                          const Installation &installation) {
  append(command, {"-I" + installation.file("lib/vxcc/shields"), "-D__VXCC__", "-D__NVCC__",
                   ("-D__CUDACC_VER_MAJOR__=" + kCudaMajor).str(),
                   ("-D__CUDACC_VER_MINOR__=" + kCudaMinor).str(),
                   ("-D__CUDACC_VER_BUILD__=" + kCudaBuild).str()});
  append(command, options.preprocessorFlags);
  append(command, {"-isystem", installation.ccclDirectory(), "-isystem",
                   installation.cudaIncludeDirectory(), "-isystem", installation.file("include")});
}

void addStandard(Command &command, const SourceOptions &options, Language language) {
  const StringRef standard = options.standard;
  const bool isForCxx = standard.contains("++");
  // CUDA's headers need C++11, which takes nearly all older code.
  if (language == Language::Cuda && (standard.ends_with("++98") || standard.ends_with("++03")))
    command.emplace_back("-std=gnu++11");
  else if (!standard.empty() && language != Language::Assembly &&
           isForCxx == (language != Language::C))
    command.push_back("-std=" + options.standard);
}

void addHostFlags(Command &command, const SourceOptions &options) {
  if (options.optLevel)
    command.push_back("-O" + *options.optLevel);
  // Host code has mostly met only GCC, which leaves overflows such as a reference's i * i alone.
  command.emplace_back("-fwrapv");
  if (options.hasDebugInfo)
    command.emplace_back("-g");
  if (options.isShared)
    command.emplace_back("-fPIC");
  append(command, options.hostFlags);
}

/// Only the macro changes. Clang still allows all that the device has.
void addArchitecture(Command &command, unsigned architecture) {
  if (architecture == kComputeCapability)
    return;
  const std::string number = std::to_string(architecture);
  append(command,
         {"-U__CUDA_ARCH__", "-D__CUDA_ARCH__=" + number + "0", "-Xclang", "-default-function-attr",
          "-Xclang", kArchitectureAttribute.str() + "=" + number});
}

void addDeviceFlags(Command &command, const SourceOptions &options) {
  append(command, {"-O3", "-fno-strict-aliasing", "-fno-finite-loops", "-Xclang",
                   "-no-enable-noundef-analysis"});
  append(command, {"-fno-strict-float-cast-overflow", "-Xclang", "-default-function-attr",
                   "-Xclang", kSaturatingCastsAttribute.str()});
  addArchitecture(command, options.architecture.value_or(kComputeCapability));
  if (options.flushesSubnormals)
    command.emplace_back("-fgpu-flush-denormals-to-zero");
  // The device has no exceptions, so `new` returns null when the heap is full.
  command.emplace_back("-fcheck-new");
  // The passes need lines for their errors. Clang's driver would cut them down to PTX directives.
  append(command,
         {"-Xclang",
          options.debugsDevice ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only",
          "-Xclang", "-dwarf-version=5"});
  append(command, options.deviceFlags);
  append(command, languageFlags(options.hostFlags));
}

} // namespace

void tolerateGccFlags(Command &command) {
  append(command, {"-Qunused-arguments", "-Wno-unknown-warning-option",
                   "-Wno-ignored-optimization-argument", "-Wno-deprecated-ofast"});
}

void useHostGcc(Command &command, const SourceOptions &options) {
  if (!options.gccFolder.empty())
    command.push_back("--gcc-install-dir=" + options.gccFolder);
}

std::string sidePath(const std::string &stem, Side side, StringRef suffix) {
  return stem + (side == Side::Host ? ".host" : ".device") + suffix.str();
}

Command cudaPassCommand(const SourceOptions &options, const Installation &installation, Side side) {
  Command command = {
      installation.tool("clang++"),
      side == Side::Host ? "--cuda-host-only" : "--cuda-device-only",
      "--cuda-gpu-arch=sm_" + std::to_string(kComputeCapability),
      "--cuda-path=/nonexistent",
      "-nocudainc",
      "-nocudalib",
      "--no-offload-new-driver",
      "--cuda-feature=+ptx87",
      "-Xclang",
      ("-target-sdk-version=" + kCudaMajor + "." + kCudaMinor).str(),
      "-Xclang",
      "-disable-llvm-passes",
      "-D__CUDACC__",
      "-fplugin=" + installation.clangPlugin(),
  };
  if (options.isRelocatable)
    append(command, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (options.debugsDevice)
    command.emplace_back("-D__CUDACC_DEBUG__");
  useHostGcc(command, options);
  append(command, options.cudaFlags);
  addPreprocessorFlags(command, options, installation);
  addStandard(command, options, Language::Cuda);

  if (side == Side::Host) {
    addHostFlags(command, options);
    command.emplace_back("-fno-lto");
  } else {
    addDeviceFlags(command, options);
  }
  // These follow the user's -Wall, which would turn them on again.
  acceptGccDialect(command, installation, Language::Cuda);
  append(command,
         {"-Wno-unknown-cuda-version", "-Wno-unknown-pragmas", "-Wno-cuda-compat",
          "-Wno-error=return-mismatch", "-Wno-error=parentheses", "-Wno-c++98-compat-extra-semi"});
  append(command, options.warningFlags);

  return command;
}

Arguments coverageFlags(const SourceOptions &options, const std::string &object) {
  constexpr StringRef kSwitches[] = {"--coverage", "-coverage", "-ftest-coverage",
                                     "-fprofile-arcs"};
  const auto has = [&](StringRef flag) { return llvm::is_contained(options.hostFlags, flag); };
  if (llvm::none_of(kSwitches, has))
    return {};
  llvm::SmallString<128> stem(object);
  std::ignore = llvm::sys::fs::make_absolute(stem);
  llvm::sys::path::replace_extension(stem, "");
  const bool hasBoth = has("--coverage") || has("-coverage");
  Arguments flags;
  if (hasBoth || has("-ftest-coverage"))
    append(flags, {"-Xclang", ("-coverage-notes-file=" + stem + ".gcno").str()});
  if (hasBoth || has("-fprofile-arcs"))
    append(flags, {"-Xclang", ("-coverage-data-file=" + stem + ".gcda").str()});
  return flags;
}

Arguments plainCoverageFlags(const SourceOptions &options, const std::string &object) {
  Arguments forClang = coverageFlags(options, object);
  const bool isClang =
      options.hostCompiler.empty() || StringRef(options.hostCompiler).contains("clang");
  if (forClang.empty() || isClang)
    return forClang;
  return {"-dumpbase", object, "-dumpbase-ext", ".o", "-dumpdir", ""};
}

Command hostCodeCommand(const CompileSetup &setup) {
  Command command = {setup.installation.tool("clang++")};
  addHostFlags(command, setup.options);
  tolerateGccFlags(command);
  // The object has to suit any linker, and "#pragma unroll" is no promise on the host.
  append(command, {"-fno-lto", "-Wno-pass-failed"});
  return command;
}

Command plainCompileCommand(const CompileSetup &setup, Language language) {
  const SourceOptions &options = setup.options;
  Command command = {hostCompiler(setup)};
  addPreprocessorFlags(command, options, setup.installation);
  addStandard(command, options, language);
  addHostFlags(command, options);
  if (options.hostCompiler.empty()) {
    useHostGcc(command, options);
    acceptGccDialect(command, setup.installation, language);
    command.emplace_back("-fno-lto");
    if (!setup.toolkitOverlay.empty())
      append(command, {"-ivfsoverlay", setup.toolkitOverlay});
  } else {
    append(command, options.gccFlags);
  }
  append(command, options.warningFlags);
  if (language != Language::Assembly)
    append(command, {"-x", language == Language::C ? "c" : "c++"});
  return command;
}

std::string hostCompiler(const CompileSetup &setup) {
  const std::string &choice = setup.options.hostCompiler;
  if (choice.empty())
    return setup.installation.tool("clang++");
  return llvm::sys::fs::is_directory(choice) ? joinPath(choice, "g++") : choice;
}

Arguments dependencyFlags(const DependencyOptions &options, const std::string &file,
                          const std::string &target) {
  Arguments flags = {options.skipsSystemHeaders ? "-MMD" : "-MD", "-MF", file};
  if (options.target.empty())
    append(flags, {"-MQ", target});
  else
    append(flags, {"-MT", options.target});
  if (options.hasPhonyTargets)
    flags.emplace_back("-MP");
  return flags;
}

} // namespace vx
