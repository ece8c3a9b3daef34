// Child processes and signals. On an interrupt the children have to be gone before their folder is
// removed, or they would put files back; so the handler knows them, and waits for them.

#include "support/tool/Process.h"

#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vx {
namespace {

std::array<std::atomic<pid_t>, 2> children;
std::string doomedDirectory;

// These two run in a signal handler, so they may make only system calls.

/// Links are removed, and never followed.
void removeTree(int parent, const char *name) {
  const int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  alignas(dirent64) char entries[1024];
  ssize_t size = 0;
  while ((size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0) {
    for (ssize_t offset = 0; offset < size;) {
      const auto *entry = reinterpret_cast<const dirent64 *>(entries + offset);
      const llvm::StringRef entryName = entry->d_name;
      if (entryName != "." && entryName != ".." && unlinkat(directory, entry->d_name, 0) != 0)
        removeTree(directory, entry->d_name);
      offset += entry->d_reclen;
    }
  }
  close(directory);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void cleanUp(void *) {
  for (std::atomic<pid_t> &child : children) {
    if (const pid_t pid = child.exchange(0)) {
      kill(pid, SIGTERM);
      waitpid(pid, nullptr, 0);
    }
  }
  removeTree(AT_FDCWD, doomedDirectory.c_str());
}

void handleInterrupt(int number) {
  cleanUp(nullptr);
  llvm::sys::RunInterruptHandlers();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

std::string quote(llvm::StringRef word) {
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("+,-./:=@_").contains(c);
  };
  if (!word.empty() && llvm::all_of(word, isPlain))
    return word.str();
  std::string quoted = "\"";
  for (const char c : word) {
    if (llvm::StringRef("\"$\\`").contains(c))
      quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

llvm::Expected<llvm::sys::ProcessInfo> start(const CapturedCommand &job) {
  const std::string &name = job.command.front();
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program))
    return failure("cannot run '" + name + "': there is no such program");

  const std::vector<llvm::StringRef> arguments(job.command.begin(), job.command.end());
  std::array<std::optional<llvm::StringRef>, 3> redirects;
  if (!job.log.empty()) {
    // LLVM opens the file without truncating it.
    unlink(job.log.c_str());
    redirects[STDERR_FILENO] = job.log;
    if (job.logsOutputToo)
      redirects[STDOUT_FILENO] = job.log;
  }
  std::string reason;
  const llvm::sys::ProcessInfo process =
      llvm::sys::ExecuteNoWait(*program, arguments, std::nullopt, redirects, 0, &reason);
  if (process.Pid == llvm::sys::ProcessInfo::InvalidPid)
    return failure("cannot run '" + name + "': " + reason);
  return process;
}

} // namespace

std::string formatCommand(llvm::ArrayRef<std::string> command) {
  return llvm::join(llvm::map_range(command, quote), " ");
}

llvm::Expected<bool> runTogether(llvm::ArrayRef<CapturedCommand> commands) {
  llvm::Error errors = llvm::Error::success();
  std::vector<llvm::sys::ProcessInfo> processes;
  for (const CapturedCommand &command : commands) {
    auto process = start(command);
    if (!process) {
      errors = joinErrors(std::move(errors), process.takeError());
      break;
    }
    children.at(processes.size()) = process->Pid;
    processes.push_back(*process);
  }

  bool allSucceeded = true;
  for (const auto &[index, process] : llvm::enumerate(processes)) {
    std::string reason;
    const int status = llvm::sys::Wait(process, std::nullopt, &reason).ReturnCode;
    children[index] = 0;
    allSucceeded &= status == 0;
    if (status < 0) {
      const llvm::StringRef name = llvm::sys::path::filename(commands[index].command.front());
      errors = joinErrors(std::move(errors), failure("'" + name + "' did not finish: " + reason));
    }
  }
  if (errors)
    return errors;
  return allSucceeded;
}

llvm::Error runCommand(const Command &command) {
  llvm::Expected<bool> succeeded = runTogether({{command, ""}});
  if (!succeeded)
    return succeeded.takeError();
  return *succeeded ? llvm::Error::success() : reportedFailure();
}

void removeOnSignal(const std::string &directory) {
  constexpr int kInterrupts[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
  doomedDirectory = directory;
  llvm::sys::AddSignalHandler(cleanUp, nullptr);
  for (const int number : kInterrupts)
    if (std::signal(number, handleInterrupt) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

} // namespace vx
