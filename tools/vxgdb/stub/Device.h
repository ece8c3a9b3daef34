// The device as one thread of gdb's, which runs and stops.
//
// To get past a breakpoint or a watchpoint, gdb lifts it and steps the thread while all others are
// frozen, and so is the simulator. Such a step is therefore only pretended. At a breakpoint the pc
// moves *halfway* through the instruction, which runs when the program does. A watchpoint is
// reported after its instruction, so there the pc need not move.
#pragma once

#include "tools/vxgdb/stub/Breakpoints.h"
#include "tools/vxgdb/stub/Scene.h"

namespace vx::debug {

class Device {
public:
  explicit Device(const std::string &folder) : libraries(folder) {}

  Libraries libraries;
  Breakpoints breakpoints;
  Scene scene{libraries};

  // The agent's side.
  void offerAgent(Descriptor socket);
  int agentDescriptor() const { return agent.descriptor(); }
  void hearAgent();

  // gdb's side.
  void proceed();
  void stepInstruction();
  void stepRange(uint64_t begin, uint64_t end);
  /// At once, as it is.
  void freeze();
  /// Has the next warp that runs stop. False if no kernel runs.
  bool requestInterrupt();
  /// The same, or at once if there is none.
  void interrupt();

  /// Has an agent that runs ask for its orders.
  void noteNews() const;

  std::array<uint64_t, kRegisters> registers() const;
  void goHalfway() { isHalfway = scene.focus().has_value(); }
  bool moveFocus(Thread thread);

  /// Lets the agent go on if it may. Gives the stop reply that gdb is to be notified of, if any.
  std::optional<std::string> settle();
  /// gdb has taken that reply. Until then it cannot have meant to resume.
  void acknowledge() { isUnacknowledged = false; }

private:
  void handle(const Message &message);
  void dropAgent();
  void resume(bool follows, uint64_t begin, uint64_t end);
  void report(std::string reply);
  bool isStale(const Stop &stop);
  bool defersInterrupt(const Stop &stop);
  void sendOrders();

  Channel agent;
  uint64_t flagsAddress = 0; ///< In the process.
  bool agentWaits = false;
  std::optional<Stop> unreported;

  bool isRunning = false;
  bool isUnacknowledged = false;
  bool isHalfway = false;
  bool isAtWatchpoint = false;
  unsigned deferrals = 0;
  Orders orders;
  std::optional<std::string> due;
};

} // namespace vx::debug
