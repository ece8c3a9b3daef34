// The environment names the library and a folder for its records, so both reach any process that
// the program starts. While the program runs, signals are blocked and taken with sigtimedwait:
// there is no handler, and the same wait paces the reading of records.

#include "tools/common/Attach.h"

#include "support/tool/Files.h"
#include "support/tool/Report.h"
#include "tools/common/Records.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vx::tools {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char *kLibraryVariable = "VORTEX_TOOL";
constexpr int kPassedSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
constexpr timespec kPollInterval{.tv_sec = 0, .tv_nsec = 50'000'000};
constexpr int kSignalStatusBase = 128;

/// Holds back signals for as long as it lives.
class SignalWaiter {
public:
  SignalWaiter() {
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    // A handler that prints must not die of a closed pipe while the program's folder exists.
    sigaddset(&awaited, SIGPIPE);
    for (const int number : kPassedSignals)
      sigaddset(&awaited, number);
    sigprocmask(SIG_BLOCK, &awaited, &previous);
    // If it were ignored, the program's status would be lost.
    std::signal(SIGCHLD, SIG_DFL);
  }
  SignalWaiter(const SignalWaiter &) = delete;
  SignalWaiter &operator=(const SignalWaiter &) = delete;

  ~SignalWaiter() {
    // Those that are still pending were meant for the program.
    const timespec none{};
    while (sigtimedwait(&awaited, nullptr, &none) > 0) {
    }
    restoreMask();
  }

  void restoreMask() const { sigprocmask(SIG_SETMASK, &previous, nullptr); }

  /// Waits a little, and passes on a signal that another process has sent. One from the terminal
  /// has reached the program already.
  void waitOnBehalfOf(pid_t program) const {
    siginfo_t info{};
    const int number = sigtimedwait(&awaited, &info, &kPollInterval);
    if (llvm::is_contained(kPassedSignals, number) && info.si_code != SI_KERNEL &&
        info.si_pid != program)
      kill(program, number);
  }

private:
  sigset_t awaited{};
  sigset_t previous{};
};

[[noreturn]] void becomeProgram(const AttachedRun &run, int errorPipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (run.divertsOutput)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  for (const auto &[name, value] : run.environment)
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  std::vector<char *> arguments;
  arguments.reserve(run.command.size() + 1);
  for (const std::string &word : run.command)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());

  const int error = errno;
  std::ignore = write(errorPipe, &error, sizeof error);
  _exit(EXIT_FAILURE);
}

llvm::Error cannotRun(const std::string &program, int error) {
  const bool lacksFolder = error == ENOENT && !llvm::StringRef(program).contains('/');
  const std::string hint = lacksFolder && fs::exists(program)
                               ? "\n  note: for the file in this folder, write ./" + program
                               : "";
  return failure("cannot run '" + program + "': " + std::strerror(error) + hint);
}

llvm::Expected<pid_t> start(const AttachedRun &run, const SignalWaiter &signals) {
  // A successful exec closes the pipe, and a failed one sends its errno.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return cannotRun(run.command.front(), errno);
  const pid_t program = fork();
  if (program == 0) {
    signals.restoreMask();
    becomeProgram(run, ends[1]);
  }

  int error = program < 0 ? errno : 0;
  close(ends[1]);
  if (read(ends[0], &error, sizeof error) > 0)
    waitpid(program, nullptr, 0);
  close(ends[0]);
  if (error != 0)
    return cannotRun(run.command.front(), error);
  return program;
}

llvm::Expected<Outcome> follow(const AttachedRun &run, const SignalWaiter &signals,
                               RecordReader &reader, RecordHandler handler) {
  llvm::Expected<pid_t> program = start(run, signals);
  if (!program)
    return program.takeError();

  int status = 0;
  for (bool hasEnded = false; !hasEnded;) {
    signals.waitOnBehalfOf(*program);
    hasEnded = waitpid(*program, &status, WNOHANG) != 0;
    reader.poll(handler);
  }
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return Outcome{.exitStatus = signal != 0 ? kSignalStatusBase + signal : WEXITSTATUS(status),
                 .signal = signal,
                 .attachedProcesses = reader.processCount()};
}

} // namespace

llvm::Expected<std::string> findInLib(const std::string &name) {
  static int anchor = 0;
  const std::string tool = fs::getMainExecutable("", &anchor);
  const llvm::StringRef root = llvm::sys::path::parent_path(llvm::sys::path::parent_path(tool));
  std::string path = joinPath(root, "lib/" + name);
  if (!fs::exists(path))
    return failure("the installation lacks '" + path + "'");
  return path;
}

std::string Outcome::describe() const {
  if (signal == 0)
    return "exited with status " + std::to_string(exitStatus);
  return "was killed by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

llvm::Expected<Outcome> runAttached(const AttachedRun &run, RecordHandler handler) {
  llvm::Expected<std::string> library = findInLib(run.library);
  if (!library)
    return library.takeError();

  const SignalWaiter signals;
  llvm::Expected<std::string> created = createTemporaryDirectory("vxcc-records");
  if (!created)
    return created.takeError();
  // The program may change its working directory.
  const std::string folder = realPath(*created);

  AttachedRun complete = run;
  complete.environment.emplace_back(kLibraryVariable, *library);
  complete.environment.emplace_back(kRecordFolderVariable, folder);
  RecordReader reader(folder);
  llvm::Expected<Outcome> outcome = follow(complete, signals, reader, handler);
  std::ignore = fs::remove_directories(folder);
  return outcome;
}

} // namespace vx::tools
