// calls [FUNCTION...]: prints a line of statuses for each function, or for all. With --list, names
// them.
//
// A case is the valid call, that call during a capture, or that call with one argument null, stale
// or too large. Each runs in a child process, since on a GPU some crash and stale handles do
// damage.

#include "Calls.h"

#include <algorithm>
#include <cstdio>
#include <span>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr unsigned kSecondsForCase = 60;
constexpr uint64_t kLargeSize = 1ULL << 50;
constexpr uint64_t kLargeInt = 0x7FFF0003;

enum class Flaw { None, Capture, Null, Large, Stale };
constexpr const char *kFlawNames[] = {"valid", "capture", "null", "large", "stale"};

struct Case {
  Flaw flaw;
  size_t argument = 0;
  char result[16] = "crash";
};

/// In memory that the parent and its children share.
struct Progress {
  size_t count = 0;
  size_t begun = 0;
  Case cases[64] = {};

  void add(Flaw flaw, size_t argument = 0) { cases[count++] = {flaw, argument}; }
};

uint64_t valueOf(const Argument &argument) {
  uint64_t value = 0;
  std::memcpy(&value, argument.bytes, sizeof value);
  return value;
}

void useDevice() {
  cudaSetDevice(0);
  cudaFree(nullptr);
  cudaGetLastError();
}

void listCases(const Call &call, Progress &progress) {
  World world;
  const Arguments arguments = call.makeArguments(world);
  world.endCapture();
  progress.add(Flaw::None);
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument &argument = arguments[index];
    if (argument.kind == Kind::Other)
      continue;
    const bool isObject = valueOf(argument) != 0 && world.staleFormOf(valueOf(argument));
    progress.add(argument.kind == Kind::Pointer || isObject ? Flaw::Null : Flaw::Large, index);
    if (isObject)
      progress.add(Flaw::Stale, index);
  }
  progress.add(Flaw::Capture);
  std::stable_partition(progress.cases, progress.cases + progress.count,
                        [](const Case &one) { return one.flaw != Flaw::Stale; });
}

void spoil(Argument &argument, Flaw flaw, World &world) {
  uint64_t value = 0;
  if (flaw == Flaw::Large)
    value = argument.size == sizeof value ? kLargeSize : kLargeInt;
  if (flaw == Flaw::Stale) {
    World other;
    value = world.staleFormOf(valueOf(argument))(other);
  }
  std::memcpy(argument.bytes, &value, sizeof value);
}

/// Returns whether the process is fit for another case.
bool run(const Call &call, Case &one) {
  useDevice();
  // Queued work may outlast the case.
  World &world = *new World;
  Arguments arguments = call.makeArguments(world);
  world.finishPreparing();
  if (one.flaw == Flaw::Capture)
    world.capturingStream();
  else if (one.flaw != Flaw::None)
    spoil(arguments[one.argument], one.flaw, world);
  cudaGetLastError();

  const int status = call.invoke(arguments);
  const int end = world.endCapture();
  const bool isSound = cudaDeviceSynchronize() == cudaSuccess;
  if (one.flaw == Flaw::Capture)
    std::snprintf(one.result, sizeof one.result, "%d/%d", status, end);
  else
    std::snprintf(one.result, sizeof one.result, "%d", status);
  return isSound && one.flaw != Flaw::Stale;
}

[[noreturn]] void runChild(const Call &call, Progress &progress) {
  alarm(kSecondsForCase);
  useDevice();
  if (progress.count == 0)
    listCases(call, progress);
  while (progress.begun < progress.count && run(call, progress.cases[progress.begun++]))
    alarm(kSecondsForCase);
  _exit(0);
}

void report(const Call &call, Progress &progress) {
  progress = {};
  for (size_t before = SIZE_MAX;
       progress.begun != before && progress.begun < std::max<size_t>(progress.count, 1);) {
    before = progress.begun;
    if (fork() == 0)
      runChild(call, progress);
    wait(nullptr);
  }
  std::string line = call.name;
  for (const Case &one : std::span(progress.cases, progress.count)) {
    line += std::string(" ") + kFlawNames[static_cast<int>(one.flaw)];
    if (one.flaw > Flaw::Capture)
      line += std::to_string(one.argument + 1);
    line += std::string("=") + one.result;
  }
  std::puts(line.c_str());
  std::fflush(stdout);
}

} // namespace

int main(int count, char **words) {
  const std::vector<std::string> wanted(words + 1, words + count);
  auto *progress = static_cast<Progress *>(
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (const std::vector<Call> &table : {runtimeCalls(), driverCalls()}) {
    for (const Call &call : table) {
      if (std::ranges::count(wanted, "--list") > 0)
        std::puts(call.name);
      else if (wanted.empty() || std::ranges::count(wanted, call.name) > 0)
        report(call, *progress);
    }
  }
}
