#include "runtime/vortex/LoadedImage.h"

#include "isa/image/FeatureNames.h"
#include "isa/image/ManagedTable.h"
#include "support/Messages.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstring>

#include <sys/stat.h>

namespace vx {
namespace {

/// Follows an image's variables, so that a slight overrun passes as it does for a buffer.
constexpr uint64_t kMarginBytes = 4096;

/// Empty if the device has all that the image needs.
std::string whyNotRunnable(const isa::Image &image) {
  if (const isa::Features unknown = image.needs - isa::kAllFeatures; !unknown.empty())
    return "it needs " + isa::describe(unknown);
  return discreteDevice() ? discreteDevice()->whyNotImage(image.needs) : "";
}

isa::Image parse(std::span<const uint8_t> file) {
  std::string problem;
  std::optional<isa::Image> image = isa::readImage(file, problem);
  if (image)
    problem = whyNotRunnable(*image);
  if (!image || !problem.empty()) {
    reportError("cannot load a kernel image: %s", problem.c_str());
    throw Failure{VX_ERR_INVALID_VALUE};
  }
  return std::move(*image);
}

Block reserveLinkRange(GlobalMemory &memory, const isa::Image &image) {
  try {
    return memory.reserve(image.begin, image.end - image.begin);
  } catch (const Failure &) {
    reportError("cannot load a kernel image: addresses 0x%" PRIx64 " to 0x%" PRIx64
                " are not available",
                image.begin, image.end);
    throw;
  }
}

Block allocateAnywhere(GlobalMemory &memory, const isa::Image &image,
                       std::span<const uint8_t> file) {
  return memory.allocateApart({.size = cappedProduct(image.end - image.begin, 1) + kMarginBytes,
                               .alignment = image.alignment,
                               .readOnlyBytes = image.readOnlyBytes,
                               .kind = HostMapping::Kind::Mirrorable,
                               .wishedAddress = memory.tool ? memory.tool->placeImage(file) : 0});
}

} // namespace

LoadedImage::LoadedImage(GlobalMemory &memory, const isa::DeviceShape &device,
                         std::span<const uint8_t> file, Placement placement)
    : image(parse(file)), isRelocated(image.version > 0 && placement == Placement::Anywhere) {
  storage = makeRef<Buffer>(
      memory, isRelocated ? allocateAnywhere(memory, image, file) : reserveLinkRange(memory, image),
      isa::MemoryUse::Image);
  uint8_t *start = storage->bytes(0, image.memory.size());
  std::ranges::copy(std::exchange(image.memory, {}), start);
  if (isRelocated)
    relocate([this](uint64_t linked) { return loadedAddress(linked); });
  if (isRelocated && image.version > 1) {
    header()->hasDescriptors = 1;
    if (KernelTable::isNeededBy(image))
      kernels.emplace(memory, device, image, storage->address());
  }
  storage->noteWrite(start);
  storage->publish(0, storage->size());
  if (memory.tool)
    memory.tool->imageLoaded(file, storage->address());
  logLine("load image: address=0x%" PRIx64 " size=%" PRIu64 " kernels=%zu", storage->address(),
          image.end - image.begin, image.kernels.size());
}

template <class Move> void LoadedImage::relocate(Move move) const {
  for (const uint64_t offset : image.relocations) {
    uint64_t address = 0;
    uint8_t *place = storage->bytes(offset, sizeof address);
    std::memcpy(&address, place, sizeof address);
    address = move(address);
    std::memcpy(place, &address, sizeof address);
  }
}

const isa::Symbol &LoadedImage::variable(std::string_view name) const {
  const auto found = std::ranges::find(image.variables, name, &isa::Symbol::name);
  require(found != image.variables.end());
  return *found;
}

void LoadedImage::useManagedVariablesOf(const LoadedImage &home) const {
  const isa::Symbol &table = variable(isa::kManagedTable);
  require(table.address == home.variable(isa::kManagedTable).address &&
          image.end == home.image.end);
  storage->refresh(0, storage->size());
  std::vector<isa::ManagedEntry> entries(table.size / sizeof(isa::ManagedEntry));
  std::memcpy(entries.data(), storage->bytes(table.address - image.begin, table.size),
              std::span(entries).size_bytes());

  relocate([&](uint64_t address) {
    const bool isManaged = std::ranges::any_of(entries, [=](const isa::ManagedEntry &entry) {
      return address - entry.address < entry.size;
    });
    return isManaged ? home.loadedAddress(linkedAddress(address)) : address;
  });
  storage->noteWrite(storage->bytes(0, 0));
  storage->publish(0, storage->size());
}

isa::ImageHeader *LoadedImage::header() const {
  if (!isRelocated)
    return nullptr;
  return reinterpret_cast<isa::ImageHeader *>(storage->bytes(0, sizeof(isa::ImageHeader)));
}

std::vector<uint8_t> readFile(const char *path) {
  const auto refuse = [path](const char *reason) {
    reportError("cannot read '%s': %s", path, reason);
    return Failure{VX_ERR_INVALID_VALUE};
  };
  require(path != nullptr);
  struct stat status{};
  if (stat(path, &status) != 0)
    throw refuse(std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    throw refuse("not a regular file");
  if (static_cast<uint64_t>(status.st_size) > isa::kGlobalMemoryBytes)
    throw refuse("larger than the device's memory");

  const std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path, "rbe"), std::fclose);
  if (!file)
    throw refuse(std::strerror(errno));
  std::vector<uint8_t> content(status.st_size);
  if (std::fread(content.data(), 1, content.size(), file.get()) != content.size())
    throw refuse("it ended early");
  return content;
}

} // namespace vx
