// What the image reader and writer share. Each record's fields are listed once, in file order, by a
// function that serves both: its `Stream` either writes the fields or reads into them.
#pragma once

#include "isa/image/Image.h"
#include "isa/image/ImageHeader.h"

#include <bit>
#include <concepts>
#include <cstddef>
#include <string_view>

namespace vx::isa::format {

static_assert(std::endian::native == std::endian::little, "integers are copied as they lie");

inline constexpr std::string_view kFooterMagic = "VXSYMTAB";
inline constexpr std::string_view kMetadataMagic = "VXCCMETA";
inline constexpr std::string_view kEndTag = "END ";

/// The two addresses that come before the memory image.
inline constexpr size_t kPrefixBytes = 16;
inline constexpr size_t kChecksumOffset = kPrefixBytes + offsetof(ImageHeader, checksum);

struct FooterEntry {
  uint32_t nameOffset;
  uint16_t nameBytes;
  uint16_t reserved;
  uint64_t address;
};
static_assert(sizeof(FooterEntry) == 16);

/// The CRC-32 of a file that has an ImageHeader, taking the header's checksum as zero.
uint32_t checksum(std::span<const uint8_t> file);

template <class T, class Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

template <class Stream> void transfer(Stream &stream, MaybeConst<Parameter> auto &parameter) {
  stream(parameter.offset, parameter.size);
}

template <class Stream> void transfer(Stream &stream, MaybeConst<Kernel> auto &kernel) {
  stream(kernel.name, kernel.address, kernel.parameters, kernel.argumentBytes,
         kernel.staticSharedBytes, kernel.declaredSharedBytes, kernel.stackBytes,
         kernel.maxBlockThreads, kernel.hasDynamicStack);
}

/// Further fields of each kernel, in a section that follows the list.
template <class Kernels> struct CudaFields {
  Kernels &kernels;
};

template <class Stream, class Kernels>
void transfer(Stream &stream, const CudaFields<Kernels> &fields) {
  for (auto &kernel : fields.kernels)
    stream(kernel.sharedVariables, kernel.constantBytes, kernel.architecture);
}

template <class Stream> void transfer(Stream &stream, MaybeConst<Symbol> auto &symbol) {
  stream(symbol.name, symbol.address, symbol.size);
}

template <class Stream> void transfer(Stream &stream, MaybeConst<LineRow> auto &row) {
  stream(row.address, row.file, row.line);
}

template <class Stream> void transfer(Stream &stream, MaybeConst<Note> auto &note) {
  stream(note.address, note.kind, note.base, note.value, note.size, note.name, note.file,
         note.line);
}

/// The sections that the first release did not write. They are left out if they say nothing.
inline constexpr std::string_view kNotesTag = "NOTE";
inline constexpr std::string_view kCudaTag = "CUDA";
inline constexpr std::string_view kNeedsTag = "NEED";
inline constexpr std::string_view kDebugTag = "DBUG";

constexpr bool isOptional(std::string_view tag) {
  return tag == kNotesTag || tag == kCudaTag || tag == kNeedsTag || tag == kDebugTag;
}

/// Calls `section(tag, fields...)` for each metadata section. A released section never changes;
/// new facts get a new tag, which older readers skip.
template <class Visitor> void forEachSection(MaybeConst<Image> auto &image, Visitor section) {
  section("INFO", image.readOnlyBytes, image.alignment, image.usesPrintBuffer, image.usesHeap);
  section("KERN", image.kernels);
  section("RELO", image.relocations);
  section("VARS", image.variables);
  section("FUNC", image.functions);
  section("LINE", image.sourceFiles, image.lines);
  section(kNotesTag, image.noteNames, image.notes);
  const CudaFields<std::remove_reference_t<decltype((image.kernels))>> cudaFields{image.kernels};
  section(kCudaTag, cudaFields);
  section(kNeedsTag, image.needs.bits);
  section(kDebugTag, image.debugFile);
}

} // namespace vx::isa::format
