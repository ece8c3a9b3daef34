#include "tools/vxcheck/checker/Areas.h"

#include <cstring>

namespace vx::check {
namespace {

using isa::MemoryUse;
using isa::NoteKind;
using model::contains;
using model::lowestLane;

constexpr simx::Reg kStackPointer = 2;
/// An address further than this from a buffer has nothing to do with it.
constexpr uint64_t kFarBytes = uint64_t{64} << 20;

bool isSharedAddress(uint64_t address) {
  return address - isa::kSharedWindowBase < isa::kSharedWindowBytes;
}

/// The word around a narrow atomic may reach past the end of its allocation.
unsigned checkedBytes(const Access &access) {
  return access.notes.has(NoteKind::PartialAtomic) ? 1 : access.bytes;
}

/// Such as "is 4 bytes past the end of a global allocation of 400 bytes".
std::string describeMiss(const Object &object, unsigned bytes) {
  const auto size = static_cast<int64_t>(object.size);
  std::string where = "is " + countOf(object.offset - size, "byte") + " past the end of ";
  if (object.offset < 0)
    where = "is " + countOf(-object.offset, "byte") + " before the start of ";
  else if (object.offset == size)
    where = "is just past the end of ";
  else if (object.offset < size)
    where = "reaches " + countOf(object.offset + bytes - size, "byte") + " past the end of ";
  return where + describe(object);
}

Finding missOf(Object object, unsigned bytes) {
  return {.message = describeMiss(object, bytes), .object = std::move(object)};
}

Finding hitOfFreed(Object object) {
  return {.message = "is in " + describe(object) + " that has been freed",
          .object = std::move(object)};
}

Object describeHeapBlock(uint64_t begin, const HeapBlock &block, uint64_t address) {
  return {.space = "heap",
          .address = begin,
          .size = block.size,
          .offset = static_cast<int64_t>(address - begin)};
}

auto nearestHeapBlock(const Buffer &heap, uint64_t address) {
  return nearestIn(heap.heapBlocks, address, [](const HeapBlock &block) { return block.size; });
}

} // namespace

uint64_t Area::load(uint64_t at, unsigned bytes) const {
  uint64_t value = 0;
  std::memcpy(&value, host + (at - address), bytes);
  return value;
}

/// `make` gives a finding whose message goes on from a description of the access.
template <class Make>
void Areas::report(const Access &access, unsigned lane, Kind kind, Make make) {
  strays |= 1U << lane;
  launch.reporter.report({kind, access.site}, [&] {
    Finding finding = make();
    const std::string action = check::describe(access);
    finding.message = action + " " + finding.message;
    finding.events.insert(finding.events.begin(),
                          launch.event(action, access.site, access.firstThread + lane));
    return finding;
  });
}

std::span<const Part> Areas::locate(const Access &access, LaneMask lanes, Area &shared) {
  strays = 0;
  if (access.notes.variable && !access.notes.has(NoteKind::PartialAtomic))
    lanes = withinVariable(access, lanes);
  size_t count = 0;
  while (lanes != 0) {
    const unsigned first = lowestLane(lanes);
    const Part part = locateFirst(access, lanes, shared);
    lanes &= ~(part.lanes | 1U << first);
    if (part.lanes != 0)
      parts[count++] = part;
  }
  return {parts.data(), count};
}

/// Has no lanes if the first is out of bounds.
Part Areas::locateFirst(const Access &access, LaneMask lanes, Area &shared) {
  const unsigned first = lowestLane(lanes);
  const uint64_t address = access.addresses[first];
  if (model::isStackAddress(address))
    return {nullptr, withinFrames(access, lanes)};

  Area *area = &shared;
  LaneMask within = 0;
  if (isSharedAddress(address)) {
    within = access.lanesWithin(shared.address + launch.sharedBegin,
                                launch.sharedEnd - launch.sharedBegin, checkedBytes(access));
  } else {
    Area *&last = recent[access.op.pc / isa::kInstructionBytes % recent.size()];
    if (!last || address - last->address >= last->size || last->buffer->isFreed)
      last = find(address);
    area = last;
    if (area && area->buffer->use == MemoryUse::Heap && launch.program->hasNotes())
      return {area, lanes & withinHeapBlock(access, first, *area->buffer)};
    within = area ? access.lanesWithin(area->address, area->size, checkedBytes(access)) : 0;
  }
  if (contains(within, first))
    return {area, lanes & within};
  // Upstream's console is no buffer.
  if (launch.grid.privateHarts || address >= isa::kIoEnd)
    reportStray(access, first, shared);
  return {nullptr, 0};
}

/// A __managed__ variable may lie in another copy of the image, at the same offset.
uint64_t Areas::startOfGlobal(const isa::Note &variable, uint64_t accessed) {
  const Program &own = *launch.program;
  if (accessed - own.address() >= own.image().end - own.image().begin)
    if (const Area *area = find(accessed); area && area->buffer->use == MemoryUse::Image)
      return area->address + variable.value;
  return own.address() + variable.value;
}

LaneMask Areas::withinVariable(const Access &access, LaneMask lanes) {
  const isa::Note &variable = *access.notes.variable;
  const bool isDynamic = variable.is(NoteKind::InDynamicShared);
  const uint64_t size = isDynamic ? launch.sharedEnd - launch.dynamicSharedBegin : variable.size;
  uint64_t begin =
      access.warp.sharedBase() + (isDynamic ? launch.dynamicSharedBegin : variable.value);
  if (variable.is(NoteKind::InGlobalVariable))
    begin = startOfGlobal(variable, access.addresses[lowestLane(lanes)]);

  const bool isLocal = variable.is(NoteKind::InLocalVariable);
  const LaneMask doubtful =
      isLocal ? lanes : lanes & ~access.lanesWithin(begin, size, access.bytes);
  if (doubtful == 0)
    return lanes;
  const Lanes<uint64_t> frames = valuesOf(access.warp, variable.base);
  for (const unsigned lane : SetBits(doubtful)) {
    if (isLocal)
      begin = frames[lane] + variable.value;
    const uint64_t offset = access.addresses[lane] - begin;
    if (offset < size && access.bytes <= size - offset)
      continue;
    lanes &= ~(1U << lane);
    report(access, lane, Kind::OutOfBounds, [&] {
      Finding finding =
          missOf(describeVariable(variable, begin, access.addresses[lane]), access.bytes);
      if (isDynamic)
        finding.hint = "the third parameter of the launch gives its size, in bytes";
      return finding;
    });
  }
  return lanes;
}

/// A thread's live frames lie from its stack pointer up to the top of its stack.
LaneMask Areas::withinFrames(const Access &access, LaneMask lanes) {
  const simx::Warp &warp = access.warp;
  const bool isInVariable = access.notes.variable && access.notes.has(NoteKind::InLocalVariable);
  // A load that restores the stack pointer has already given up the old one.
  const bool isCompilers = access.op.a == kStackPointer || access.op.d == kStackPointer;
  if (!launch.grid.privateHarts || isCompilers || isInVariable)
    return lanes &
           access.lanesWithin(isa::kStackWindowBase, isa::kStackTop - isa::kStackWindowBase, 1);

  const uint64_t stackBytes = launch.grid.stackBytes();
  const uint64_t firstTop = model::stackBottom(warp, 0) + stackBytes;
  const auto topOf = [=](unsigned lane) { return firstTop - lane * stackBytes; };
  const Lanes<uint64_t> stackPointers = valuesOf(warp, kStackPointer);
  LaneMask within = 0;
  for (const unsigned lane : SetBits(lanes))
    within |=
        LaneMask{access.addresses[lane] - stackPointers[lane] < topOf(lane) - stackPointers[lane]}
        << lane;
  const unsigned first = lowestLane(lanes);
  if (contains(within, first))
    return within;

  report(access, first, Kind::OutOfBounds, [&] {
    const uint64_t address = access.addresses[first];
    const bool isOwn = model::stackBottom(warp, first) <= address && address < topOf(first);
    return Finding{.message = "at " + formatAddress(address) +
                              (isOwn ? " is below the live part of the thread's stack"
                                     : " is outside the thread's stack"),
                   .hint = "a pointer to a local variable is of use only to its own thread, and "
                           "only until its function returns"};
  });
  return 0;
}

LaneMask Areas::withinHeapBlock(const Access &access, unsigned lane, const Buffer &heap) {
  const uint64_t address = access.addresses[lane];
  const auto nearest = nearestHeapBlock(heap, address);
  if (nearest == heap.heapBlocks.end()) {
    report(access, lane, Kind::OutOfBounds,
           [] { return Finding{.message = "is in an unused part of the heap"}; });
    return 0;
  }
  const auto &[begin, block] = *nearest;
  const LaneMask within = access.lanesWithin(begin, block.size, checkedBytes(access));
  const bool isInside = contains(within, lane);
  if (isInside && !block.freedAt)
    return within;

  report(access, lane, isInside ? Kind::UseAfterFree : Kind::OutOfBounds, [&] {
    const Object object = describeHeapBlock(begin, block, address);
    Finding finding = isInside ? hitOfFreed(object) : missOf(object, access.bytes);
    if (block.freedAt)
      finding.events.push_back({"freed", block.freedAt->place()});
    finding.events.push_back({"allocated", block.allocatedAt->place()});
    return finding;
  });
  return 0;
}

void Areas::reportStray(const Access &access, unsigned lane, Area &shared) {
  const uint64_t address = access.addresses[lane];
  if (isSharedAddress(address)) {
    const uint64_t begin = shared.address + launch.sharedBegin;
    return report(access, lane, Kind::OutOfBounds, [&] {
      return missOf({.space = "shared",
                     .address = begin,
                     .size = launch.sharedEnd - launch.sharedBegin,
                     .offset = static_cast<int64_t>(address - begin)},
                    access.bytes);
    });
  }

  const std::shared_ptr<Buffer> buffer = buffers.nearest(address);
  if (buffer && buffer->isFreed && address - buffer->address < buffer->size)
    return report(access, lane, Kind::UseAfterFree,
                  [&] { return hitOfFreed(buffer->describe(address)); });
  report(access, lane, Kind::OutOfBounds, [&] {
    const bool isNear = buffer && buffer->use != MemoryUse::Descriptor &&
                        buffer->use != MemoryUse::Print &&
                        address - (buffer->address - kFarBytes) < buffer->size + 2 * kFarBytes;
    if (isNear)
      return missOf(buffer->describe(address), access.bytes);
    return Finding{.message = "at " + formatAddress(address) + " is in no allocation",
                   .hint = address < isa::kIoEnd
                               ? "the pointer is probably null"
                               : "a kernel cannot use memory from the host's malloc, new or stack"};
  });
}

Area *Areas::find(uint64_t address) {
  if (const auto next = byAddress.upper_bound(address); next != byAddress.begin())
    if (Area *known = std::prev(next)->second;
        address - known->address < known->size && !known->buffer->isFreed)
      return known;
  const std::shared_ptr<Buffer> buffer = buffers.find(address);
  if (!buffer || buffer->isFreed)
    return nullptr;

  std::unique_ptr<Area> &area = areas[buffer.get()];
  if (!area) {
    area = std::make_unique<Area>(buffer->size, &budget);
    area->address = area->racesFrom = buffer->address;
    area->host = buffer->host;
    area->buffer = buffer;
    const bool knowsBlocks = buffer->use != MemoryUse::Heap || launch.program->hasNotes();
    area->definedness =
        launch.settings.findsUninitialised && knowsBlocks ? buffer->definedness.get() : nullptr;
    if (buffer->use == MemoryUse::Host)
      buffer->defineResidentPages();
    if (buffer->use == MemoryUse::Print)
      area->racesFrom += buffer->size;
    if (buffer->use == MemoryUse::Image && !buffer->programs.empty())
      area->racesFrom += buffer->programs.front()->image().readOnlyBytes;
  }
  return byAddress[buffer->address] = area.get();
}

Object Areas::describeVariable(const isa::Note &variable, uint64_t begin, uint64_t address) const {
  Object object{.space = "shared",
                .name = launch.program->nameOf(variable),
                .address = begin,
                .size = variable.size,
                .offset = static_cast<int64_t>(address - begin)};
  if (variable.is(NoteKind::InDynamicShared))
    object.size = launch.sharedEnd - launch.dynamicSharedBegin;
  else if (!variable.is(NoteKind::InSharedVariable))
    object.space = variable.is(NoteKind::InLocalVariable) ? "local" : "global";
  return object;
}

Object Areas::describe(const Site &site, uint64_t address) {
  const isa::Note *variable = site.variable;
  if (isSharedAddress(address)) {
    const uint64_t base = address - (address - isa::kSharedWindowBase) % launch.grid.sharedBytes;
    if (variable && variable->is(NoteKind::InDynamicShared))
      return describeVariable(*variable, base + launch.dynamicSharedBegin, address);
    if (variable)
      return describeVariable(*variable, base + variable->value, address);
    const uint64_t begin = base + launch.sharedBegin;
    return {.space = "shared",
            .address = begin,
            .size = launch.sharedEnd - launch.sharedBegin,
            .offset = static_cast<int64_t>(address - begin)};
  }
  if (variable && variable->is(NoteKind::InGlobalVariable))
    return describeVariable(*variable, startOfGlobal(*variable, address), address);

  const std::shared_ptr<Buffer> buffer = buffers.find(address);
  if (!buffer)
    return {.space = "global", .address = address};
  if (const auto block = nearestHeapBlock(*buffer, address); block != buffer->heapBlocks.end())
    return describeHeapBlock(block->first, block->second, address);
  return buffer->describe(address);
}

std::vector<Footprint> Areas::footprints() const {
  std::vector<Footprint> all;
  for (const auto &[address, area] : byAddress) {
    const MemoryUse use = area->buffer->use;
    if (use == MemoryUse::Heap || use == MemoryUse::Descriptor || use == MemoryUse::Print)
      continue;
    Footprint &footprint = all.emplace_back(Footprint{area->buffer});
    area->history.forEachRun(
        [&](HistoryPage::Plane plane, Stamp stamp, uint64_t begin, uint64_t end) {
          const Touch read = stamp.isStrong() ? StrongRead : Read;
          const Touch write = stamp.isStrong() ? StrongWrite : Write;
          // The word around a narrow atomic may reach past the end.
          if (stamp.site() != 0 && begin < area->size)
            footprint.add(
                plane == HistoryPage::Reads ? read : write,
                {address + begin, address + std::min(end, area->size), &launch.siteOf(stamp)});
        });
  }
  return all;
}

void Areas::forgetHistory() {
  for (const auto &[buffer, area] : areas)
    area->history.forget();
}

} // namespace vx::check
