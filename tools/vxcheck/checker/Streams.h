// Happens-before for whole commands, and the races between those that it leaves unordered.
//
// Each command has a vector clock with an entry for each queue, and so has the host. All of the
// host's threads count as one, since they may tell each other anything. Queues, events, waits and
// callbacks pass clocks on. So do flags in memory, by a coarse rule that errs towards order: what
// polls a buffer comes after all that has signalled in it.
#pragma once

#include "tools/vxcheck/Settings.h"
#include "tools/vxcheck/checker/HostWatch.h"
#include "tools/vxcheck/checker/StreamRaces.h"

#include <chrono>

namespace vx::check {

/// How a command has used a buffer for flags.
enum Link : uint8_t {
  /// It has read what a kernel may have signalled.
  Acquires = 1,
  /// Its read may also be waiting for a transfer or the host.
  Waits = 2,
  Signals = 4,
  Transfers = 8,
};

class Streams;

class Command final : public isa::CommandWatch,
                      public CommandPlace,
                      public std::enable_shared_from_this<Command> {
public:
  Command(Streams &streams, isa::CommandKind kind) : streams(streams), kind(kind) {}

  bool holdsUpHost() override;
  void followed(const isa::CommandWatch *earlier) override;
  void began() override;
  void ended() override;

  /// The one whose work this thread is doing.
  static Command &current();

  /// `flags` are Links.
  void link(const std::shared_ptr<Buffer> &buffer, unsigned flags);
  /// A launch of it is not followed, and so may have waited for anything and released anything.
  void makeOpaque();
  /// A launch of it waits for something, so the host must not wait for it.
  void noteSpinning() { isWaiting = true; }

  /// When a launch or a transfer has ended. See BufferUse for the last two.
  void addUses(std::vector<Footprint> footprints, const std::shared_ptr<Program> &program,
               const char *actor);
  void beginTransfer(const isa::Transfer &transfer, const Buffers &buffers);
  void endTransfer(const isa::Transfer &transfer, const Buffers &buffers);

private:
  friend Streams;

  Streams &streams;
  const isa::CommandKind kind;
  std::chrono::steady_clock::time_point enqueuedAt;
  std::atomic<bool> isWaiting = false;
  bool isOpaque = false;
  bool talksToHost = false;

  // Until it ends.
  std::map<std::shared_ptr<Buffer>, unsigned> links;
  std::vector<std::shared_ptr<const BufferUse>> usesOfHostMemory;
};

/// Thread-safe.
class Streams {
public:
  Streams(const Settings &settings, Reporter &reporter);

  std::shared_ptr<Command> enqueue(uint64_t queue, isa::CommandKind kind);
  /// The one that has begun and not ended.
  std::shared_ptr<Command> runningIn(uint64_t queue);
  void noteHostFollowed(const isa::CommandWatch *earlier);

  /// Whether the host's accesses to the buffer can be caught.
  void setWatchable(const Buffer &buffer, bool isWatchable);
  void forget(const Buffer &buffer);

private:
  friend Command;

  struct BufferState {
    StreamRaces races;
    Knowledge signalled;
    Knowledge transferred;
  };

  void informHost(const Knowledge &knowledge);
  void passFlags(Command &command);
  void passAllFlags();

  const Settings &settings;
  Reporter &reporter;
  std::mutex mutex;

  Knowledge host;
  /// What the host knew when last no command was unfinished.
  Knowledge settled;
  Knowledge begun;
  Knowledge opaque;
  uint64_t unfinished = 0;
  /// By queue, those that do work.
  std::map<uint64_t, Command *> running;

  std::unordered_map<const Buffer *, BufferState> buffers;
  std::set<const Buffer *> watchable;
  HostWatch hostWatch;
};

} // namespace vx::check
