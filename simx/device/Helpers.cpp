#include "simx/device/Helpers.h"

#include <system_error>
#include <unistd.h>
#include <utility>

namespace vx::simx {

Helpers::~Helpers() {
  forgetCrewAfterFork();
  if (!crew)
    return;
  {
    const std::lock_guard lock(crew->mutex);
    crew->closing = true;
  }
  crew->invited.notify_all();
  for (std::thread &thread : crew->threads)
    thread.join();
}

void Helpers::forgetCrewAfterFork() {
  // Threads that do not exist can be neither joined nor destroyed, so the child leaks them.
  if (const pid_t current = getpid(); std::exchange(process, current) != current)
    std::ignore = crew.release();
}

void Helpers::invite(const Job &job, unsigned count) {
  forgetCrewAfterFork();
  if (!crew)
    crew = std::make_unique<Crew>();
  {
    const std::lock_guard lock(crew->mutex);
    crew->job = &job;
    crew->wanted = count;
    ++crew->jobNumber;
  }
  isInviting = true;
  crew->invited.notify_all();
  try {
    while (crew->threads.size() < count)
      crew->threads.emplace_back(&Crew::serve, crew.get(), crew->threads.size());
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
    // The host allows no more threads, and the job needs none.
  }
}

void Helpers::finish() {
  if (!std::exchange(isInviting, false))
    return;
  std::unique_lock lock(crew->mutex);
  crew->wanted = 0;
  crew->done.wait(lock, [this] { return crew->busy == 0; });
}

void Helpers::Crew::serve(unsigned number) {
  std::unique_lock lock(mutex);
  for (uint64_t lastJob = 0;;) {
    invited.wait(lock, [&] { return closing || (number < wanted && jobNumber != lastJob); });
    if (closing)
      return;
    lastJob = jobNumber;
    const Job &current = *job;
    ++busy;
    lock.unlock();
    current(number);
    lock.lock();
    if (--busy == 0)
      done.notify_one();
  }
}

} // namespace vx::simx
