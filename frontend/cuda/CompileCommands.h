// The command lines that compile source files. None names its input or its output yet.
#pragma once

#include "frontend/cuda/SourceOptions.h"
#include "support/tool/Process.h"

namespace vx {

enum class Side { Host, Device };
enum class Language { Cuda, C, Cxx, Assembly };

/// The path of one side's intermediate file, such as STEM.host.bc.
std::string sidePath(const std::string &stem, Side side, llvm::StringRef suffix);

/// One of Clang's two passes over CUDA source, without the prelude.
Command cudaPassCommand(const SourceOptions &options, const Installation &installation, Side side);

/// Optimises the host pass's IR and generates its code.
Command hostCodeCommand(const CompileSetup &setup);

/// Compiles a C, C++ or assembly file.
Command plainCompileCommand(const CompileSetup &setup, Language language);

/// Lets Clang pass over flags that only GCC knows, or that are meant for another step.
void tolerateGccFlags(Command &command);
/// Has Clang take the C++ library of the host's compiler.
void useHostGcc(Command &command, const SourceOptions &options);

/// The compiler that -ccbin names, or else Clang.
std::string hostCompiler(const CompileSetup &setup);

/// The flags that make a compiler write to `file` a rule for `target`.
Arguments dependencyFlags(const DependencyOptions &options, const std::string &file,
                          const std::string &target);

/// If gcov's files are wanted, the flags that name them after `object`. Clang would name them after
/// its own output, which is a temporary file.
Arguments coverageFlags(const SourceOptions &options, const std::string &object);
/// The same for the compiler of C and C++ files, which may be GCC.
Arguments plainCoverageFlags(const SourceOptions &options, const std::string &object);

} // namespace vx
