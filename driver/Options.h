// What the command line asks for, as plain data. docs/driver.md describes each option.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace vx {

using Arguments = std::vector<std::string>;

enum class InputKind { Unknown, Cuda, C, Cxx, Assembly, Ir, Linkable, Library, LinkerFlag };

/// A file, a library's name or a flag for the linker. They share a list, since order matters there.
struct Input {
  std::string text;
  InputKind kind = InputKind::Unknown;
};

/// The last step to take. Of several asked for, the earliest here wins.
enum class Goal { Dependencies, Preprocess, DeviceCode, Object, DeviceLink, Archive, Run, Link };

enum class Query { None, Help, Version, ListArchitectures, ListCodes };

/// Where Goal::DeviceCode stops.
enum class DeviceOutput { Nvvm, Ir, Assembly, Image };

enum class RuntimeLibrary { Static, Shared, None };

struct DependencyOptions {
  bool isWanted = false;
  bool skipsSystemHeaders = false;
  bool hasPhonyTargets = false;
  std::string file;
  std::string target;
  /// For vxrustc: each source's rule goes into this folder, under a name of its own.
  std::string directory;
};

struct Options {
  Query query = Query::None;
  Goal goal = Goal::Link;
  std::vector<Input> inputs;
  std::optional<InputKind> language;
  std::string output;
  std::string outputDirectory;
  DependencyOptions dependencies;

  // Every compilation.
  Arguments preprocessorFlags;
  Arguments includeDirectories;
  Arguments warningFlags;
  std::string standard;
  std::optional<std::string> optLevel;
  bool hasDebugInfo = false;

  // Both passes over CUDA source.
  Arguments cudaFlags;
  bool isRelocatable = false;

  // The device side.
  Arguments deviceFlags;
  DeviceOutput deviceOutput = DeviceOutput::Image;
  std::string imageSuffix = ".vxbin";
  std::string independentThreads = "auto";
  /// The compute capability that __CUDA_ARCH__ stands for, if the command line chooses one.
  std::optional<unsigned> architecture;
  bool flushesSubnormals = false;
  bool debugsDevice = false;
  bool optimisesDebugCode = false;
  bool hasLineInfo = false;
  bool reportsResources = false;

  // The host side.
  Arguments hostFlags;
  /// Host flags that Clang does not know, which only the compiler of -ccbin gets.
  Arguments gccFlags;
  std::string hostCompiler;
  bool isHostOnly = false;
  std::string deviceImage;

  // Linking.
  Arguments libraryDirectories;
  Arguments runArguments;
  RuntimeLibrary runtime = RuntimeLibrary::Static;
  bool isShared = false;
  bool skipsDeviceLink = false;

  // The driver itself.
  bool isVerbose = false;
  bool isDryRun = false;
  bool isQuiet = false;
  bool keepsFiles = false;
  std::string keepDirectory;
  bool forwardsUnknownOptions = false;
};

/// Reads the arguments after the program's name, with the options files that they name.
llvm::Expected<Options> parseOptions(const Arguments &arguments);

/// Refuses inputs that are missing or of no known kind, and options that contradict each other.
llvm::Error checkOptions(const Options &options);

/// True for the kinds that are compiled, as against handed to the linker.
bool isSource(InputKind kind);

/// Splits a line as a shell would, but expands nothing.
Arguments splitWords(llvm::StringRef line);

inline void append(Arguments &list, llvm::ArrayRef<std::string> more) {
  list.insert(list.end(), more.begin(), more.end());
}

} // namespace vx
