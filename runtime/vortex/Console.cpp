#include "runtime/vortex/Console.h"

#include "isa/image/PrintBuffer.h"
#include "runtime/vortex/PrintRecords.h"
#include "support/Messages.h"

#include <algorithm>
#include <cstring>

namespace vx {
namespace {

constexpr uint64_t kPrintBufferBytes = uint64_t{4} << 30;
constexpr uint64_t kSmallestPrintBufferBytes = uint64_t{1} << 20;
/// In a discrete device it takes memory whether it is used or not.
constexpr uint64_t kDiscretePrintBufferBytes = uint64_t{16} << 20;
/// Up to this much is zeroed in place, which is quicker than returning the pages.
constexpr uint64_t kKeptPrintBytes = uint64_t{256} << 10;

constexpr unsigned kRingBytes = 512;

/// Upstream's console, at isa::kIoBase.
template <unsigned kRings> struct ConsoleRings {
  uint32_t written[kRings];
  uint32_t read[kRings];
  char text[kRings][kRingBytes];
  uint32_t dropped[kRings];
};

Block allocatePrintBuffer(GlobalMemory &memory) {
  // Under a limit on address space, other launches and the program need some too.
  uint64_t size = discreteDevice() ? kDiscretePrintBufferBytes : kPrintBufferBytes;
  while (size > kSmallestPrintBufferBytes &&
         !HostMapping(16 * size, HostMapping::Kind::Inaccessible))
    size /= 8;
  return memory.allocateApart({.size = size, .countsAgainstQuota = false});
}

isa::PrintBuffer &headerOf(const Buffer &buffer) {
  return *reinterpret_cast<isa::PrintBuffer *>(buffer.bytes(0, sizeof(isa::PrintBuffer)));
}

uint64_t capacityOf(const Buffer &buffer) { return buffer.size() - sizeof(isa::PrintBuffer); }

} // namespace

Ref<Buffer> Console::takePrintBuffer() {
  if (spareBuffers.empty())
    spareBuffers.push_back(
        makeRef<Buffer>(memory, allocatePrintBuffer(memory), isa::MemoryUse::Print));
  Ref<Buffer> buffer = std::move(spareBuffers.back());
  spareBuffers.pop_back();
  headerOf(*buffer).capacity = capacityOf(*buffer);
  buffer->publish(0, sizeof(isa::PrintBuffer));
  return buffer;
}

Console::Findings Console::drain(Ref<Buffer> printBuffer) {
  if (!printBuffer)
    return {};
  const Ref<Buffer> &drained = spareBuffers.emplace_back(std::move(printBuffer));
  drained->refresh(0, sizeof(isa::PrintBuffer));
  if (headerOf(*drained).used == 0)
    return {};

  const uint64_t claimed = headerOf(*drained).used;
  const uint64_t size = std::min(claimed, capacityOf(*drained));
  drained->refresh(sizeof(isa::PrintBuffer), size);
  const PrintedText printed =
      formatPrintRecords({drained->bytes(sizeof(isa::PrintBuffer), size), size});

  const uint64_t touched = sizeof(isa::PrintBuffer) + size;
  if (touched <= kKeptPrintBytes)
    std::memset(drained->bytes(0, touched), 0, touched);
  else
    drained->discard(touched);
  drained->publish(0, touched);

  hold(printed.output);
  std::fwrite(printed.assertions.data(), 1, printed.assertions.size(), stderr);
  return {.assertions = printed.assertions, .overflowed = claimed > size};
}

void Console::drainRings() {
  auto &rings = *reinterpret_cast<ConsoleRings<kRings> *>(memory.ioPage() + isa::kIoBase);
  for (unsigned ring = 0; ring < kRings; ++ring) {
    std::string &line = unfinishedLines[ring];
    const uint32_t count = std::min(rings.written[ring] - rings.read[ring], kRingBytes);
    for (uint32_t index = 0; index < count; ++index) {
      line += rings.text[ring][(rings.read[ring] + index) % kRingBytes];
      if (line.back() == '\n')
        hold(formatText("#%u: ", ring) + std::exchange(line, {}));
    }
    rings.read[ring] = rings.written[ring];
    if (const uint32_t dropped = std::exchange(rings.dropped[ring], 0))
      hold(formatText("[#%u: lost %u bytes]\n", ring, dropped));
  }
}

void Console::hold(const std::string &text) {
  if (!text.empty())
    hasPrinted = true;
  const std::lock_guard lock(heldMutex);
  held += text;
}

void Console::flush() {
  const std::lock_guard lock(heldMutex);
  if (held.empty())
    return;
  const std::string text = std::exchange(held, {});
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

} // namespace vx
