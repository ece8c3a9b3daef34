#include "tools/vxcheck/checker/Streams.h"

#include <utility>

namespace vx::check {
namespace {

using isa::CommandKind;

/// The host's accesses are caught only after a command, so it is held up for at most this long.
constexpr std::chrono::seconds kLongestHold{2};
/// A fill of no more bytes may be cuStreamWriteValue's, of a flag.
constexpr uint64_t kLongestFlag = 8;
constexpr ptrdiff_t kMaxRounds = 4;

thread_local Command *currentCommand = nullptr;

std::optional<Footprint> footprintOf(const isa::Transfer &transfer, Touch touch,
                                     const Buffers &buffers) {
  const uint64_t start = touch == Write ? transfer.target.address : transfer.source.address;
  Footprint footprint{start != 0 ? buffers.find(start) : nullptr};
  if (!footprint.buffer)
    return std::nullopt;
  // A row may go on into the next mapping.
  const uint64_t limit = footprint.buffer->address + footprint.buffer->size;
  forEachRow(transfer, [&](uint64_t target, uint64_t source) {
    if (const uint64_t row = touch == Write ? target : source; row < limit)
      footprint.add(touch, {row, std::min(row + transfer.width, limit), nullptr});
  });
  return footprint;
}

} // namespace

Command &Command::current() { return *currentCommand; }

bool Command::holdsUpHost() {
  const std::lock_guard lock(streams.mutex);
  const bool isAlone = streams.running.size() == streams.running.count(queue);
  return kind == CommandKind::Work && !streams.watchable.empty() && isAlone && !isWaiting &&
         !isOpaque && std::chrono::steady_clock::now() - enqueuedAt < kLongestHold;
}

void Command::followed(const isa::CommandWatch *earlier) {
  const std::lock_guard lock(streams.mutex);
  clock |= earlier ? static_cast<const Command *>(earlier)->clock : streams.begun;
}

void Command::began() {
  currentCommand = this;
  const std::lock_guard lock(streams.mutex);
  tick = clock[queue] + 1;
  clock |= Knowledge(queue, tick);
  streams.begun |= Knowledge(queue, tick);
  if (kind == CommandKind::Callback)
    streams.informHost(clock);
  if (kind != CommandKind::Work)
    return;
  streams.running[queue] = this;
  streams.hostWatch.setArmed(false);
}

void Command::ended() {
  const std::lock_guard lock(streams.mutex);
  --streams.unfinished;
  if (kind == CommandKind::Callback)
    clock |= streams.host;
  if (kind != CommandKind::Work)
    return;
  streams.passFlags(*this);
  links.clear();
  for (const std::shared_ptr<const BufferUse> &use : std::exchange(usesOfHostMemory, {}))
    if (!talksToHost && !isIn(streams.host) && streams.watchable.contains(use->buffer.get()))
      streams.hostWatch.add(use);
  streams.running.erase(queue);
  streams.hostWatch.setArmed(streams.running.empty());
}

void Command::link(const std::shared_ptr<Buffer> &buffer, unsigned flags) {
  const std::lock_guard lock(streams.mutex);
  links[buffer] |= flags;
  if (buffer->isSeenByHost && (flags & (Waits | Signals)) != 0)
    isWaiting = talksToHost = true;
  streams.passFlags(*this);
}

void Command::makeOpaque() {
  const std::lock_guard lock(streams.mutex);
  isOpaque = true;
  streams.passFlags(*this);
}

void Command::beginTransfer(const isa::Transfer &transfer, const Buffers &buffers) {
  if (const std::shared_ptr<Buffer> source =
          transfer.source.address ? buffers.find(transfer.source.address) : nullptr)
    link(source, Acquires);
  const bool mayBeFlag = transfer.isFill && transfer.width <= kLongestFlag;
  if (const std::shared_ptr<Buffer> target =
          transfer.target.address ? buffers.find(transfer.target.address) : nullptr)
    link(target, mayBeFlag && target->isSeenByHost ? Transfers | Signals : Transfers);
}

void Command::endTransfer(const isa::Transfer &transfer, const Buffers &buffers) {
  std::vector<Footprint> footprints;
  for (const Touch touch : {Read, Write})
    if (std::optional<Footprint> footprint = footprintOf(transfer, touch, buffers))
      footprints.push_back(std::move(*footprint));
  addUses(std::move(footprints), nullptr, transfer.isFill ? "a fill" : "a copy");
}

void Command::addUses(std::vector<Footprint> footprints, const std::shared_ptr<Program> &program,
                      const char *actor) {
  const std::lock_guard lock(streams.mutex);
  streams.passAllFlags();
  for (Footprint &footprint : footprints) {
    const Buffer *buffer = footprint.buffer.get();
    if (buffer->isFreed || footprint.runCount() == 0)
      continue;
    footprint.digestWrites();
    const auto use = std::make_shared<BufferUse>(
        BufferUse{std::move(footprint), shared_from_this(), program, actor});
    streams.buffers[buffer].races.add(use, streams.settled, streams.settings.findsSameValueRaces,
                                      streams.reporter);
    if (streams.watchable.contains(buffer))
      usesOfHostMemory.push_back(use);
  }
}

Streams::Streams(const Settings &settings, Reporter &reporter)
    : settings(settings), reporter(reporter), hostWatch(reporter, [this](uint64_t address) {
        const std::lock_guard lock(mutex);
        return hostWatch.explain(address);
      }) {}

std::shared_ptr<Command> Streams::enqueue(uint64_t queue, CommandKind kind) {
  const auto command = std::make_shared<Command>(*this, kind);
  command->queue = queue;
  if (kind == CommandKind::Work)
    command->caller = HostStack::capture(Effort::Most);
  command->enqueuedAt = std::chrono::steady_clock::now();

  const std::lock_guard lock(mutex);
  if (unfinished++ == 0)
    settled = host;
  command->clock = host;
  return command;
}

std::shared_ptr<Command> Streams::runningIn(uint64_t queue) {
  const std::lock_guard lock(mutex);
  return running.at(queue)->shared_from_this();
}

void Streams::noteHostFollowed(const isa::CommandWatch *earlier) {
  const std::lock_guard lock(mutex);
  informHost(earlier ? static_cast<const Command *>(earlier)->clock : begun);
}

void Streams::setWatchable(const Buffer &buffer, bool isWatchable) {
  const std::lock_guard lock(mutex);
  if (isWatchable && settings.findsRaces && settings.findsHostRaces)
    watchable.insert(&buffer);
  else if (watchable.erase(&buffer) != 0)
    hostWatch.forget(buffer);
}

void Streams::forget(const Buffer &buffer) {
  setWatchable(buffer, false);
  const std::lock_guard lock(mutex);
  buffers.erase(&buffer);
}

void Streams::informHost(const Knowledge &knowledge) {
  host |= knowledge;
  hostWatch.forget(host);
}

/// A running command may poll and signal at any time, so this is done again whenever it matters.
void Streams::passFlags(Command &command) {
  if (command.isOpaque)
    command.clock |= begun;
  std::erase_if(command.links, [](const auto &link) { return link.first->isFreed.load(); });
  for (const auto &[buffer, flags] : command.links) {
    const BufferState &state = buffers[buffer.get()];
    if (flags & Acquires)
      command.clock |= state.signalled | opaque;
    if (flags & Waits)
      command.clock |= buffer->isSeenByHost ? state.transferred | host : state.transferred;
  }

  bool tellsHost = command.isOpaque;
  for (const auto &[buffer, flags] : command.links) {
    BufferState &state = buffers[buffer.get()];
    if (flags & Signals)
      state.signalled |= command.clock;
    if (flags & Transfers)
      state.transferred |= command.clock;
    tellsHost |= (flags & Signals) && buffer->isSeenByHost;
  }
  if (command.isOpaque)
    opaque |= command.clock;
  if (tellsHost)
    informHost(command.clock);
}

/// A chain of kernels that wait for each other takes a round for each.
void Streams::passAllFlags() {
  const auto linked = std::ranges::count_if(running, [](const auto &entry) {
    return entry.second->isOpaque || !entry.second->links.empty();
  });
  for (ptrdiff_t round = 0; round < std::min<ptrdiff_t>(linked, kMaxRounds); ++round)
    for (const auto &[queue, command] : running)
      passFlags(*command);
}

} // namespace vx::check
