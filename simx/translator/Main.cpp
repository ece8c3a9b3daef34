// simx-translator: answers each Request on the socket that is its standard input with a
// Translation.
//
// It is a process of its own so that the user's program never holds LLVM. That program can then
// exit or fork in the middle of a translation, and may bring an LLVM of another version.
#include "simx/translation/Wire.h"
#include "simx/translator/Translate.h"

#include <poll.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace {

/// Nobody wants a translation once the program has gone.
void exitOnHangUp() {
  pollfd socket{STDIN_FILENO, POLLRDHUP, 0};
  TEMP_FAILURE_RETRY(poll(&socket, 1, -1));
  _exit(0);
}

} // namespace

int main() {
  using namespace vx::simx::jit;
  // The program's `wait` must not find a child that it knows nothing of, nor its pipes stay open.
  if (fork() != 0)
    _exit(0);
  setpgid(0, 0); // Ctrl-C is for the program.
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
  std::thread(exitOnHangUp).detach();

  while (const std::optional<std::string> message = receiveMessage(STDIN_FILENO)) {
    const std::optional<Request> request = decodeRequest(*message);
    if (!request || !sendMessage(STDIN_FILENO, encode(translate(*request))))
      _exit(1);
  }
  _exit(0);
}
