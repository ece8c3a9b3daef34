// The CUDA runtime under many threads, and at the ends of a process's life.

#include "runtime/cuda/CompilerApi.h"
#include "tests/runtime/Fixture.h"

#include <array>
#include <csignal>
#include <thread>

#include <sys/wait.h>

namespace vx::test {
namespace {

/// Stands for the host stub of the sample image's kernel.
const char kStub = 0;

cudaError_t launchAdd(int *cell, int amount, cudaStream_t stream = nullptr) {
  void *arguments[] = {&cell, &amount};
  return cudaLaunchKernel(&kStub, 1, 1, arguments, 0, stream);
}

void add(const isa::Launch &launch, MockResult &) {
  const uint64_t arguments = launch.dcrs.address(isa::Dcr::ArgumentsLow);
  *reach<int>(launch, *reach<uint64_t>(launch, arguments)) += *reach<int>(launch, arguments + 8);
}

int *newCell() {
  void *cell = nullptr;
  EXPECT_OK(cudaMalloc(&cell, sizeof(int)));
  EXPECT_OK(cudaMemset(cell, 0, sizeof(int)));
  return static_cast<int *>(cell);
}

int fetch(const int *cell) {
  int value = -1;
  EXPECT_OK(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

class Cuda : public DeviceTest {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    DeviceTest::SetUp();
    const FatBinaryWrapper wrapper{0, 1, file.data(), nullptr};
    binary = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(binary, &kStub, kKernelName, kKernelName, -1, nullptr, nullptr, nullptr,
                           nullptr, nullptr);
    mockKernel() = add;
  }

  void TearDown() override {
    EXPECT_OK(cudaDeviceReset());
    __cudaUnregisterFatBinary(binary);
    DeviceTest::TearDown();
  }

  std::vector<uint8_t> file = isa::writeImage(sampleImage());
  void **binary = nullptr;
};

/// Makes four launches and copies in each round, on every kind of stream in turn.
void work(int rounds, int *total) {
  cudaStream_t streams[] = {nullptr, cudaStreamPerThread, nullptr, nullptr};
  cudaEvent_t event = nullptr;
  ASSERT_OK(cudaStreamCreate(&streams[2]));
  ASSERT_OK(cudaStreamCreateWithFlags(&streams[3], cudaStreamNonBlocking));
  ASSERT_OK(cudaEventCreate(&event));
  for (int round = 0; round < rounds; ++round) {
    cudaStream_t stream = streams[round % 4];
    void *cell = nullptr;
    int value = round;
    ASSERT_OK(cudaMallocAsync(&cell, sizeof value, stream));
    ASSERT_OK(cudaMemcpyAsync(cell, &value, sizeof value, cudaMemcpyHostToDevice, stream));
    ASSERT_OK(launchAdd(static_cast<int *>(cell), 7, stream));
    ASSERT_OK(cudaEventRecord(event, stream));
    stream = streams[(round + 1) % 4];
    ASSERT_OK(cudaStreamWaitEvent(stream, event));
    ASSERT_OK(cudaMemcpyAsync(&value, cell, sizeof value, cudaMemcpyDeviceToHost, stream));
    ASSERT_EQ(value, round + 7);
    ASSERT_OK(launchAdd(total, 1, stream));
    ASSERT_OK(round % 64 ? cudaFreeAsync(cell, stream) : cudaFree(cell));
    if (round % 64 == 0)
      ASSERT_OK(cudaDeviceSynchronize());
  }
  ASSERT_OK(cudaEventDestroy(event));
  ASSERT_OK(cudaStreamDestroy(streams[2]));
  ASSERT_OK(cudaStreamDestroy(streams[3]));
}

TEST_F(Cuda, SixteenThreadsLoseNothingAndLeakNothing) {
  constexpr int kThreads = 16;
  constexpr int kRounds = 100000 / 4 / kThreads + 1;
  int *total = newCell();
  ASSERT_OK(launchAdd(total, 0));
  ASSERT_OK(cudaDeviceSynchronize());
  const uint64_t before = usedBytes();
  // Launches take several turns, so that they overlap.
  mostMockLaunches() = 0;
  mockKernel() = [turns = 0](const isa::Launch &launch, MockResult &result) mutable {
    result.goesOn = ++turns % 3 != 0;
    if (!result.goesOn)
      add(launch, result);
  };
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread &thread : threads)
      thread = std::jthread(work, kRounds, total);
  }
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(fetch(total), kThreads * kRounds);
  EXPECT_GT(mostMockLaunches(), 1U);
  EXPECT_EQ(usedBytes(), before);
}

/// Each round launches a graph of four branches, and destroys it and its stream without waiting.
void launchBranches(int rounds, int *total) {
  int amount = 1;
  void *arguments[] = {static_cast<void *>(&total), &amount};
  const cudaKernelNodeParams params{const_cast<char *>(&kStub), 1, 1, 0, arguments, nullptr};
  cudaGraph_t graph = nullptr;
  ASSERT_OK(cudaGraphCreate(&graph, 0));
  for (cudaGraphNode_t node : std::array<cudaGraphNode_t, 4>{})
    ASSERT_OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
  for (int round = 0; round < rounds; ++round) {
    cudaStream_t stream = nullptr;
    cudaGraphExec_t exec = nullptr;
    ASSERT_OK(cudaStreamCreate(&stream));
    ASSERT_OK(cudaGraphInstantiate(&exec, graph));
    ASSERT_OK(cudaGraphLaunch(exec, round % 2 ? stream : cudaStreamPerThread));
    ASSERT_OK(cudaGraphExecDestroy(exec));
    ASSERT_OK(cudaStreamDestroy(stream));
    if (round % 50 == 0)
      ASSERT_OK(cudaDeviceSynchronize());
  }
  ASSERT_OK(cudaGraphDestroy(graph));
}

TEST_F(Cuda, GraphsOutliveTheirStreamsAndThreads) {
  constexpr int kThreads = 8;
  constexpr int kRounds = 200;
  int *total = newCell();
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread &thread : threads)
      thread = std::jthread(launchBranches, kRounds, total);
  }
  EXPECT_EQ(fetch(total), 4 * kThreads * kRounds);
}

