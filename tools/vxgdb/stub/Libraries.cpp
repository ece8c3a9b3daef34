#include "tools/vxgdb/stub/Libraries.h"

#include "driver/Sections.h"
#include "isa/image/ImageFormat.h"
#include "support/Ranges.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"
#include "tools/common/DeviceFrames.h"
#include "tools/vxgdb/stub/SymbolFile.h"

#include "llvm/ADT/StringExtras.h"

namespace vx::debug {
namespace {

using llvm::StringRef;

/// Far from where Linux or a sanitizer puts anything.
constexpr uint64_t kFirstAddress = uint64_t{0x2000} << 32;
/// The runtime adds a margin to an image.
constexpr uint64_t kGapBytes = 16 << 20;

StringRef headerOf(StringRef file) {
  return file.take_front(isa::format::kPrefixBytes + sizeof(isa::ImageHeader));
}

} // namespace

bool Library::isBetweenLines(uint64_t pc) const {
  const auto file = llvm::expectedToOptional(readFile(path));
  return file && tools::DeviceFrames((*file)->getBuffer().str()).isBetweenLines(linkedAddress(pc));
}

template <class Predicate> void Libraries::removeIf(Predicate predicate) {
  isListNew |= libraries.remove_if(predicate) != 0;
}

Library *Libraries::add(StringRef file, const std::string &origin, uint64_t address) {
  std::string problem;
  std::optional<isa::Image> image = isa::readImage(llvm::arrayRefFromStringRef(file), problem);
  // The runtime says what is wrong with an image. Those of upstream have no symbols.
  if (!image || image->version == 0)
    return nullptr;
  const std::string path = joinPath(folder, "image-" + llvm::Twine(++filesWritten) + ".elf");
  const std::string elf = std::exchange(image->debugFile, {});
  if (llvm::Error error = writeFile(path, elf.empty() ? makeSymbolFile(*image) : elf)) {
    reportOutcome("vxgdb", std::move(error));
    return nullptr;
  }
  if (address == 0) {
    address = roundUp(kFirstAddress + placedBytes, std::max(image->alignment, kGapBytes));
    placedBytes = address - kFirstAddress + (image->end - image->begin) + kGapBytes;
  }
  isListNew = true;
  libraries.push_back({std::move(*image), headerOf(file).str(), origin, path, address});
  return &libraries.back();
}

void Libraries::readHostFile(const std::string &path) {
  const auto file = llvm::expectedToOptional(readFile(path));
  if (!file)
    return;
  std::vector<StringRef> images;
  const auto readSection = [&](const std::string &, StringRef name, StringRef bytes) {
    if (name == kImageSection)
      llvm::append_range(images, splitImageSection(bytes));
  };
  visitObjects(**file, {readSection, nullptr});

  removeIf([&](const Library &library) {
    return library.origin == path &&
           !llvm::is_contained(llvm::map_range(images, headerOf), library.header);
  });
  for (const StringRef image : images)
    if (llvm::none_of(libraries, [&](auto &known) { return known.header == headerOf(image); }))
      add(image, path, 0);
}

void Libraries::beginProcess() {
  removeIf([](const Library &library) { return library.origin.empty(); });
  for (Library &library : libraries)
    library.isTaken = false;
}

uint64_t Libraries::place(StringRef file) {
  const auto found = llvm::find_if(libraries, [&](const Library &library) {
    return !library.isTaken && library.header == headerOf(file);
  });
  Library *library = found != libraries.end() ? &*found : add(file, "", 0);
  if (library == nullptr)
    return 0;
  library->isTaken = true;
  return library->address;
}

void Libraries::noteLoaded(StringRef file, uint64_t address) {
  const Library *known = find(address);
  if (known && known->address == address && known->header == headerOf(file))
    return;
  Library *added = add(file, "", address);
  if (added == nullptr)
    return;
  added->isTaken = true;
  removeIf([&](const Library &other) {
    return &other != added && (other.holds(address) || added->holds(other.address));
  });
}

void Libraries::noteFreed(uint64_t address) {
  for (Library &library : libraries)
    if (library.address == address)
      library.isTaken = false;
}

const Library *Libraries::find(uint64_t address) const {
  const auto found =
      llvm::find_if(libraries, [&](auto &library) { return library.holds(address); });
  return found != libraries.end() ? &*found : nullptr;
}

std::string Libraries::takeList() {
  isListNew = false;
  std::string list;
  llvm::raw_string_ostream out(list);
  out << "<library-list>";
  for (const Library &library : libraries) {
    out << "<library name=\"";
    llvm::printHTMLEscaped(library.path, out);
    out << "\"><segment address=\"0x" << llvm::utohexstr(library.address) << "\"/></library>";
  }
  out << "</library-list>";
  return list;
}

} // namespace vx::debug
