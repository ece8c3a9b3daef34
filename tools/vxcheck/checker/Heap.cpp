#include "tools/vxcheck/checker/Heap.h"

#include <algorithm>

namespace vx::check {
namespace {

/// Null if the address is not in the heap.
Area *heapAt(const CheckedLaunch &launch, Areas &areas, uint64_t address) {
  Area *area = areas.find(address);
  if (!area || area->buffer->use != isa::MemoryUse::Heap)
    return nullptr;
  // Its blocks will point to the program's sites.
  std::vector<std::shared_ptr<Program>> &programs = area->buffer->programs;
  if (std::ranges::count(programs, launch.program) == 0)
    programs.push_back(launch.program);
  return area;
}

} // namespace

void noteMalloc(CheckedLaunch &launch, Areas &areas, uint64_t address, uint64_t size,
                const Site &site) {
  Area *heap = heapAt(launch, areas, address);
  if (!heap)
    return;
  std::map<uint64_t, HeapBlock> &blocks = heap->buffer->heapBlocks;
  auto next = blocks.lower_bound(address + size);
  while (next != blocks.begin() && std::prev(next)->first + std::prev(next)->second.size > address)
    next = blocks.erase(std::prev(next));
  blocks[address] = {size, &site};
  heap->buffer->definedness->undefine(address - heap->address, size);
  heap->history.forget(address - heap->address, size);
}

void noteFree(CheckedLaunch &launch, Areas &areas, uint64_t address, const Site &site,
              ThreadId thread) {
  if (address == 0)
    return;
  HeapBlock *block = nullptr;
  if (const Area *heap = heapAt(launch, areas, address);
      heap && heap->buffer->heapBlocks.contains(address))
    block = &heap->buffer->heapBlocks[address];
  if (block && !block->freedAt) {
    block->freedAt = &site;
    return;
  }

  launch.reporter.report({Kind::InvalidFree, site}, [&] {
    Finding finding{.message = "free of " + formatAddress(address) +
                               ", which malloc has not returned to a kernel",
                    .events = {launch.event("free", site, thread)}};
    if (block) {
      finding.object = areas.describe(site, address);
      finding.message = "second free of " + describe(*finding.object);
      finding.events.push_back({"freed", block->freedAt->place()});
      finding.events.push_back({"allocated", block->allocatedAt->place()});
    }
    return finding;
  });
}

} // namespace vx::check
