// All that the front end is told: how to compile source files, as plain data.
#pragma once

#include "support/tool/Arguments.h"
#include "support/tool/Installation.h"

#include <optional>

namespace vx {

struct DependencyOptions {
  bool isWanted = false;
  bool skipsSystemHeaders = false;
  bool hasPhonyTargets = false;
  std::string file;
  std::string target;
  /// For vxrustc: each source's rule goes into this folder, under a name of its own.
  std::string directory;
};

struct SourceOptions {
  // Every compilation.
  Arguments preprocessorFlags;
  Arguments includeDirectories;
  Arguments warningFlags;
  std::string standard;
  std::optional<std::string> optLevel;
  bool hasDebugInfo = false;
  bool isQuiet = false;
  bool isVerbose = false;

  // Both passes over CUDA source.
  Arguments cudaFlags;
  /// Headers that follow the prelude, and are cached with it.
  Arguments precompiledHeaders;
  bool isRelocatable = false;

  // The device side.
  Arguments deviceFlags;
  /// The compute capability that __CUDA_ARCH__ stands for, if the command line chooses one.
  std::optional<unsigned> architecture;
  bool flushesSubnormals = false;
  bool debugsDevice = false;

  // The host side.
  Arguments hostFlags;
  /// Host flags that Clang does not know, which only the compiler of -ccbin gets.
  Arguments gccFlags;
  std::string hostCompiler;
  /// Of the GCC whose C++ library Clang is to use. If empty, Clang chooses.
  std::string gccFolder;
  /// The code is for a shared library.
  bool isShared = false;
};

struct CompileSetup {
  const SourceOptions &options;
  const Installation &installation;
  /// The file that hides an NVIDIA toolkit from Clang, or "" if there is none to hide.
  std::string toolkitOverlay;
};

} // namespace vx
