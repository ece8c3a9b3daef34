#include "tools/vxprof/Collector.h"

#include "tools/common/Sources.h"
#include "tools/vxprof/Names.h"

#include <algorithm>

namespace vx::prof {
namespace {

using tools::Process;

void addCounts(Site &sum, const Site &site) {
  sum.offset = site.offset;
  sum.word = site.word;
  sum.facts = site.facts;
  sum.instructions += site.instructions;
  sum.threadInstructions += site.threadInstructions;
  sum.cycles += site.cycles;
  for (size_t space = 0; space < kSpaceCount; ++space)
    sum.traffic[space] += site.traffic[space];
}

void addCounter(std::vector<Counter> &sums, const Counter &counter) {
  const auto found = std::ranges::find(sums, counter.name, &Counter::name);
  if (found == sums.end())
    sums.push_back(counter);
  else
    found->value += counter.value;
}

uint32_t declaredSharedBytesOf(const Kernel &kernel) {
  if (kernel.symbols)
    for (const isa::Kernel &inImage : kernel.symbols->image().kernels)
      if (inImage.name == kernel.symbol)
        return inImage.declaredSharedBytes;
  return 0;
}

Place placeOf(const Kernel &kernel, uint64_t offset) {
  const tools::Symbols *symbols = kernel.symbols.get();
  // Upstream's images have no symbols but their kernels.
  if (symbols == nullptr || symbols->image().functions.empty())
    return {.function = plainName(kernel.symbol)};
  if (const std::optional<tools::SourceLine> source = symbols->lineNear(offset))
    return {.file = std::string(source->file), .line = source->line};
  const isa::Symbol *function = symbols->functionAt(offset);
  return {.function = function != nullptr ? plainName(function->name) : kStartUpCode};
}

} // namespace

void Collector::receive(const Process &process, uint32_t tag, std::string_view bytes) {
  const auto handleIfTagged = [&]<class Message>(Message message) {
    if (tag != Message::kTag)
      return;
    Decoder(bytes).get(message);
    handle(process, message);
  };
  handleIfTagged(DeviceOpened());
  handleIfTagged(LaunchBegan());
  handleIfTagged(Counts());
  handleIfTagged(LaunchEnded());
  handleIfTagged(Copied());
}

void Collector::handle(const Process &process, const DeviceOpened &message) {
  processes[process.number].hasDeviceTime = message.clockMhz != 0;
  DeviceOpened &device = profile.device;
  if (device.backend.empty()) {
    device = message;
  } else if (!llvm::StringRef(device.backend).contains(message.backend)) {
    // Cycles that only some kernels have would be no measure of all.
    device.backend += " and " + message.backend;
    device.clockMhz = 0;
  }
}

void Collector::handle(const Process &process, const LaunchBegan &message) {
  const auto symbols =
      message.image < process.images.size() ? process.images[message.image] : nullptr;
  KernelCounts &counts = kernels[{symbols.get(), message.kernel}];
  if (counts.kernel == nullptr) {
    counts.kernel = profile.kernels.emplace_back(std::make_unique<Kernel>()).get();
    counts.kernel->symbol = message.kernel;
    counts.kernel->symbols = symbols;
    counts.kernel->isCounted = message.isCounted;
    counts.declaredSharedBytes = declaredSharedBytesOf(*counts.kernel);
  }
  LaunchShape shape = message.shape;
  shape.sharedBytes += counts.declaredSharedBytes;
  ++counts.kernel->launches;
  ++counts.kernel->shapes[shape];

  const Event event{.track = trackOf(process, message.queue),
                    .begin = message.time,
                    .end = message.time,
                    .kernel = counts.kernel,
                    .shape = shape};
  processes[process.number].running[message.queue] = {&counts, event};
}

void Collector::handle(const Process &process, const Counts &message) {
  std::map<uint64_t, OpenLaunch> &running = processes[process.number].running;
  const auto found = running.find(message.queue);
  if (found == running.end())
    return;
  OpenLaunch *launch = &found->second;
  for (const Site &site : message.sites) {
    addCounts(launch->counts->sites[site.offset], site);
    launch->event.instructions += site.instructions;
    launch->event.cycles += site.cycles;
  }
  for (size_t count = 0; count < message.lanes.size(); ++count)
    launch->counts->kernel->lanes[count] += message.lanes[count];
}

void Collector::handle(const Process &process, const LaunchEnded &message) {
  const auto ended = processes[process.number].running.extract(message.queue);
  if (!ended)
    return;
  OpenLaunch *launch = &ended.mapped();
  Kernel &kernel = *launch->counts->kernel;
  Event &event = launch->event;
  event.end = message.time;
  event.cycles = message.cycles;
  if (message.fault != isa::FaultKind::None) {
    event.problem = isa::describe(message.fault);
    ++kernel.faultedLaunches;
  }
  kernel.nanoseconds += event.end - event.begin;
  kernel.cycles += message.cycles;
  for (const Counter &counter : message.counters)
    addCounter(kernel.counters, counter);
  addEvent(event);
}

void Collector::handle(const Process &process, const Copied &message) {
  Copies &copies = profile.copies.at(static_cast<size_t>(message.kind));
  ++copies.count;
  copies.bytes += message.bytes;
  copies.nanoseconds += message.end - message.begin;
  addEvent({.track = trackOf(process, message.queue),
            .begin = message.begin,
            .end = message.end,
            .copyKind = message.kind,
            .bytes = message.bytes});
}

uint32_t Collector::trackOf(const Process &process, uint64_t queue) {
  ProcessState &state = processes[process.number];
  const auto [entry, isNew] = state.tracks.try_emplace(queue, profile.tracks.size());
  if (isNew)
    profile.tracks.push_back({process.pid, tools::printable(process.name),
                              static_cast<unsigned>(state.tracks.size() - 1), state.hasDeviceTime});
  return entry->second;
}

void Collector::addEvent(const Event &event) {
  if (profile.events.size() < Profile::kMaxEvents)
    profile.events.push_back(event);
  else
    ++profile.droppedEvents;
}

void Collector::groupByLine(const KernelCounts &counts) const {
  Kernel &kernel = *counts.kernel;
  std::map<Place, Line> lines;
  for (const auto &[offset, site] : counts.sites) {
    Line &line = lines[placeOf(kernel, offset)];
    line.totals.add(site);
    line.sites.push_back(site);
    kernel.totals.add(site);
  }
  for (auto &[place, line] : lines) {
    line.place = place;
    kernel.lines.push_back(std::move(line));
  }
  std::ranges::sort(kernel.lines, [&](const Line &a, const Line &b) {
    const auto order = profile.costOf(b.totals) <=> profile.costOf(a.totals);
    return order != 0 ? order < 0 : a.place < b.place;
  });
}

void Collector::orderEvents() {
  // A device's clock starts at 0, but the host's has run since it booted.
  auto onHostClock = llvm::make_filter_range(profile.events, [&](const Event &event) {
    return !profile.tracks[event.track].hasDeviceTime;
  });
  uint64_t origin = UINT64_MAX;
  for (const Event &event : onHostClock)
    origin = std::min(origin, event.begin);
  for (Event &event : onHostClock) {
    event.begin -= origin;
    event.end -= origin;
  }
  std::ranges::sort(profile.events, {}, [](const Event &event) {
    return std::tie(event.begin, event.end, event.track);
  });
}

void Collector::addUnfinished(OpenLaunch &launch) {
  Kernel &kernel = *launch.counts->kernel;
  Event &event = launch.event;
  event.problem = "unfinished";
  // Its instructions' cycles are those of all the cores that had a block.
  const auto &[x, y, z] = event.shape.grid;
  event.cycles /= std::clamp<uint64_t>(uint64_t{x} * y * z, 1, profile.device.cores);
  ++kernel.unfinishedLaunches;
  kernel.cycles += event.cycles;
  addEvent(event);
}

Profile Collector::finish() && {
  for (auto &[number, process] : processes)
    for (auto &[queue, launch] : process.running)
      addUnfinished(launch);
  orderEvents();

  for (const auto &[key, counts] : kernels)
    groupByLine(counts);
  nameKernels(profile.kernels);
  std::ranges::sort(profile.kernels, [&](const auto &a, const auto &b) {
    const auto order = profile.costOf(*b) <=> profile.costOf(*a);
    return order != 0 ? order < 0 : a->name < b->name;
  });
  return std::move(profile);
}

} // namespace vx::prof
