// Runs the vxcc of this installation, for a program that compiles as it runs. So the runtime needs
// no LLVM, and a crash of the compiler is only an error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vx::compile {

struct Outcome {
  std::optional<std::string> output;
  std::string log;
  bool hasCompiler = true;
};

struct Input {
  /// A relative path. Folders are made as needed.
  std::string name;
  std::string contents;
};

/// The files are written into a private folder, for which kFolder stands in the arguments.
inline constexpr std::string_view kFolder = "\1folder";
Outcome runCompiler(const std::vector<Input> &files, std::vector<std::string> arguments);

/// Whether a file of this name would stay inside that folder.
bool isContained(const std::string &name);

std::optional<std::string> readWhole(const std::filesystem::path &path);

} // namespace vx::compile