TEST_F(Cuda, TheLastErrorIsEachThreadsOwn) {
  EXPECT_EQ(cudaSetDevice(1), cudaErrorInvalidDevice);
  std::jthread([] { EXPECT_OK(cudaGetLastError()); }).join();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST_F(Cuda, ADestroyedStreamFinishesItsWork) {
  cudaStream_t stream = nullptr;
  std::atomic<bool> isOpen = false;
  int *cell = newCell();
  ASSERT_OK(cudaStreamCreate(&stream));
  const cudaHostFn_t waitForGate = [](void *gate) {
    while (!*static_cast<std::atomic<bool> *>(gate))
      std::this_thread::yield();
  };
  ASSERT_OK(cudaLaunchHostFunc(stream, waitForGate, &isOpen));
  ASSERT_OK(launchAdd(cell, 3, stream));
  ASSERT_OK(cudaStreamDestroy(stream));
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  isOpen = true;
  EXPECT_EQ(fetch(cell), 3);
}

TEST_F(Cuda, ACallbackThatSynchronisesIsRefused) {
  cudaError_t error = cudaSuccess;
  const cudaHostFn_t synchronise = [](void *result) {
    *static_cast<cudaError_t *>(result) = cudaDeviceSynchronize();
  };
  ASSERT_OK(cudaLaunchHostFunc(nullptr, synchronise, &error));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(error, cudaErrorNotPermitted);
}

TEST_F(Cuda, AResetEndsAStickyError) {
  mockKernel() = [](auto &, auto &result) {
    result.fault.kind = isa::FaultKind::IllegalInstruction;
  };
  ASSERT_OK(launchAdd(nullptr, 0));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalInstruction);
  EXPECT_EQ(cudaFree(nullptr), cudaErrorIllegalInstruction);
  ASSERT_OK(cudaDeviceReset());
  EXPECT_EQ(fetch(newCell()), 0);
}

