#include "tools/vxgdb/stub/Scene.h"

#include "isa/model/AddressSpace.h"

#include <unistd.h>

namespace vx::debug {
namespace {

Buffer restOf(const Buffer &buffer, uint64_t address) {
  const uint64_t offset = address - buffer.address;
  return offset < buffer.size ? Buffer{address, buffer.size - offset, buffer.host + offset}
                              : Buffer();
}

} // namespace

bool ProcessMemory::read(uint64_t address, void *bytes, size_t size) const {
  return pread(file.get(), bytes, size, static_cast<off_t>(address)) == static_cast<ssize_t>(size);
}

bool ProcessMemory::write(uint64_t address, const void *bytes, size_t size) const {
  return pwrite(file.get(), bytes, size, static_cast<off_t>(address)) == static_cast<ssize_t>(size);
}

BuiltIns Focus::builtIns() const {
  const Index3 &shape = launch->blockDim;
  const uint32_t number = rank() * kLanes + lane;
  const Index3 index{number % shape[0], number / shape[0] % shape[1], number / shape[0] / shape[1]};
  return {index, block->index, shape, launch->gridDim};
}

void Scene::show(std::optional<Stop> newStop) {
  shown = std::move(newStop);
  focused.reset();
  if (shown)
    moveFocus(shown->thread);
}

bool Scene::moveFocus(Thread thread) {
  if (!shown || thread.lane >= kLanes)
    return false;
  for (const LaunchState &launch : shown->launches)
    for (const BlockState &block : launch.blocks)
      for (const WarpState &warp : block.warps)
        if (warp.number == thread.warp) {
          focused = Focus{&launch, &block, &warp, thread.lane};
          return true;
        }
  return false;
}

Lanes<uint64_t> Scene::registerOf(const WarpState &warp, unsigned number) const {
  Lanes<uint64_t> values{};
  process.read(warp.registers + number * sizeof values, &values, sizeof values);
  return values;
}

std::array<uint64_t, kRegisters> Scene::registers() const {
  std::array<uint64_t, kRegisters> values{};
  values[kPcRegister] = kIdlePc;
  RegisterTable table;
  if (focused && process.read(focused->warp->registers, &table, sizeof table))
    for (unsigned number = 0; number < kRegisters; ++number)
      values[number] = table[number][focused->lane];
  return values;
}

bool Scene::writeRegister(unsigned number, uint64_t value) {
  // The lanes of a warp have one pc.
  if (!focused || number == 0 || number == kPcRegister || number >= kRegisters)
    return false;
  writes.push_back({focused->thread(), number, value});
  const uint64_t offset = (uint64_t{number} * kLanes + focused->lane) * sizeof value;
  return process.write(focused->warp->registers + offset, &value, sizeof value);
}

Buffer Scene::locate(uint64_t address) const {
  if (focused) {
    if (const Buffer shared = restOf(focused->block->shared, address); shared.size != 0)
      return shared;
    const Buffer &stack = focused->warp->stack;
    if (const uint64_t offset = address + focused->lane * stack.size - stack.address;
        offset < stack.size)
      return {address, model::kStackWordBytes - offset % model::kStackWordBytes,
              stack.host + model::stackRowOffset(offset, focused->lane)};
  }
  const auto next = buffers.upper_bound(address);
  return next == buffers.begin() ? Buffer() : restOf(std::prev(next)->second, address);
}

std::string Scene::readPiece(uint64_t address, uint64_t size) const {
  if (const Buffer place = locate(address); place.size != 0) {
    std::string bytes(std::min(size, place.size), '\0');
    return process.read(place.host, bytes.data(), bytes.size()) ? bytes : "";
  }
  if (const uint64_t offset = address - kBuiltInsAddress; focused && offset < sizeof(BuiltIns)) {
    const BuiltIns values = focused->builtIns();
    return std::string(reinterpret_cast<const char *>(&values), sizeof values).substr(offset, size);
  }
  // An image that is not loaded yet.
  const Library *library = libraries.find(address);
  if (library == nullptr)
    return "";
  const std::vector<uint8_t> &memory = library->image.memory;
  const uint64_t offset = address - library->address;
  if (offset >= memory.size())
    return std::string(std::min(size, library->size() - offset), '\0');
  return {reinterpret_cast<const char *>(&memory[offset]), std::min(size, memory.size() - offset)};
}

std::string Scene::read(uint64_t address, uint64_t size) const {
  std::string bytes;
  while (bytes.size() < size) {
    const std::string piece = readPiece(address + bytes.size(), size - bytes.size());
    if (piece.empty())
      break;
    bytes += piece;
  }
  return bytes;
}

bool Scene::write(uint64_t address, llvm::StringRef bytes) const {
  while (!bytes.empty()) {
    const Buffer place = locate(address);
    const llvm::StringRef piece = bytes.take_front(place.size);
    if (piece.empty() || !process.write(place.host, piece.data(), piece.size()))
      return false;
    address += piece.size();
    bytes = bytes.drop_front(piece.size());
  }
  return true;
}

} // namespace vx::debug
