// libvxcheck.so's entry point: the tool that hears what the program does, and runs its launches.

#include "isa/backend/Tool.h"
#include "simx/device/Simulator.h"
#include "support/Messages.h"
#include "tools/vxcheck/checker/LaunchWatcher.h"

#include <condition_variable>
#include <cstdlib>
#include <ctime>

#include <unistd.h>

namespace vx::check {
namespace {

using isa::MemoryUse;

template <class Work> auto orGiveUp(Work work) noexcept {
  try {
    return work();
  } catch (const std::exception &error) {
    giveUp(error);
  }
}

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The checks share their state, so devices run one at a time. Turns go in the order of asking,
/// since a kernel may spin until one on another device has run.
class Turns {
public:
  void lock() {
    std::unique_lock held(mutex);
    const uint64_t ticket = ticketsGiven++;
    turnEnded.wait(held, [&] { return turnsEnded == ticket; });
  }

  void unlock() {
    const std::lock_guard held(mutex);
    ++turnsEnded;
    turnEnded.notify_all();
  }

private:
  std::mutex mutex;
  std::condition_variable turnEnded;
  uint64_t ticketsGiven = 0;
  uint64_t turnsEnded = 0;
};

/// simx on the one thread that it is lent, with the watchdogs' clock.
class TimedSimulator final : public simx::Simulator {
public:
  TimedSimulator(simx::Options options, Activity &activity, Turns &turns)
      : Simulator(std::move(options)), activity(activity), turns(turns) {}

  void submit(const isa::Launch &launch) override {
    const std::lock_guard turn(turns);
    Simulator::submit(launch);
  }

  void advance(std::vector<isa::LaunchEnd> &ended) override {
    const std::lock_guard turn(turns);
    const double start = threadSeconds();
    orGiveUp([&] { Simulator::advance(ended); });
    activity.now += threadSeconds() - start;
  }

private:
  Activity &activity;
  Turns &turns;
};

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
    return orGiveUp([&] {
      simx::Options options;
      options.shape = backend->shape();
      options.engine = simx::Options::fromEnvironment().engine;
      options.translation.translateAfter = 0;
      options.makeWatcher = [this](const isa::Launch &launch, const simx::Commons &commons) {
        return orGiveUp([&] {
          return std::make_unique<LaunchWatcher>(static_cast<Surroundings &>(*this), launch,
                                                 commons, programOf(launch));
        });
      };
      return std::make_unique<TimedSimulator>(std::move(options), activity, turns);
    });
  }
  void deviceReset() override {
    const std::lock_guard turn(turns);
    reportLeaks();
  }

  bool wantsGuards() override { return true; }
  void allocated(const isa::Allocation &allocation) override {
    orGiveUp([&] { buffers.add(allocation); });
  }
  void freed(const isa::Allocation &allocation) override {
    orGiveUp([&] { buffers.remove(allocation); });
  }
  void exposed(uint64_t address, uint64_t size) override { buffers.define(address, size); }
  void transferBegan(const isa::Transfer &transfer) override {
    orGiveUp([&] { buffers.apply(transfer); });
  }

  void imageLoaded(std::span<const uint8_t> file, uint64_t address) override {
    orGiveUp([&] { buffers.find(address)->programs = {std::make_shared<Program>(file, address)}; });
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
  std::shared_ptr<Program> programOf(const isa::Launch &launch) {
    const std::shared_ptr<Buffer> code = buffers.find(launch.imageAddress);
    const bool isImage = code && code->use == MemoryUse::Image;
    std::shared_ptr<Program> program =
        isImage ? code->programs.front() : std::make_shared<Program>();
    if (!program->hasNotes() || launch.dcrs[isa::Dcr::PrivateHarts] == 0)
      reporter.warn("kernel '" + demangle(launch.kernelName) +
                    "' is not checked for races or for its use of barriers, since this release of "
                    "vxcc did not compile it or the runtime runs it by upstream's rules");
    return program;
  }

  void reportLeak(const Object &object, std::vector<Event> events) {
    reporter.send({.kind = Kind::Leak,
                   .message = describe(object) + " is never freed",
                   .events = std::move(events),
                   .object = object});
  }

  Turns turns;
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
