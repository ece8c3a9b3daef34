// Whole-file reading and writing, with errors that name the file.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>
#include <vector>

namespace vx {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &path);

/// The file appears whole or not at all. "-" is the standard output.
llvm::Error writeFile(const std::string &path, llvm::StringRef contents);

/// True for a device, a pipe or a folder.
bool isSpecialFile(const std::string &path);

llvm::Expected<std::string> createTemporaryDirectory(llvm::StringRef prefix);

/// lld and llvm-ar cannot write into a folder whose path holds a %. These give it another path,
/// which serves this process and its children.
std::string directoryForTools(llvm::StringRef directory);
std::string outputForTools(llvm::StringRef path);

std::string joinPath(const llvm::Twine &directory, const llvm::Twine &name);

/// The paths of a folder's entries; none if it cannot be read.
std::vector<std::string> listDirectory(const std::string &directory);

/// The file in `directory` that a linker takes for -l`name`, or "".
std::string findLibrary(const std::string &directory, llvm::StringRef name);

/// True for the headers of CUDA, Clang and the C++ library, and for their like in Rust and Triton.
bool isSystemHeader(llvm::StringRef path);

/// The absolute path without links, or "" if there is no such file.
std::string realPath(const llvm::Twine &path);

} // namespace vx
