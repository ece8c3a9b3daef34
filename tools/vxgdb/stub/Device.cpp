#include "tools/vxgdb/stub/Device.h"

#include "tools/vxgdb/stub/Reports.h"

#include <limits>

namespace vx::debug {
namespace {

constexpr uint64_t kHalfInstruction = 2;
constexpr unsigned kMaxDeferrals = 32;

} // namespace

void Device::offerAgent(Descriptor socket) {
  if (!socket)
    return;
  // A child may keep the socket of a process that has ended.
  if (uint8_t flag = 0;
      agent.isOpen() && (flagsAddress == 0 || scene.process.read(flagsAddress, &flag, 1)))
    return;
  dropAgent();
  agent = Channel(std::move(socket));
  libraries.beginProcess();
}

void Device::dropAgent() {
  agent = Channel();
  flagsAddress = 0;
  agentWaits = isHalfway = isAtWatchpoint = false;
  unreported.reset();
  orders = {};
  scene.show(std::nullopt);
  scene.takeWrites();
  scene.buffers.clear();
  scene.process = ProcessMemory();
}

void Device::hearAgent() {
  agent.receive();
  while (const std::optional<Message> message = agent.takeMessage())
    handle(*message);
  if (!agent.isOpen())
    dropAgent();
}

void Device::handle(const Message &message) {
  switch (message.tag) {
  case Tag::Hello:
    flagsAddress = message.as<uint64_t>();
    scene.process = ProcessMemory(agent.takeFile());
    return agent.send(Tag::Answer, true);
  case Tag::Allocated: {
    const auto buffer = message.as<Buffer>();
    scene.buffers[buffer.address] = buffer;
    return;
  }
  case Tag::Freed:
    scene.buffers.erase(message.as<uint64_t>());
    return libraries.noteFreed(message.as<uint64_t>());
  case Tag::PlaceImage:
    return agent.send(Tag::Answer, libraries.place(message.as<std::string>()));
  case Tag::ImageLoaded: {
    const auto [address, bytes] = message.as<ImageFile>();
    return libraries.noteLoaded(bytes, address);
  }
  case Tag::Stopped:
    unreported = message.as<Stop>();
    [[fallthrough]];
  default:
    agentWaits = true;
  }
}

std::array<uint64_t, kRegisters> Device::registers() const {
  std::array<uint64_t, kRegisters> values = scene.registers();
  values[kPcRegister] += isHalfway ? kHalfInstruction : 0;
  return values;
}

bool Device::moveFocus(Thread thread) {
  isHalfway = false;
  return scene.moveFocus(thread);
}

void Device::proceed() {
  resume(breakpoints.awaits(scene.focusedThread()), 0, std::numeric_limits<uint64_t>::max());
}

void Device::stepInstruction() {
  if (isRunning || isUnacknowledged)
    return;
  // Without a focus, gdb may remember the pc of a process that has ended.
  const bool isLifted = breakpoints.takeLifted(registers()[kPcRegister]) || !scene.focus();
  if (std::exchange(isAtWatchpoint, false))
    return report(stopReply({Reason::Stepped}));
  if (!isLifted)
    return resume(true, 0, 0);
  goHalfway();
  report(stopReply({Reason::Stepped}));
}

void Device::stepRange(uint64_t begin, uint64_t end) { resume(true, begin, end); }

void Device::resume(bool follows, uint64_t begin, uint64_t end) {
  if (isRunning || isUnacknowledged)
    return;
  isRunning = true;
  isAtWatchpoint = false;
  breakpoints.takeLifted(0);
  orders.follows = follows && scene.focus();
  orders.rangeBegin = begin;
  orders.rangeEnd = end;
  if (scene.focus())
    orders.focus = scene.focusedThread();
}

void Device::freeze() {
  if (!isRunning)
    return;
  // gdb may take up a step again, from where it last saw the thread.
  if (!orders.follows && !agentWaits) {
    scene.show(std::nullopt);
    isHalfway = false;
  }
  report(stopReply(0));
}

bool Device::requestInterrupt() {
  uint8_t runsKernel = 0;
  scene.process.read(flagsAddress + offsetof(Flags, runsKernel), &runsKernel, 1);
  orders.interrupts = runsKernel != 0;
  return orders.interrupts;
}

void Device::interrupt() {
  if (isRunning && !requestInterrupt())
    report(stopReply({Reason::Interrupt}));
}

void Device::report(std::string reply) {
  isRunning = false;
  isUnacknowledged = true;
  due = std::move(reply);
}

/// The user may have dropped the step or the breakpoint while the host had stopped.
bool Device::isStale(const Stop &stop) {
  if (stop.reason == Reason::Breakpoint)
    return !breakpoints.has(scene.registers()[kPcRegister]);
  return stop.reason == Reason::Stepped && !orders.follows;
}

/// Ctrl-C may catch a warp in code that belongs to no line. A later turn ends at a better place.
bool Device::defersInterrupt(const Stop &stop) {
  if (stop.reason != Reason::Interrupt || !orders.interrupts || !scene.focus())
    return false;
  const uint64_t pc = scene.registers()[kPcRegister];
  const Library *library = libraries.find(pc);
  return library && ++deferrals <= kMaxDeferrals && library->isBetweenLines(pc);
}

void Device::sendOrders() {
  Orders complete = orders;
  breakpoints.keepOnlyIn(libraries);
  breakpoints.addTo(complete);
  complete.writes = scene.takeWrites();
  agent.send(Tag::Answer, complete);
  agentWaits = isHalfway = false;
  if (!orders.follows)
    scene.show(std::nullopt);
}

std::optional<std::string> Device::settle() {
  if (isRunning && unreported) {
    const Stop stop = *unreported;
    scene.show(std::exchange(unreported, std::nullopt));
    isHalfway = false;
    if (!isStale(stop) && !defersInterrupt(stop)) {
      deferrals = 0;
      orders.interrupts = false;
      isAtWatchpoint = stop.reason == Reason::Watchpoint;
      report(stopReply(stop));
    }
  }
  if (isRunning && libraries.hasChanged() && !orders.follows)
    report(stopReply(0, "library:;"));
  if (isRunning && agentWaits)
    sendOrders();
  return std::exchange(due, std::nullopt);
}

void Device::noteNews() const {
  constexpr uint8_t kTrue = 1;
  if (!agentWaits)
    scene.process.write(flagsAddress + offsetof(Flags, hasNews), &kTrue, 1);
}

} // namespace vx::debug
