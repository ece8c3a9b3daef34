// Writes a .vxbin: upstream's layout, with our metadata ahead of the footer's names. The header's
// length and checksum are filled in last, when the rest is known.

#include "isa/image/ImageFormat.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace vx::isa {
namespace {

class Writer {
public:
  template <class... Fields> void operator()(const Fields &...fields) { (write(fields), ...); }

  void append(const void *data, size_t size) {
    const auto *first = static_cast<const uint8_t *>(data);
    bytes.insert(bytes.end(), first, first + size);
  }
  void append(std::string_view text) { append(text.data(), text.size()); }

  std::vector<uint8_t> bytes;

private:
  template <class T> void write(const T &value) {
    if constexpr (std::integral<T>)
      append(&value, sizeof value);
    else
      format::transfer(*this, value);
  }

  void write(const std::string &text) {
    write(static_cast<uint32_t>(text.size()));
    append(text);
  }

  template <class T> void write(const std::vector<T> &list) {
    write(static_cast<uint32_t>(list.size()));
    for (const T &element : list)
      write(element);
  }
};

void writeMetadata(const Image &image, Writer &file) {
  auto writeSection = [&](std::string_view tag, const auto &...fields) {
    if ((tag == format::kNotesTag && image.noteNames.empty()) ||
        (tag == format::kNeedsTag && image.needs == kUnstatedNeeds) ||
        (tag == format::kDebugTag && image.debugFile.empty()))
      return;
    Writer body;
    body(fields...);
    if (tag == format::kCudaTag && std::ranges::all_of(body.bytes, std::logical_not{}))
      return;
    file.append(tag);
    file(static_cast<uint32_t>(body.bytes.size()));
    file.append(body.bytes.data(), body.bytes.size());
  };
  file.append(format::kMetadataMagic);
  format::forEachSection(image, writeSection);
  writeSection(format::kEndTag);
}

void writeFooter(const Image &image, Writer &file) {
  const size_t namesStart = file.bytes.size();
  writeMetadata(image, file);

  std::vector<format::FooterEntry> entries;
  auto addEntry = [&](std::string_view name, uint64_t address) {
    // An entry cannot hold more; the metadata has the whole name.
    name = name.substr(0, std::numeric_limits<uint16_t>::max());
    const auto offset = static_cast<uint32_t>(file.bytes.size() - namesStart);
    entries.push_back({offset, static_cast<uint16_t>(name.size()), 0, address});
    file.append(name);
  };
  for (const Kernel &kernel : image.kernels)
    addEntry(kernel.name, kernel.address);
  // Only the entries say where the names begin, so there has to be one.
  if (entries.empty())
    addEntry("", image.begin);

  file.append(entries.data(), entries.size() * sizeof(format::FooterEntry));
  file(static_cast<uint32_t>(entries.size()));
  file.append(format::kFooterMagic);
}

void sealHeader(std::vector<uint8_t> &file, uint32_t version) {
  ImageHeader header;
  std::memcpy(&header, &file[format::kPrefixBytes], sizeof header);
  header.version = version;
  std::ranges::copy(kImageMagic, header.magic);
  header.fileBytes = file.size();
  std::memcpy(&file[format::kPrefixBytes], &header, sizeof header);

  const uint32_t checksum = format::checksum(file);
  std::memcpy(&file[format::kChecksumOffset], &checksum, sizeof checksum);
}

constexpr std::array<uint32_t, 256> kCrcTable = [] {
  constexpr uint32_t kReversedPolynomial = 0xEDB88320;
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit)
      crc = (crc >> 1) ^ (crc & 1 ? kReversedPolynomial : 0);
    table[byte] = crc;
  }
  return table;
}();

uint32_t extendCrc(uint32_t crc, std::span<const uint8_t> bytes) {
  for (const uint8_t byte : bytes)
    crc = kCrcTable[(crc ^ byte) & 0xFF] ^ (crc >> 8);
  return crc;
}

} // namespace

uint32_t format::checksum(std::span<const uint8_t> file) {
  constexpr std::array<uint8_t, sizeof(ImageHeader::checksum)> kZeros{};
  uint32_t crc = extendCrc(~uint32_t{0}, file.first(kChecksumOffset));
  crc = extendCrc(crc, kZeros);
  return ~extendCrc(crc, file.subspan(kChecksumOffset + kZeros.size()));
}

std::vector<uint8_t> writeImage(const Image &image) {
  Writer file;
  file(image.begin, image.end);
  file.append(image.memory.data(), image.memory.size());
  writeFooter(image, file);
  sealHeader(file.bytes, image.version);
  return std::move(file.bytes);
}

} // namespace vx::isa
