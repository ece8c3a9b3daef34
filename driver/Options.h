// What the command line asks for, as plain data. docs/driver.md describes each option.
#pragma once

#include "frontend/cuda/SourceOptions.h"
#include "passes/Inspection.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace vx {

enum class InputKind { Unknown, Cuda, C, Cxx, Assembly, Ir, Linkable, Library, LinkerFlag };

/// A file, a library's name or a flag for the linker. They share a list, since order matters there.
struct Input {
  std::string text;
  InputKind kind = InputKind::Unknown;
};

/// The last step to take. Of several asked for, the earliest here wins.
enum class Goal { Dependencies, Preprocess, DeviceCode, Object, DeviceLink, Archive, Run, Link };

enum class Query {
  None,
  Help,
  Version,
  Doctor,
  HostCompiler,
  ListArchitectures,
  ListCodes,
  ListSteps
};

/// Where Goal::DeviceCode stops.
enum class DeviceOutput { Portable, Nvvm, Ir, Assembly, Image };

enum class RuntimeLibrary { Static, Shared, None };

struct Options : SourceOptions {
  Query query = Query::None;
  Goal goal = Goal::Link;
  std::vector<Input> inputs;
  std::optional<InputKind> language;
  std::string output;
  std::string outputDirectory;
  DependencyOptions dependencies;

  // The device side.
  DeviceOutput deviceOutput = DeviceOutput::Image;
  std::string imageSuffix = ".vxbin";
  /// With Goal::DeviceCode, all inputs make one image.
  bool joinsDeviceCode = false;
  bool cachesImage = false;
  std::string target = "native";
  std::string independentThreads = "auto";
  bool optimisesDebugCode = false;
  bool hasLineInfo = false;
  bool reportsResources = false;
  Inspection inspection;
  std::string timeTrace;

  // The host side.
  bool isHostOnly = false;
  std::string deviceImage;
  bool wrapsObjectInCxx = false;

  // Linking.
  Arguments libraryDirectories;
  Arguments runArguments;
  RuntimeLibrary runtime = RuntimeLibrary::Static;
  bool skipsDeviceLink = false;

  // The driver itself.
  bool isDryRun = false;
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

} // namespace vx
