// The host link is nvcc's in shape, since CMake reads it to learn how to link by itself. CUDA's
// library names all lead to libvortex, so the user's mentions of them give way to one of ours.

#include "driver/LinkCommands.h"

#include "driver/ForeignLibraries.h"
#include "frontend/cuda/CompileCommands.h"
#include "frontend/cuda/ForeignToolkit.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vx {
namespace {

using llvm::StringRef;

constexpr StringRef kRuntimeNames[] = {"cuda",          "cudadevrt",       "cudart",
                                       "cudart_static", "nvidia-ml",       "nvrtc",
                                       "nvrtc_static",  "nvrtc-builtins",  "nvrtc-builtins_static",
                                       "nvJitLink",     "nvJitLink_static"};

/// NAME for -lNAME, -l:libNAME.a or a path that ends in libNAME.so.12; otherwise "".
StringRef libraryName(const Input &input) {
  StringRef name = input.text;
  if (input.kind == InputKind::Library && !name.consume_front(":"))
    return name;
  name = llvm::sys::path::filename(name);
  const bool isLibrary = name.ends_with(".a") || name.contains(".so");
  return isLibrary && name.consume_front("lib") ? name.split('.').first : "";
}

bool usesOpenMp(const Options &options, llvm::ArrayRef<Input> inputs) {
  return llvm::is_contained(options.hostFlags, "-fopenmp") ||
         llvm::any_of(inputs, [](const Input &input) { return libraryName(input) == "gomp"; });
}

Arguments runtimeFlags(const Invocation &invocation, llvm::ArrayRef<Input> inputs) {
  RuntimeLibrary runtime = invocation.options.runtime;
  for (const Input &input : inputs) {
    const StringRef name = libraryName(input);
    if (name == "vortex")
      return {};
    if (runtime == RuntimeLibrary::None && llvm::is_contained(kRuntimeNames, name))
      runtime = RuntimeLibrary::Static;
  }
  if (runtime == RuntimeLibrary::None)
    return {};
  return {runtime == RuntimeLibrary::Static ? "-lcudart_static" : "-lvortex"};
}

/// A GCC that is not the system's keeps its C++ library where the dynamic loader would not look.
Arguments cxxRunPath(const std::string &gccFolder) {
  if (gccFolder.empty() || StringRef(realPath(gccFolder)).starts_with("/usr/lib"))
    return {};
  // The folder is PREFIX/lib/gcc/TRIPLE/VERSION.
  for (const char *place : {"../../../../lib64", "../../.."})
    if (const std::string folder = joinPath(gccFolder, place);
        llvm::sys::fs::exists(joinPath(folder, "libstdc++.so.6")))
      return {"-Xlinker", "-rpath", "-Xlinker", realPath(folder)};
  return {};
}

/// As with nvcc, a library may come before the files that need it. Flags such as --whole-archive
/// depend on their place, so with any linker flag about, the order is left alone.
std::vector<Input> withLibrariesLast(llvm::ArrayRef<Input> inputs) {
  auto isFlag = [](const Input &input) { return input.kind == InputKind::LinkerFlag; };
  if (llvm::any_of(inputs, isFlag))
    return inputs;
  std::vector<Input> files;
  std::vector<Input> libraries;
  for (const Input &input : inputs)
    (input.kind == InputKind::Library ? libraries : files).push_back(input);
  llvm::append_range(files, libraries);
  return files;
}

/// Where the order is left alone, an archive may still come before the files that need it. Groups
/// do not nest.
bool needsGroup(llvm::ArrayRef<Input> inputs) {
  bool hasFlags = false;
  for (const Input &input : inputs) {
    hasFlags |= input.kind == InputKind::LinkerFlag;
    if (input.text == "--start-group" || input.text == "-(")
      return false;
  }
  return hasFlags;
}

void addInput(Command &command, const Invocation &invocation, const Input &input) {
  if (input.kind == InputKind::LinkerFlag)
    return append(command, {"-Xlinker", input.text});
  const StringRef name = libraryName(input);
  if (llvm::is_contained(kRuntimeNames, name))
    return;
  const bool isFile = input.kind != InputKind::Library;
  const std::string spelling = isFile ? input.text : "-l" + input.text;
  if (!isNvidiaLibrary(name) ||
      (isFile && !holdsCudaRuntime(llvm::sys::path::parent_path(input.text).str())))
    command.push_back(spelling);
  else if (const std::string standIn = findStandIn(invocation, name); !standIn.empty())
    command.push_back(standIn);
  else
    warn(spelling + " is left out, since Vortex does not have that NVIDIA library");
}

} // namespace

Command imageLinkCommand(const Invocation &invocation, const std::string &object,
                         const std::string &roots, const std::string &output) {
  const Installation &installation = invocation.installation;
  return {installation.tool("ld.lld"),
          "--script=" + installation.file("lib/vxcc/image.ld"),
          "--gc-sections",
          "--emit-relocs",
          "--threads=1",
          installation.file("lib/vxcc/start.o"),
          object,
          "@" + roots,
          "-o",
          output};
}

Command hostLinkCommand(const Invocation &invocation, llvm::ArrayRef<Input> inputs,
                        const std::string &output) {
  const Options &options = invocation.options;
  const Installation &installation = invocation.installation;
  Command command = {hostCompiler(invocation.compileSetup())};
  if (options.hostCompiler.empty()) {
    command.push_back("--ld-path=" + installation.tool("ld.lld"));
    tolerateGccFlags(command);
    useHostGcc(command, options);
    append(command, cxxRunPath(options.gccFolder));
  } else {
    append(command, options.gccFlags);
  }
  if (options.isShared)
    command.emplace_back("-shared");
  append(command, options.hostFlags);
  if (!output.empty())
    append(command, {"-o", outputForTools(output)});
  command.push_back(cudaLibraryFlag(installation));
  for (const std::string &directory : options.libraryDirectories)
    command.push_back("-L" + directory);
  command.push_back("-L" + installation.file("lib"));

  // Clang's code needs LLVM's OpenMP library. That one serves GCC's code too if it comes first.
  if (usesOpenMp(options, inputs))
    command.emplace_back("-lomp");
  const bool isGroup = needsGroup(inputs);
  if (isGroup)
    command.emplace_back("-Wl,--start-group");
  for (const Input &input : withLibrariesLast(inputs))
    addInput(command, invocation, input);
  if (isGroup)
    command.emplace_back("-Wl,--end-group");
  append(command, runtimeFlags(invocation, inputs));
  append(command, {"-lrt", "-lpthread", "-ldl"});
  // Unless vxcc has compiled one of its files, a program finds libvortex.so along the run path.
  append(command, {"-Xlinker", "-rpath", "-Xlinker", installation.file("lib")});
  // A copy of that folder is deployed under this name.
  append(command, {"-Xlinker", "-rpath", "-Xlinker", "$ORIGIN/vxcc-lib"});
  return command;
}

std::string cudaLibraryFlag(const Installation &installation) {
  return "-L" + installation.cudaLibraryDirectory();
}

} // namespace vx
