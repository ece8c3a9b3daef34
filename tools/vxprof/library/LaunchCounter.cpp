#include "tools/vxprof/library/LaunchCounter.h"

#include "isa/image/Image.h"
#include "isa/image/Notes.h"
#include "isa/instructions/Instruction.h"

#include <utility>

namespace vx::prof {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kFlushInterval{200};
constexpr uint8_t kWidestVector = 16;

/// Images of format 1 start at a jump over their header. A warp slot takes it on its first use
/// only, so how often it runs says how the device placed the blocks, and nothing about the kernel.
uint64_t headerJumpOf(const isa::Launch &launch) {
  return launch.dcrs[isa::Dcr::PrivateHarts] != 0 ? launch.imageAddress : UINT64_MAX;
}

} // namespace

FactsByOffset readAccessFacts(std::span<const uint8_t> imageFile) {
  using isa::NoteKind;
  std::string problem;
  const isa::Image image = isa::readImage(imageFile, problem).value_or(isa::Image());
  FactsByOffset facts;
  for (const isa::Note &note : image.notes) {
    if (note.is(NoteKind::VectorPart) && std::has_single_bit(static_cast<uint8_t>(note.size)))
      facts[note.address - image.begin].vectorBytes = std::min<uint8_t>(note.size, kWidestVector);
    else if (note.is(NoteKind::InLocalVariable) || note.is(NoteKind::InsideLocalVariable))
      facts[note.address - image.begin].isToLocalVariable = true;
  }
  return facts;
}

isa::StepObserver &LaunchCounter::forThread(unsigned /*number*/) {
  const std::lock_guard lock(mutex);
  return threads.emplace_back(*this);
}

void LaunchCounter::finish() {
  for (ThreadCounter &thread : threads)
    thread.flush();
}

LaunchCounter::ThreadCounter::ThreadCounter(const LaunchCounter &owner)
    : writer(owner.writer), facts(*owner.facts), memory(owner.launch, owner.banks),
      queue(owner.launch.queue), imageAddress(owner.launch.imageAddress),
      uncountedPc(headerJumpOf(owner.launch)), nextFlush(Clock::now() + kFlushInterval) {}

void LaunchCounter::ThreadCounter::executed(const isa::Step &step) {
  if (step.pc == uncountedPc)
    return;
  Entry &entry = entryFor(step);
  const int activeLanes = std::popcount(step.mask);
  ++lanes[activeLanes];
  ++entry.site.instructions;
  entry.site.threadInstructions += activeLanes;
  entry.site.cycles += step.cycles;
  if (step.addresses != nullptr) {
    if (!entry.meter) [[unlikely]] {
      if (const auto known = facts.find(entry.site.offset); known != facts.end())
        entry.site.facts = known->second;
      entry.meter = std::make_unique<AccessMeter>(step.word, entry.site.facts.vectorBytes);
    }
    entry.meter->charge(memory, step.mask, step.addresses, entry.site.traffic);
  }

  if (--stepsUntilClock == 0 && Clock::now() >= nextFlush) [[unlikely]]
    flush();
}

inline auto LaunchCounter::ThreadCounter::entryFor(const isa::Step &step) -> Entry & {
  const uint64_t offset = step.pc - imageAddress;
  Entry *&recent = recents[offset / isa::kInstructionBytes % recents.size()];
  if (recent == nullptr || recent->site.offset != offset) [[unlikely]]
    recent = &findOrAdd(offset, step);
  return *recent;
}

auto LaunchCounter::ThreadCounter::findOrAdd(uint64_t offset, const isa::Step &step) -> Entry & {
  const auto [found, isNew] = entries.try_emplace(offset);
  Entry &entry = found->second;
  if (isNew)
    entry.site = {.offset = offset, .word = step.word};
  return entry;
}

void LaunchCounter::ThreadCounter::flush() {
  Counts counts{.lanes = std::exchange(lanes, {}), .queue = queue};
  counts.sites.reserve(entries.size());
  for (const auto &[offset, entry] : entries)
    counts.sites.push_back(entry.site);
  entries.clear();
  recents.fill(nullptr);
  if (!counts.sites.empty())
    send(writer, counts);
  nextFlush = Clock::now() + kFlushInterval;
}

} // namespace vx::prof
