#include "simx/device/ThreadPool.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace vx::simx {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex);
    isClosing = true;
  }
  invited.notify_all();
  for (std::thread &thread : threads)
    thread.join();
}

void ThreadPool::invite(uint64_t count) {
  if (count == 0)
    return;
  const std::lock_guard lock(mutex);
  invitations = std::min<uint64_t>(std::max<uint64_t>(invitations, count), capacity());
  fillInvitations();
}

bool ThreadPool::inviteIdleThread() {
  const std::lock_guard lock(mutex);
  if (busy + invitations >= capacity())
    return false;
  ++invitations;
  fillInvitations();
  return true;
}

unsigned ThreadPool::capacity() {
  if (findCapacity)
    knownCapacity = std::exchange(findCapacity, nullptr)();
  return knownCapacity;
}

void ThreadPool::fillInvitations() {
  for (unsigned count = 0; count < invitations; ++count)
    invited.notify_one();
  try {
    while (!isClosing && threads.size() < std::min(busy + invitations, capacity()))
      threads.emplace_back(&ThreadPool::serve, this, threads.size());
  } catch (const std::system_error &) {
    // The host allows no more threads, and the job needs none.
    knownCapacity = threads.size();
  }
}

void ThreadPool::serve(unsigned number) {
  std::unique_lock lock(mutex);
  while (true) {
    invited.wait(lock, [this] { return isClosing || invitations != 0; });
    if (isClosing)
      return;
    --invitations;
    ++busy;
    lock.unlock();
    job(number);
    lock.lock();
    --busy;
  }
}

} // namespace vx::simx
