// The kernel images, which gdb takes for the device's shared libraries.
//
// Each gets an address here, and the runtime loads it there. So gdb can read those in a program's
// file before it runs, and a breakpoint stays where it was put, in this run and the next.
#pragma once

#include "isa/image/Image.h"

#include "llvm/ADT/StringRef.h"

#include <list>

namespace vx::debug {

struct Library {
  isa::Image image;
  std::string header; ///< With the file's length and checksum, which tell it from others.
  std::string origin; ///< The host file that holds it; empty if it was made at run time.
  std::string path;   ///< Of the ELF file for gdb.
  uint64_t address = 0;
  bool isTaken = false; ///< By the process.

  uint64_t size() const { return image.end - image.begin; }
  bool holds(uint64_t at) const { return at - address < size(); }
  uint64_t linkedAddress(uint64_t at) const { return at - address + image.begin; }
  /// gdb shows such an instruction at whichever line precedes it in memory.
  bool isBetweenLines(uint64_t pc) const;
};

class Libraries {
public:
  explicit Libraries(std::string folder) : folder(std::move(folder)) {}

  /// Adds the images of a program or a shared library, in place of those that it had before.
  void readHostFile(const std::string &path);

  /// Forgets what the last process made or loaded.
  void beginProcess();
  /// Where the image should be loaded; 0 if anywhere.
  uint64_t place(llvm::StringRef file);
  void noteLoaded(llvm::StringRef file, uint64_t address);
  void noteFreed(uint64_t address);

  const Library *find(uint64_t address) const;
  /// Whether gdb has yet to read the list.
  bool hasChanged() const { return isListNew; }
  std::string takeList();

private:
  Library *add(llvm::StringRef file, const std::string &origin, uint64_t address);
  template <class Predicate> void removeIf(Predicate predicate);

  const std::string folder;
  std::list<Library> libraries;
  uint64_t placedBytes = 0;
  unsigned filesWritten = 0;
  bool isListNew = false;
};

} // namespace vx::debug