TEST_F(Cuda, ACorruptImageIsRefused) {
  file[100] ^= 1;
  EXPECT_EQ(launchAdd(nullptr, 0), cudaErrorInvalidKernelImage);
}

TEST_F(Cuda, GraphMemoryGoesWithItsGraph) {
  cudaStream_t stream = cudaStreamPerThread;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  void *kept = nullptr;
  void *scratch = nullptr;
  const uint64_t before = usedBytes();
  ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  ASSERT_OK(cudaMallocAsync(&kept, 256, stream));
  ASSERT_OK(cudaMallocAsync(&scratch, 512, stream));
  ASSERT_OK(cudaFreeAsync(scratch, stream));
  ASSERT_OK(cudaStreamEndCapture(stream, &graph));
  ASSERT_OK(cudaGraphInstantiate(&exec, graph));
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaGraphExecDestroy(exec));
  ASSERT_OK(cudaGraphDestroy(graph));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(usedBytes(), before + 256);
  ASSERT_OK(cudaFree(kept));
  EXPECT_EQ(usedBytes(), before);
}

std::atomic<bool> isKernelRunning = false;

/// Starts a kernel that runs until it is stopped, with more work behind it.
void startEndlessWork() {
  mockKernel() = [](const isa::Launch &launch, MockResult &result) {
    isKernelRunning = true;
    while (!*launch.stop)
      std::this_thread::yield();
    result.fault.kind = isa::FaultKind::Interrupted;
  };
  launchAdd(nullptr, 0);
  launchAdd(nullptr, 0);
  cudaLaunchHostFunc(nullptr, [](void *) { std::abort(); }, nullptr);
}

void waitUntilRunning() {
  while (!isKernelRunning)
    std::this_thread::yield();
}

void synchroniseUntilInterrupted() {
  startEndlessWork();
  std::thread([waiter = pthread_self()] {
    waitUntilRunning();
    pthread_kill(waiter, SIGINT);
  }).detach();
  cudaDeviceSynchronize();
}

TEST_F(Cuda, ExitAbandonsWorkInFlightSilently) {
  const auto exitEarly = [] {
    startEndlessWork();
    waitUntilRunning();
    std::exit(3);
  };
  EXPECT_EXIT(exitEarly(), testing::ExitedWithCode(3), "^$");
}

TEST_F(Cuda, ControlCEndsALongKernel) {
  const auto interrupt = [] {
    std::signal(SIGINT, SIG_DFL);
    synchroniseUntilInterrupted();
  };
  EXPECT_EXIT(interrupt(), testing::KilledBySignal(SIGINT), "^$");
}

TEST_F(Cuda, AKernelCanBeUnderTheCallOfExit) {
  // As when a signal handler calls it on the thread that runs the kernel.
  const auto exitInside = [] {
    mockKernel() = [](auto &, auto &) { std::exit(4); };
    launchAdd(nullptr, 0);
    cudaDeviceSynchronize();
    // If another thread runs the kernel, its exit ends the wait before it ends the process.
    std::this_thread::sleep_for(std::chrono::minutes(1));
  };
  EXPECT_EXIT(exitInside(), testing::ExitedWithCode(4), "^$");
}

TEST_F(Cuda, AForkedChildIsRefusedAndLeavesItsParentAlone) {
  int *cell = newCell();
  ASSERT_OK(launchAdd(cell, 1));
  const pid_t child = fork();
  if (child == 0)
    _exit(launchAdd(cell, 1));
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), cudaErrorInitializationError);
  EXPECT_EQ(fetch(cell), 1);
}

} // namespace
} // namespace vx::test
