// What the runtime adds to small operations, each next to a peer that the host does by itself.
// With an argument, the program only starts, runs one kernel and ends, or with "idle" does nothing.

#include "../simx/Timing.cuh"

#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

#include <spawn.h>
#include <sys/wait.h>

__global__ void touch(int *cell) { *cell = 1; }

/// The microseconds of one call, in the best of several batches.
template <class Body> double timeOf(int calls, Body body) {
  Time best;
  for (int batch = 0; batch < 9; ++batch)
    best.keepBest(timeOf([&] {
      for (int call = 0; call < calls; ++call)
        body();
    }));
  return best.wall * 1e6 / calls;
}

/// Hands nothing to another thread and sleeps until it is done, as a simple queue would.
static double timeHandOver() {
  std::mutex mutex;
  std::condition_variable changed;
  enum { kIdle, kBusy, kClosed } state = kIdle;
  std::thread worker([&] {
    std::unique_lock<std::mutex> lock(mutex);
    for (;;) {
      changed.wait(lock, [&] { return state != kIdle; });
      if (state == kClosed)
        return;
      state = kIdle;
      changed.notify_one();
    }
  });
  std::unique_lock<std::mutex> lock(mutex);
  const double time = timeOf(500, [&] {
    state = kBusy;
    changed.notify_one();
    changed.wait(lock, [&] { return state == kIdle; });
  });
  state = kClosed;
  changed.notify_one();
  lock.unlock();
  worker.join();
  return time;
}

static double timeProcess(char *program, const char *mode) {
  char *arguments[] = {program, const_cast<char *>(mode), nullptr};
  return timeOf(5, [&] {
    pid_t child = 0;
    if (posix_spawn(&child, program, nullptr, nullptr, arguments, environ) == 0)
      waitpid(child, nullptr, 0);
  });
}

static void report(const char *what, double time, const char *peer, double peerTime) {
  printf("| %s | %.2f | %s | %.2f | %.2f |\n", what, time, peer, peerTime, time / peerTime);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "idle") == 0)
    return 0;
  constexpr size_t kLarge = 64 << 20;
  int *device = nullptr;
  cudaMalloc(&device, kLarge);
  const auto launchAndWait = [&] {
    touch<<<1, 1>>>(device);
    return cudaDeviceSynchronize();
  };
  if (const cudaError_t error = launchAndWait(); error != cudaSuccess || argc > 1)
    return error;

  printf("| Operation | µs | Peer | µs | Ratio |\n|---|---|---|---|---|\n");
  const double handOver = timeHandOver();
  std::vector<char> host(kLarge), other(kLarge);
  const auto upload = [&](size_t size) {
    cudaMemcpy(device, host.data(), size, cudaMemcpyDefault);
  };
  report("launch and synchronise", timeOf(2000, launchAndWait), "hand-over to a thread", handOver);
  report("copy of 4 bytes", timeOf(2000, [&] { upload(4); }), "hand-over to a thread", handOver);
  report("copy of 64 MiB", timeOf(1, [&] { upload(kLarge); }), "`memcpy`", timeOf(1, [&] {
           memcpy(other.data(), host.data(), kLarge);
           asm volatile("" : : "r"(other.data()) : "memory");
         }));
  report("process with one kernel", timeProcess(argv[0], "once"), "the same, without CUDA calls",
         timeProcess(argv[0], "idle"));
  return cudaGetLastError();
}
