#include "simx/translation/TranslatorProcess.h"

#include "simx/translation/Wire.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace vx::simx::jit {
namespace {

/// Returns 0 or an error number.
int spawn(const std::string &path, int input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
  // The program's own library path and preloads are not meant for it.
  char *const arguments[] = {const_cast<char *>(path.c_str()), nullptr};
  char *const environment[] = {nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, path.c_str(), &actions, nullptr, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  // It forks at once, and that child is the one that works.
  if (error == 0)
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  return error;
}

} // namespace

TranslatorProcess::TranslatorProcess(const std::string &path) : path(path) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start '" + path + "'");
  const int error = spawn(path, ends[1]);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start '" + path + "'");
  }
  socket = ends[0];
}

TranslatorProcess::~TranslatorProcess() {
  hangUp();
  close(socket);
}

void TranslatorProcess::hangUp() const { shutdown(socket, SHUT_RDWR); }

Translation TranslatorProcess::translate(const Request &request) const {
  const std::optional<std::string> answer =
      sendMessage(socket, encode(request)) ? receiveMessage(socket) : std::nullopt;
  if (std::optional<Translation> translation = decodeTranslation(answer.value_or("")))
    return std::move(*translation);
  throw std::runtime_error("'" + path + "', which needs LLVM 22, ended without an answer");
}

} // namespace vx::simx::jit
