#include "runtime/upstream/Mirror.h"

#include "support/Ranges.h"

#include <cstring>
#include <ranges>

namespace vx::upstream {

void Mirror::add(const isa::Region &region, bool isShared) {
  const Block &block = blocks[region.address] = {region, isShared};
  // Programs that count on new memory being zero work on a GPU, so it goes over too.
  if (!isShared)
    unsent.add(block.range());
}

void Mirror::remove(uint64_t address) {
  const Range range = blockAt(address).range();
  unsent.remove(range);
  stale.remove(range);
  blocks.erase(address);
}

void Mirror::share(CommandProcessor &processor, uint64_t address) {
  Block &block = blocks.at(address);
  refresh(processor, block.range());
  unsent.remove(block.range());
  block.isShared = true;
}

const Mirror::Block &Mirror::blockAt(uint64_t address) const {
  return std::prev(blocks.upper_bound(address))->second;
}

void Mirror::publish(Range range) {
  if (range.size() == 0 || blockAt(range.begin).isShared)
    return;
  unsent.add(range);
  stale.remove(range);
}

void Mirror::refresh(CommandProcessor &processor, Range range) {
  for (const Range &part : stale.within(range)) {
    processor.read(part.begin, blockAt(part.begin).bytes(part));
    stale.remove(part);
  }
}

void Mirror::beforeLaunch(CommandProcessor &processor) {
  for (Block &block : std::views::values(blocks)) {
    if (block.isShared)
      sendChanges(processor, block);
    for (const Range &part : unsent.within(block.range()))
      processor.write(part.begin, block.bytes(part));
  }
  unsent = {};
}

void Mirror::afterLaunch(CommandProcessor &processor) {
  for (Block &block : std::views::values(blocks)) {
    if (!block.isShared)
      stale.add(block.range());
    else if (block.region.writable)
      takeChanges(processor, block);
  }
  for (const Range &written : unsent.within({0, UINT64_MAX}))
    stale.remove(written);
}

// The host may be writing meanwhile. What is sent comes from the shadow, so the two agree.
void Mirror::sendChanges(CommandProcessor &processor, Block &block) {
  const auto [address, size, host, isWritable] = block.region;
  RangeSet changed;
  if (block.shadow.empty()) {
    block.shadow.resize(size);
    changed.add(block.range());
  }
  for (uint64_t offset = 0; offset < size;) {
    const uint64_t end = std::min(roundUp(address + offset + 1, kLineBytes) - address, size);
    if (std::memcmp(host + offset, &block.shadow[offset], end - offset) != 0) {
      std::memcpy(&block.shadow[offset], host + offset, end - offset);
      changed.add({address + offset, address + end});
    }
    offset = end;
  }
  for (const Range &part : changed.within(block.range()))
    processor.write(part.begin, std::span(block.shadow).subspan(part.begin - address, part.size()));
}

void Mirror::takeChanges(CommandProcessor &processor, Block &block) {
  constexpr uint64_t kPieceBytes = uint64_t{256} << 10;
  std::vector<uint8_t> piece;
  for (uint64_t offset = 0; offset < block.shadow.size(); offset += kPieceBytes) {
    piece.resize(std::min(kPieceBytes, block.shadow.size() - offset));
    processor.read(block.region.address + offset, piece);
    uint8_t *shadow = &block.shadow[offset];
    if (std::memcmp(piece.data(), shadow, piece.size()) == 0)
      continue;
    for (size_t index = 0; index < piece.size(); ++index)
      if (piece[index] != shadow[index])
        block.region.host[offset + index] = shadow[index] = piece[index];
  }
}

bool Mirror::hasUnsentChanges() const {
  return !unsent.empty() || std::ranges::any_of(std::views::values(blocks), [](const Block &block) {
    return !std::ranges::equal(block.shadow, std::span(block.region.host, block.shadow.size()));
  });
}

bool Mirror::isOnlyHostAddress(uint64_t value) const {
  return std::ranges::any_of(std::views::values(blocks), [&](const Block &block) {
    const auto host = reinterpret_cast<uint64_t>(block.region.host);
    return block.isShared && host != block.region.address && value - host < block.region.size;
  });
}

} // namespace vx::upstream
