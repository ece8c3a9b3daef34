// libvxcheck.so's entry point: the tool that hears what the program does, and runs its launches.

#include "isa/backend/Tool.h"
#include "isa/instructions/Csr.h"
#include "support/Messages.h"
#include "tools/vxcheck/checker/Scheduler.h"

#include <cstdlib>

#include <unistd.h>

namespace vx::check {
namespace {

using isa::MemoryUse;

constexpr int kFailureStatus = 2;

/// A check that has lost track of the program must not go on, or its verdict would be wrong.
template <class Work> void orGiveUp(Work work) noexcept {
  try {
    work();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "vxcheck: error: cannot go on: %s\n", error.what());
    std::_Exit(kFailureStatus);
  }
}

Settings settingsFromEnvironment() {
  const char *text = std::getenv(Settings::kVariable);
  return text ? Settings::parse(text) : Settings();
}

class Session final : public isa::Tool {
public:
  /// The process's one.
  static inline Session *instance = nullptr;

  void deviceOpened(const char *backendName, isa::Backend &backend) override {
    if (std::string_view(backendName) != "simx")
      reporter.warn(formatText("kernels run on simx, although the program chose %s", backendName));
    backend.readCounter = readCounter;
  }
  void deviceReset() override { reportLeaks(); }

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

  void launch(const isa::Backend &backend, const isa::Launch &launch,
              isa::LaunchResult &result) override {
    orGiveUp([&] { result.fault = scheduler.run(backend.shape, launch, programOf(launch)); });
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
  /// The backend itself runs nothing, so its counters would stay at 0. simx has these three.
  static bool readCounter(void * /*device*/, uint32_t counterClass, uint32_t csr, uint32_t core,
                          uint64_t *value) {
    const simx::Counters &counters = instance->scheduler.counters();
    const bool countsThreads = csr == static_cast<uint32_t>(isa::Csr::Minstret) + 1;
    *value = core != 0       ? 0
             : countsThreads ? counters.threadInstructions
                             : counters.warpInstructions;
    return counterClass == 0 && (countsThreads || isa::Csr{csr} == isa::Csr::Mcycle ||
                                 isa::Csr{csr} == isa::Csr::Minstret);
  }

  std::shared_ptr<Program> programOf(const isa::Launch &launch) {
    const std::shared_ptr<Buffer> code =
        buffers.find(launch.dcrs.address(isa::Dcr::StartAddressLow));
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

  const Settings settings = settingsFromEnvironment();
  const pid_t process = getpid();
  Reporter reporter;
  Buffers buffers;
  Scheduler scheduler{settings, reporter, buffers};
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
  if (version > vx::isa::kToolVersion)
    return "this vxcheck is older than the program's runtime";
  try {
    if (!Session::instance)
      Session::instance = new Session;
    *tool = Session::instance;
    return nullptr;
  } catch (const std::exception &error) {
    static thread_local std::string message;
    message = error.what();
    return message.c_str();
  }
}
