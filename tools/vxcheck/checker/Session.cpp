// libvxcheck.so's entry point: the tool that hears what the program does, and runs its launches.

#include "isa/backend/Tool.h"
#include "support/Messages.h"
#include "tools/vxcheck/checker/CheckingSimulator.h"
#include "tools/vxcheck/checker/Debugging.h"
#include "tools/vxcheck/checker/UninitialisedCopies.h"

#include <cstdlib>

#include <sys/syscall.h>
#include <unistd.h>

namespace vx::check {
namespace {

/// glibc 2.28 has no gettid.
uint64_t threadId() { return syscall(SYS_gettid); }

using isa::MemoryUse;

Settings settingsFromEnvironment() {
  const char *text = std::getenv(Settings::kVariable);
  return text ? Settings::parse(text) : Settings();
}

class Session final : public isa::Tool, Surroundings {
public:
  Session() : Surroundings(settingsFromEnvironment()) {}

  /// The process's one.
  static inline Session *instance = nullptr;

  std::unique_ptr<isa::Backend> deviceOpened(const char *backendName,
                                             std::unique_ptr<isa::Backend> backend) override {
    const std::lock_guard turn(turns);
    if (std::string_view(backendName) != "simx")
      reporter.warn(formatText("kernels run on simx, although the program chose %s", backendName));
    return orGiveUp([&] { return makeCheckingSimulator(backend->shape(), *this, turns); });
  }
  void deviceReset() override {
    const std::lock_guard turn(turns);
    reportLeaks();
  }

  bool wantsGuards() override { return true; }
  void allocated(const isa::Allocation &allocation) override {
    if (debugger)
      debugger->allocated(allocation);
    orGiveUp([&] {
      buffers.add(allocation);
      if (allocation.use == MemoryUse::Host &&
          allocation.address == reinterpret_cast<uint64_t>(allocation.host))
        setWatchable(allocation.address, true);
    });
  }
  void freed(const isa::Allocation &allocation) override {
    if (debugger)
      debugger->freed(allocation);
    orGiveUp([&] {
      const std::shared_ptr<Buffer> buffer = buffers.find(allocation.address);
      buffers.remove(allocation);
      if (buffer)
        streams.forget(*buffer);
    });
  }
  void exposed(uint64_t address, uint64_t size) override { buffers.expose(address, size); }
  void sharedWithHost(uint64_t address) override {
    buffers.expose(address, 0);
    setWatchable(address, true);
  }
  void polled(uint64_t address) override { setWatchable(address, false); }

  uint64_t placeImage(std::span<const uint8_t> file) override {
    return debugger ? debugger->placeImage(file) : 0;
  }
  void imageLoaded(std::span<const uint8_t> file, uint64_t address) override {
    if (debugger)
      debugger->imageLoaded(file, address);
    const auto sendDebugFile = [this](std::string_view bytes) {
      return reporter.sendDebugFile(bytes);
    };
    orGiveUp([&] {
      buffers.find(address)->programs = {std::make_shared<Program>(file, address, sendDebugFile)};
    });
  }

  std::shared_ptr<isa::CommandWatch> commandEnqueued(uint64_t queue,
                                                     isa::CommandKind kind) override {
    return orGiveUp([&] { return streams.enqueue(queue, kind); });
  }
  void hostFollowed(const isa::CommandWatch *earlier) override {
    streams.noteHostFollowed(earlier);
  }

  const char *verdictOn(const isa::Launch &launch) override {
    const std::lock_guard turn(turns);
    return deadlocked.erase(&launch) != 0 ? "deadlock" : nullptr;
  }

  void transferBegan(const isa::Transfer &transfer) override {
    orGiveUp([&] {
      if (settings.findsUninitialised)
        checkCopyToHost(transfer, Command::current().caller, settings.findsPartialCopies, buffers,
                        reporter);
      buffers.apply(transfer);
      if (settings.findsRaces)
        Command::current().beginTransfer(transfer, buffers);
    });
  }
  void transferEnded(const isa::Transfer &transfer) override {
    if (settings.findsRaces)
      orGiveUp([&] { Command::current().endTransfer(transfer, buffers); });
  }

  void callFailed(const char *error, bool isLastError) override {
    if (!settings.findsIgnoredErrors)
      return;
    orGiveUp([&] {
      const HostStack stack = HostStack::capture(Effort::Least);
      if (noteFailure(stack.digest()))
        reporter.send(
            Record::FailedCall,
            Encoder().put(FailedCall{threadId(), error, isLastError, stack.portable()}).bytes());
    });
  }
  void lastErrorRead() override {
    const std::lock_guard lock(failuresMutex);
    if (unreadFailures.erase(threadId()) != 0)
      reporter.send(Record::LastErrorRead, Encoder().number(threadId()).bytes());
  }

  void reportLeaks() {
    if (!settings.findsLeaks || getpid() != process)
      return;
    for (const std::shared_ptr<Buffer> &buffer : buffers.live()) {
      if (buffer->use == MemoryUse::Device || buffer->use == MemoryUse::Host)
        reportLeak(buffer->describe(buffer->address), {});
      for (const auto &[address, block] : buffer->heapBlocks)
        if (!block.freedAt)
          reportLeak({.space = "heap", .address = address, .size = block.size},
                     {{"allocated", block.allocatedAt->place()}});
    }
  }

private:
  void setWatchable(uint64_t address, bool isWatchable) {
    if (const std::shared_ptr<Buffer> buffer = buffers.find(address))
      streams.setWatchable(*buffer, isWatchable);
  }

  /// False if the thread has failed there before, and not read its last error since.
  bool noteFailure(uint64_t stack) {
    const std::lock_guard lock(failuresMutex);
    return unreadFailures[threadId()].insert(stack).second;
  }

  void reportLeak(const Object &object, std::vector<Event> events) {
    reporter.send({.kind = Kind::Leak,
                   .message = describe(object) + " is never freed",
                   .events = std::move(events),
                   .object = object});
  }

  Turns turns;
  std::mutex failuresMutex;
  std::map<pid_t, std::set<uint64_t>> unreadFailures;
  const pid_t process = getpid();
};

/// Runs after the program's static destructors, which may still free memory.
[[gnu::destructor]] void reportLeaksAtExit() {
  if (Session::instance)
    orGiveUp([] { Session::instance->reportLeaks(); });
}

} // namespace
} // namespace vx::check

const char *vx_tool_attach(uint32_t version, vx::isa::Tool **tool) {
  using vx::check::Session;
  return vx::isa::offer(version, tool, [] {
    if (!Session::instance)
      Session::instance = new Session;
    return Session::instance;
  });
}
