// vxgdb-stub: gdb starts it, and speaks the remote protocol through its standard input and output.
// It opens no port. The agent reaches it through a socket in a folder of its own, which also holds
// the ELF files that gdb reads.

#include "support/tool/Files.h"
#include "support/tool/Process.h"
#include "support/tool/Report.h"
#include "tools/vxgdb/stub/Packets.h"
#include "tools/vxgdb/stub/Server.h"

#include "llvm/Support/FileSystem.h"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace vx::debug {
namespace {

void notifyOfStop(Device &device) {
  if (const std::optional<std::string> reply = device.settle())
    Packets::notify("Stop:" + *reply);
}

/// False once gdb has gone.
bool answerPackets(Packets &packets, Server &server, Device &device) {
  if (!packets.receive())
    return false;
  while (const std::optional<std::string> packet = packets.take()) {
    if (*packet == "k")
      return false;
    Packets::reply(server.answer(*packet));
    if (*packet == "QStartNoAckMode")
      packets.stopAcknowledging();
    notifyOfStop(device);
  }
  return true;
}

llvm::Error serve(const std::string &folder) {
  const Descriptor listener = chmod(folder.c_str(), S_IRWXU) == 0 ? listenIn(folder) : Descriptor();
  if (!listener)
    return failure("cannot make a socket in '" + folder + "': " + std::strerror(errno));
  Device device(folder);
  Server server(device, folder);
  Packets packets;
  for (;;) {
    pollfd sources[] = {{device.agentDescriptor(), POLLIN, 0},
                        {listener.get(), POLLIN, 0},
                        {STDIN_FILENO, POLLIN, 0}};
    poll(sources, std::size(sources), -1);
    const auto &[agent, newcomer, gdb] = sources;
    // What the program has said comes first, so that gdb sees the memory that it has allocated.
    if (agent.revents != 0)
      device.hearAgent();
    else if (newcomer.revents != 0)
      device.offerAgent(acceptFrom(listener));
    else if (gdb.revents != 0 && !answerPackets(packets, server, device))
      return llvm::Error::success();
    notifyOfStop(device);
  }
}

llvm::Error run() {
  umask(S_IRWXG | S_IRWXO);
  llvm::Expected<std::string> created = createTemporaryDirectory("vxgdb");
  if (!created)
    return created.takeError();
  const std::string folder = realPath(*created);
  removeOnSignal(folder);
  std::signal(SIGPIPE, SIG_IGN);
  llvm::Error error = serve(folder);
  // LLVM removes no socket.
  unlink(joinPath(folder, kSocketName).c_str());
  std::ignore = llvm::sys::fs::remove_directories(folder);
  return error;
}

} // namespace
} // namespace vx::debug

int main() { return vx::reportOutcome("vxgdb", vx::debug::run()); }
