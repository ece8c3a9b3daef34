// libvxgdb.so's entry point: the tool that runs the program's launches under the debugger.

#include "simx/device/Simulator.h"
#include "support/Messages.h"
#include "tools/common/Debugger.h"
#include "tools/common/Records.h"
#include "tools/common/Turns.h"
#include "tools/vxgdb/agent/LaunchWatcher.h"

#include <csignal>
#include <filesystem>
#include <fstream>

#include <dlfcn.h>

namespace vx::debug {
namespace {

/// simx on the one thread that it is lent.
class DebuggedSimulator final : public simx::Simulator {
public:
  DebuggedSimulator(simx::Options options, tools::Turns &turns)
      : Simulator(std::move(options)), turns(turns) {}

  void advance(std::vector<isa::LaunchEnd> &ended) override {
    const std::lock_guard turn(turns);
    Simulator::advance(ended);
  }

private:
  tools::Turns &turns;
};

std::string asText(std::span<const uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

bool isTraced() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  return status >> word && word != "0";
}

class Session final : public tools::Debugger {
public:
  bool connect() { return link.connect(); }

  std::unique_ptr<isa::Backend> deviceOpened(const char *backendName,
                                             std::unique_ptr<isa::Backend> backend) override {
    if (std::string_view(backendName) != "simx")
      reportWarning(formatText("under vxgdb kernels run on simx, not on %s", backendName).c_str());
    simx::Options options;
    options.shape = backend->shape();
    options.engine = simx::Options::fromEnvironment().engine;
    options.translation.translateAfter = 0;
    options.makeWatcher = [this](const isa::Launch &launch, const simx::Commons &commons) {
      return supervise(launch, commons, nullptr);
    };
    return std::make_unique<DebuggedSimulator>(std::move(options), turns);
  }

  void allocated(const isa::Allocation &allocation) override {
    link.tell(Tag::Allocated, Buffer{allocation.address, allocation.size,
                                     reinterpret_cast<uint64_t>(allocation.host)});
  }
  void freed(const isa::Allocation &allocation) override {
    link.tell(Tag::Freed, allocation.address);
  }

  uint64_t placeImage(std::span<const uint8_t> file) override {
    return link.ask<uint64_t>(Tag::PlaceImage, asText(file));
  }
  void imageLoaded(std::span<const uint8_t> file, uint64_t address) override {
    link.tell(Tag::ImageLoaded, ImageFile{address, asText(file)});
    // Its kernels must not run before gdb has put breakpoints into them.
    link.flags.hasNews = 1;
  }

  std::unique_ptr<simx::Watcher> supervise(const isa::Launch &launch, const simx::Commons &commons,
                                           std::unique_ptr<simx::Watcher> checker) override {
    return std::make_unique<LaunchWatcher>(control, launch, commons, std::move(checker));
  }
  void stopInKernel(const std::string &finding, std::optional<Index3> block,
                    std::optional<Index3> thread) override {
    control.stopFor({.reason = Reason::Finding,
                     .thread = control.findThread(block, thread),
                     .finding = finding});
  }
  void stopOnHost(const std::string &finding) override {
    std::fprintf(stderr, "%s\n", finding.c_str());
    // It would kill a child that gdb does not follow.
    if (isTraced())
      std::raise(SIGTRAP);
  }

private:
  Link link;
  Control control{link};
  tools::Turns turns;
};

/// libvxcheck.so lies beside this library. Throws std::runtime_error.
isa::Tool *attachChecker(Session &session) {
  Dl_info own{};
  dladdr(reinterpret_cast<void *>(&attachChecker), &own);
  const auto path = std::filesystem::path(own.dli_fname).replace_filename("libvxcheck.so");
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&vx_check_set_debugger)>(dlsym(library, "vx_check_set_debugger"))(
      &session);
  const auto attach = reinterpret_cast<decltype(&vx_tool_attach)>(dlsym(library, "vx_tool_attach"));
  isa::Tool *checker = nullptr;
  if (const char *problem = attach(isa::kInterfaceVersion, &checker))
    throw std::runtime_error(problem);
  return checker;
}

isa::Tool *attach() {
  auto session = std::make_unique<Session>();
  // Only `set cuda memcheck on` gives the checker a folder for its records.
  if (session->connect())
    return std::getenv(tools::kRecordFolderVariable) ? attachChecker(*session.release())
                                                     : session.release();
  reportWarning(
      "vxgdb does not see this process's kernels, since it debugs another's or has ended");
  return nullptr;
}

} // namespace
} // namespace vx::debug

const char *vx_tool_attach(uint32_t version, vx::isa::Tool **tool) {
  return vx::isa::offer(version, tool, [] {
    static vx::isa::Tool *const attached = vx::debug::attach();
    return attached;
  });
}
