// Reads a .vxbin, ours or upstream's, and trusts nothing in it.
//
// Upstream's format has no magic, so almost any bytes are an image of theirs. To keep a damaged
// image of ours from passing as one, a file counts as ours if either of two marks, far apart, is
// there: the header's magic or the metadata's. It must then have both, and the right checksum.

#include "isa/backend/MemoryMap.h"
#include "isa/image/ImageFormat.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace vx::isa {
namespace {

using Bytes = std::span<const uint8_t>;

/// What is wrong with a file, or nothing.
using Problem = std::optional<std::string>;

constexpr size_t kInstructionBytes = 4;
constexpr uint32_t kRegisterCount = 32;
constexpr uint32_t kJumpOverHeader = 0x0400006F;
constexpr size_t kMagicOffset = format::kPrefixBytes + offsetof(ImageHeader, magic);
constexpr size_t kMagicEnd = kMagicOffset + sizeof kImageMagic;

std::string_view asText(Bytes bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

/// Reads fields in order. Past the end it gives zeros, and remembers that it failed.
class Reader {
public:
  explicit Reader(Bytes bytes) : rest(bytes) {}

  template <class... Fields> void operator()(Fields &...fields) { (read(fields), ...); }

  Bytes take(size_t size) {
    failed = failed || size > rest.size();
    if (failed)
      return {};
    const Bytes taken = rest.first(size);
    rest = rest.subspan(size);
    return taken;
  }

  template <class T> T next() {
    T value{};
    if (const Bytes bytes = take(sizeof value); !failed)
      std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  bool hasFailed() const { return failed; }

private:
  template <class T> void read(T &value) {
    if constexpr (std::integral<T>)
      value = next<T>();
    else
      format::transfer(*this, value);
  }

  void read(bool &flag) { flag = next<uint8_t>() != 0; }
  void read(std::string &text) { text = asText(take(next<uint32_t>())); }

  // The list grows as it is read, so a false count cannot make it larger than the file warrants.
  template <class T> void read(std::vector<T> &list) {
    for (auto count = next<uint32_t>(); count > 0 && !failed; --count)
      read(list.emplace_back());
  }

  Bytes rest;
  bool failed = false;
};

/// The parts of a file. Without a footer, or with one too large for the file, all is memory.
struct Parts {
  Bytes memory;
  Bytes names;
  std::vector<format::FooterEntry> entries;
};

Parts splitFile(Bytes file) {
  constexpr size_t kTailBytes = sizeof(uint32_t) + format::kFooterMagic.size();
  const Bytes whole = file.subspan(format::kPrefixBytes);
  if (whole.size() < kTailBytes || !asText(whole).ends_with(format::kFooterMagic))
    return {whole, {}, {}};

  const uint64_t count = Reader(whole.last(kTailBytes)).next<uint32_t>();
  const uint64_t entryBytes = count * sizeof(format::FooterEntry);
  Bytes rest = whole.first(whole.size() - kTailBytes);
  if (entryBytes > rest.size())
    return {whole, {}, {}};

  Reader reader(rest.last(entryBytes));
  rest = rest.first(rest.size() - entryBytes);
  std::vector<format::FooterEntry> entries(count);
  uint64_t nameBytes = 0;
  for (format::FooterEntry &entry : entries) {
    entry = reader.next<format::FooterEntry>();
    nameBytes = std::max(nameBytes, uint64_t{entry.nameOffset} + entry.nameBytes);
  }
  if (nameBytes > rest.size())
    return {whole, {}, {}};
  return {rest.first(rest.size() - nameBytes), rest.last(nameBytes), std::move(entries)};
}

bool hasHeaderMagic(Bytes file) {
  return file.size() >= kMagicEnd &&
         std::memcmp(&file[kMagicOffset], kImageMagic, sizeof kImageMagic) == 0;
}

bool hasMetadataMagic(const Parts &parts) {
  return asText(parts.names).starts_with(format::kMetadataMagic);
}

/// True if the file has no whole instruction, or stops inside what begins like our header.
bool isStub(Bytes file) {
  if (file.size() < format::kPrefixBytes + kInstructionBytes)
    return true;
  return file.size() < kMagicEnd &&
         Reader(file.subspan(format::kPrefixBytes)).next<uint32_t>() == kJumpOverHeader;
}

Problem checkHeader(Bytes file) {
  Reader reader(file.subspan(format::kPrefixBytes));
  const auto header = reader.next<ImageHeader>();
  if (reader.hasFailed())
    return "the image is truncated inside its header";
  if (!hasHeaderMagic(file))
    return "the image's header is damaged";
  if (header.version == 0 || header.version > kImageVersion)
    return "the image has format version " + std::to_string(header.version) +
           ", and only versions 1 to " + std::to_string(kImageVersion) + " can be read";
  if (header.fileBytes != file.size())
    return std::string(header.fileBytes > file.size() ? "the image is truncated"
                                                      : "the image is too long") +
           ": it has " + std::to_string(file.size()) + " bytes, and its header says " +
           std::to_string(header.fileBytes);
  if (header.checksum != format::checksum(file))
    return "the image is damaged: its checksum does not match";
  return std::nullopt;
}

Problem readMetadata(const Parts &parts, Image &image) {
  if (!hasMetadataMagic(parts) || parts.memory.size() < sizeof(ImageHeader))
    return "the image's footer is damaged";

  Reader reader(parts.names.subspan(format::kMetadataMagic.size()));
  std::map<std::string_view, Bytes> sections;
  while (!sections.contains(format::kEndTag)) {
    const std::string_view tag = asText(reader.take(format::kEndTag.size()));
    sections[tag] = reader.take(reader.next<uint32_t>());
    if (reader.hasFailed())
      return "the image's metadata has no end";
  }

  Problem problem;
  format::forEachSection(image, [&](std::string_view tag, auto &...fields) {
    if (format::isOptional(tag) && !sections.contains(tag))
      return;
    Reader section(sections[tag]);
    section(fields...);
    if (section.hasFailed())
      problem = "the image's " + std::string(tag) + " section is missing or damaged";
  });
  image.version = Reader(parts.memory).next<ImageHeader>().version;
  return problem;
}

void readUpstreamKernels(const Parts &parts, Image &image) {
  auto addKernel = [&](std::string_view name, uint64_t address) {
    Kernel &kernel = image.kernels.emplace_back();
    kernel.name = name;
    kernel.address = address;
  };
  for (const format::FooterEntry &entry : parts.entries)
    addKernel(asText(parts.names.subspan(entry.nameOffset, entry.nameBytes)), entry.address);
  if (image.kernels.empty() || (image.kernels.size() == 1 && image.kernels[0].name != "main"))
    addKernel("main", image.begin);
}

/// True if `size` bytes at `offset` end within `limit`, with no overflow on the way.
bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

Problem checkExtent(const Image &image) {
  if (image.end <= image.begin || image.end > uint64_t{1} << kAddressBits)
    return "the image's address range is invalid";
  const uint64_t bytes = image.end - image.begin;
  if (bytes > kGlobalMemoryBytes)
    return "the image is larger than the device's memory";
  if (image.memory.size() > bytes)
    return "the image has more bytes than its address range holds";
  if (image.readOnlyBytes > bytes || image.readOnlyBytes % sizeof(ImageHeader) != 0)
    return "the image's read-only part has an invalid size";
  if (!std::has_single_bit(image.alignment) || image.alignment > kGlobalMemoryBytes)
    return "the image's alignment is invalid";
  return std::nullopt;
}

Problem checkKernel(const Image &image, const Kernel &kernel) {
  if (!fits(kernel.address - image.begin, kInstructionBytes, image.memory.size()))
    return "kernel '" + kernel.name + "' lies outside the image";
  for (const Parameter &parameter : kernel.parameters)
    if (!fits(parameter.offset, parameter.size, kernel.argumentBytes))
      return "a parameter of kernel '" + kernel.name + "' lies outside its argument block";
  return std::nullopt;
}

Problem checkContents(const Image &image) {
  for (const Kernel &kernel : image.kernels)
    if (Problem problem = checkKernel(image, kernel))
      return problem;
  for (const uint64_t offset : image.relocations)
    if (!fits(offset, sizeof(uint64_t), image.memory.size()))
      return "a relocation lies outside the image";
  for (const auto *symbols : {&image.variables, &image.functions})
    for (const Symbol &symbol : *symbols)
      if (!fits(symbol.address - image.begin, symbol.size, image.end - image.begin))
        return "symbol '" + symbol.name + "' lies outside the image";
  for (const LineRow &row : image.lines)
    if (row.line != 0 && row.file >= image.sourceFiles.size())
      return "the image's line table names a file that it does not list";
  for (const Note &note : image.notes)
    if (note.name >= image.noteNames.size() || note.base >= kRegisterCount ||
        (note.line != 0 && note.file >= image.sourceFiles.size()))
      return "a note of the image names something that the image lacks";
  if (!std::ranges::is_sorted(image.functions, {}, &Symbol::address) ||
      !std::ranges::is_sorted(image.lines, {}, &LineRow::address))
    return "the image's functions or lines are out of order";
  return std::nullopt;
}

Problem parseImage(Bytes file, Image &image) {
  if (isStub(file))
    return "the image is truncated: it has only " + std::to_string(file.size()) + " bytes";

  Reader{file}(image.begin, image.end);
  const Parts parts = splitFile(file);
  if (hasHeaderMagic(file) || hasMetadataMagic(parts)) {
    if (Problem problem = checkHeader(file))
      return problem;
    if (Problem problem = readMetadata(parts, image))
      return problem;
  } else {
    readUpstreamKernels(parts, image);
    image.needs = {};
  }
  image.memory.assign(parts.memory.begin(), parts.memory.end());

  if (Problem problem = checkExtent(image))
    return problem;
  return checkContents(image);
}

} // namespace

std::optional<Image> readImage(std::span<const uint8_t> file, std::string &error) {
  Image image;
  if (Problem problem = parseImage(file, image)) {
    error = std::move(*problem);
    return std::nullopt;
  }
  return image;
}

std::optional<uint64_t> embeddedImageBytes(const void *file) {
  const auto *first = static_cast<const uint8_t *>(file);
  if (!hasHeaderMagic({first, kMagicEnd}))
    return std::nullopt;
  return Reader({first + format::kPrefixBytes, sizeof(ImageHeader)}).next<ImageHeader>().fileBytes;
}

} // namespace vx::isa
