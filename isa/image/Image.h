// A .vxbin kernel image, read into plain data. docs/image-format.md gives the bytes.
//
// The file is upstream's format. vxcc adds an ImageHeader at the start of the memory image, and
// keeps its metadata at the start of the footer's names, where no entry points and so no upstream
// loader looks.
#pragma once

#include "isa/image/Features.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vx::isa {

/// Where one argument lies in the argument block.
struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const Parameter &) const = default;
};

struct Kernel {
  std::string name;
  uint64_t address = 0;

  // Upstream's images say nothing of the following.
  std::vector<Parameter> parameters;
  uint32_t argumentBytes = 0;
  /// Dynamic shared memory begins here; a launch adds its own bytes to this.
  uint32_t staticSharedBytes = 0;
  /// The part of staticSharedBytes that the program declared, to which CUDA's limits apply.
  uint32_t declaredSharedBytes = 0;
  /// The deepest chain of frames, counting each recursive function once.
  uint32_t stackBytes = 0;
  /// From __launch_bounds__, or 0.
  uint32_t maxBlockThreads = 0;
  /// The kernel may recurse, call through a pointer or use alloca, so stackBytes is only a floor.
  bool hasDynamicStack = false;

  // Nor do those of vxcc 0.2 say anything of these.
  /// How many variables make up declaredSharedBytes.
  uint32_t sharedVariables = 0;
  /// Of all the image's __constant__ variables.
  uint32_t constantBytes = 0;
  /// The compute capability that it was compiled for, such as 75, or 0 for the device's own.
  uint32_t architecture = 0;

  bool operator==(const Kernel &) const = default;
};

/// A variable or a function.
struct Symbol {
  std::string name;
  uint64_t address = 0;
  uint64_t size = 0;

  bool operator==(const Symbol &) const = default;
};

/// Code from `address` up to the next row comes from this line; 0 means from none.
struct LineRow {
  uint64_t address = 0;
  uint32_t file = 0; ///< Index into Image::sourceFiles.
  uint32_t line = 0;

  bool operator==(const LineRow &) const = default;
};

enum class NoteKind : uint32_t;

/// A fact about the instruction at `address`; see Notes.h.
struct Note {
  uint64_t address = 0;
  uint32_t kind = 0; ///< A NoteKind.
  uint32_t base = 0; ///< The number of an integer register.
  uint64_t value = 0;
  uint64_t size = 0;
  uint32_t name = 0; ///< Index into Image::noteNames.
  /// A meeting has no instruction of its own, and so no LineRow. These are as in one.
  uint32_t file = 0;
  uint32_t line = 0;

  bool is(NoteKind wanted) const { return kind == static_cast<uint32_t>(wanted); }
  bool operator==(const Note &) const = default;
};

/// All addresses are those of the image at `begin`.
struct Image {
  uint64_t begin = 0;
  uint64_t end = 0;            ///< Includes the zero-filled data.
  std::vector<uint8_t> memory; ///< The initialised part, from `begin`.
  std::vector<Kernel> kernels;

  /// 0 for an image that vxcc did not make. It has none of the following, and cannot be moved.
  uint32_t version = 0;
  /// The header, code and constants; the device may not write them. A multiple of 64.
  uint64_t readOnlyBytes = 0;
  /// The image may be moved by any multiple of this power of two.
  uint64_t alignment = 64;
  /// Offsets of the 64-bit addresses in `memory`, which move with the image. Maybe unaligned.
  std::vector<uint64_t> relocations;
  std::vector<Symbol> variables;
  std::vector<Symbol> functions; ///< Sorted by address.
  std::vector<std::string> sourceFiles;
  std::vector<LineRow> lines; ///< Sorted by address.
  /// The code reads LaunchDescriptor::printBuffer, or LaunchDescriptor::heap.
  bool usesPrintBuffer = false;
  bool usesHeap = false;
  /// Sorted by address. The first name is empty; an image from before there were notes has none.
  std::vector<Note> notes;
  std::vector<std::string> noteNames;
  Features needs = kUnstatedNeeds;
  /// An ELF file with the DWARF and the symbols, and without code or data. Empty unless the image
  /// was built with lines.
  std::string debugFile;

  bool operator==(const Image &) const = default;
};

/// Parses and checks a whole file. On failure, `error` says what is wrong with it.
std::optional<Image> readImage(std::span<const uint8_t> file, std::string &error);

/// The length of the vxcc image that starts at `file`, or nothing if none starts there. Reads no
/// more than the file's first 80 bytes.
std::optional<uint64_t> embeddedImageBytes(const void *file);

/// The file for an image whose memory starts with an ImageHeader.
std::vector<uint8_t> writeImage(const Image &image);

} // namespace vx::isa
