// libvxgdb.so's entry point: the tool that runs the program's launches under the debugger.

#include "isa/backend/Tool.h"
#include "simx/device/Simulator.h"
#include "support/Messages.h"
#include "tools/common/Turns.h"
#include "tools/vxgdb/agent/LaunchWatcher.h"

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

class Session final : public isa::Tool {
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
      return std::make_unique<LaunchWatcher>(control, launch, commons, nullptr);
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

private:
  Link link;
  Control control{link};
  tools::Turns turns;
};

isa::Tool *attach() {
  auto session = std::make_unique<Session>();
  if (session->connect())
    return session.release();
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
