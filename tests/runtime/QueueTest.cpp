// Queues and events: order, waiting, and how errors travel.

#include "tests/runtime/Fixture.h"

#include <filesystem>
#include <thread>

namespace vx::test {
namespace {

constexpr uint64_t kForever = VX_TIMEOUT_INFINITE;

class Queues : public DeviceTest {
protected:
  /// Enqueues a launch that traps, and returns its event.
  vx_event_h enqueueTrap(vx_queue_h target) {
    mockKernel() = [](auto &, MockResult &result) { result.fault.kind = isa::FaultKind::Trap; };
    const vx_launch_info_t launch = launchOf(kernel);
    vx_event_h *event = newEvent();
    EXPECT_OK(vx_enqueue_launch(target, &launch, 0, nullptr, event));
    return *event;
  }

  static void recordStatus(void *statuses, vx_result_t status) {
    static_cast<std::vector<vx_result_t> *>(statuses)->push_back(status);
  }
};

TEST_F(Queues, AnEventNeverFalls) {
  vx_event_h event = makeEvent();
  uint64_t value = 0;
  ASSERT_OK(vx_event_signal(event, 5));
  ASSERT_OK(vx_event_signal(event, 3));
  ASSERT_OK(vx_event_get_value(event, &value));
  EXPECT_EQ(value, 5U);
  EXPECT_OK(vx_event_wait_values(1, &event, &value, 0));
  EXPECT_EQ(vx_event_wait_value(event, 6, 1000), VX_ERR_TIMEOUT);
}

TEST_F(Queues, EnqueuingNeverBlocksAndTheHostIsReadLate) {
  vx_event_h gate = makeEvent();
  vx_buffer_h buffer = makeBuffer(sizeof(int));
  int source = 1;
  int copy = 0;
  ASSERT_OK(vx_enqueue_write(queue, buffer, 0, &source, sizeof(int), 1, &gate, nullptr));
  ASSERT_OK(vx_enqueue_read(queue, &copy, buffer, 0, sizeof(int), UNORDERED));
  EXPECT_EQ(vx_queue_finish(queue, 1000000), VX_ERR_TIMEOUT);
  source = 2;
  ASSERT_OK(vx_event_signal(gate, 1));
  ASSERT_OK(finish());
  EXPECT_EQ(copy, 2);
}

TEST_F(Queues, WorkRunsWithNobodyWaitingAlsoAfterTheWorkerHasSlept) {
  std::atomic<int> launches = 0;
  mockKernel() = [&](auto &, auto &) { ++launches; };
  const vx_launch_info_t launch = launchOf(kernel);
  for (int round = 1; round <= 3; ++round) {
    ASSERT_OK(vx_enqueue_launch(queue, &launch, UNORDERED));
    while (launches < round)
      std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_OK(finish());
  EXPECT_EQ(launches, 3);
}

TEST_F(Queues, TwoQueuesTakeTurnsOnATimeline) {
  vx_queue_h other = makeQueue();
  vx_event_h timeline = makeEvent();
  constexpr uint64_t kTurns = 200;
  for (uint64_t turn = 0; turn < kTurns; ++turn) {
    ASSERT_OK(vx_enqueue_wait_value(turn % 2 ? queue : other, timeline, turn + 1, UNORDERED));
    ASSERT_OK(vx_enqueue_signal(turn % 2 ? queue : other, timeline, turn + 2, UNORDERED));
  }
  EXPECT_EQ(vx_event_wait_value(timeline, 1, 0), VX_ERR_TIMEOUT);
  ASSERT_OK(vx_event_signal(timeline, 1));
  ASSERT_OK(finish());
  EXPECT_OK(vx_event_wait_value(timeline, kTurns + 1, 0));
}

TEST_F(Queues, ACommandKeepsItsBufferAlive) {
  vx_event_h gate = makeEvent();
  vx_buffer_h buffer = nullptr;
  const uint64_t before = usedBytes();
  ASSERT_OK(vx_buffer_create(device, 256, 0, &buffer));
  ASSERT_OK(vx_enqueue_fill_buffer(queue, buffer, 0, 256, "x", 1, 1, &gate, nullptr));
  ASSERT_OK(vx_buffer_release(buffer));
  EXPECT_EQ(usedBytes(), before + 256);
  ASSERT_OK(vx_event_signal(gate, 1));
  ASSERT_OK(finish());
  EXPECT_EQ(usedBytes(), before);
}

TEST_F(Queues, AnErrorSkipsOnlyWhatWaitsForIt) {
  vx_event_h failed = enqueueTrap(queue);
  vx_event_h timeline = makeEvent();
  std::vector<vx_result_t> statuses;
  ASSERT_OK(vx_enqueue_host_call(queue, recordStatus, &statuses, 1, &failed, nullptr));
  ASSERT_OK(vx_enqueue_host_call(queue, recordStatus, &statuses, UNORDERED));
  ASSERT_OK(vx_enqueue_signal(queue, timeline, 1, 1, &failed, nullptr));
  EXPECT_EQ(vx_event_wait_value(failed, 1, kForever), VX_ERR_DEVICE_LOST);
  EXPECT_EQ(vx_event_wait_value(timeline, 1, kForever), VX_ERR_DEVICE_LOST);
  EXPECT_EQ(finish(), VX_ERR_DEVICE_LOST);
  EXPECT_OK(finish());
  EXPECT_EQ(statuses, (std::vector{VX_ERR_DEVICE_LOST, VX_SUCCESS}));
}

TEST_F(Queues, AQueueCanStopAtAFaultUntilAReset) {
  queue = makeQueue(VX_QUEUE_STOP_ON_FAULT);
  enqueueTrap(queue);
  std::vector<vx_result_t> statuses;
  for (const vx_result_t expected : {VX_ERR_DEVICE_LOST, VX_SUCCESS}) {
    ASSERT_OK(vx_enqueue_host_call(queue, recordStatus, &statuses, UNORDERED));
    EXPECT_EQ(finish(), expected);
    EXPECT_EQ(statuses.back(), expected);
    ASSERT_OK(vx_device_reset(device));
  }
}

TEST_F(Queues, ACommandCannotWaitForItsOwnQueueButMayReleaseIt) {
  vx_queue_h own = nullptr;
  vx_event_h gate = makeEvent();
  vx_event_h *last = newEvent();
  const vx_host_function_t waitAndRelease = [](void *handle, vx_result_t) {
    EXPECT_EQ(vx_queue_finish(static_cast<vx_queue_h>(handle), kForever), VX_ERR_NOT_SUPPORTED);
    EXPECT_OK(vx_queue_release(static_cast<vx_queue_h>(handle)));
  };
  ASSERT_OK(vx_queue_create(device, nullptr, &own));
  ASSERT_OK(vx_enqueue_host_call(own, waitAndRelease, own, 1, &gate, nullptr));
  ASSERT_OK(vx_enqueue_barrier(own, 0, nullptr, last));
  ASSERT_OK(vx_event_signal(gate, 1));
  EXPECT_OK(vx_event_wait_value(*last, 1, kForever));
}

TEST_F(Queues, AQueueThatStopsAtAFaultSkipsAWaitForAValue) {
  queue = makeQueue(VX_QUEUE_STOP_ON_FAULT);
  enqueueTrap(queue);
  ASSERT_OK(vx_enqueue_wait_value(queue, makeEvent(), 1, UNORDERED));
  EXPECT_EQ(finish(), VX_ERR_DEVICE_LOST);
}

TEST_F(Queues, ManyQueuesNeedFewThreads) {
  constexpr int kQueues = 20000;
  vx_event_h gate = makeEvent();
  std::atomic<int> calls = 0;
  const vx_host_function_t count = [](void *counter, vx_result_t) {
    ++*static_cast<std::atomic<int> *>(counter);
  };
  const vx_launch_info_t launch = launchOf(kernel);
  for (int made = 0; made < kQueues; ++made) {
    vx_queue_h each = makeQueue();
    ASSERT_OK(vx_enqueue_launch(each, &launch, 1, &gate, nullptr));
    ASSERT_OK(vx_enqueue_host_call(each, count, &calls, UNORDERED));
  }
  ASSERT_OK(vx_event_signal(gate, 1));
  while (calls < kQueues)
    std::this_thread::yield();
  EXPECT_LT(std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")),
            kQueues / 20);
}

TEST_F(Queues, ACallbackThatBlocksHoldsUpNoOtherQueue) {
  vx_event_h gate = makeEvent();
  const vx_host_function_t block = [](void *event, vx_result_t) {
    EXPECT_OK(vx_event_wait_value(static_cast<vx_event_h>(event), 1, 60'000'000'000));
  };
  std::vector<vx_queue_h> blocked(100);
  for (vx_queue_h &each : blocked)
    ASSERT_OK(vx_enqueue_host_call(each = makeQueue(), block, gate, UNORDERED));
  std::vector<vx_result_t> statuses;
  vx_queue_h other = makeQueue();
  vx_event_h *filled = newEvent();
  ASSERT_OK(vx_enqueue_host_call(other, recordStatus, &statuses, UNORDERED));
  ASSERT_OK(
      vx_enqueue_fill_buffer(other, makeBuffer(1 << 20), 0, 1 << 20, "x", 1, 0, nullptr, filled));
  ASSERT_OK(vx_enqueue_barrier(queue, 1, filled, nullptr));
  EXPECT_OK(run(launchOf(kernel), {}));
  EXPECT_EQ(statuses.size(), 1U);
  EXPECT_OK(vx_event_signal(gate, 1));
  for (vx_queue_h each : blocked)
    EXPECT_OK(vx_queue_finish(each, kForever));
}

TEST_F(Queues, RefusesBadWaitLists) {
  vx_event_h none = nullptr;
  EXPECT_EQ(vx_enqueue_barrier(queue, 1, nullptr, nullptr), VX_ERR_INVALID_VALUE);
  EXPECT_EQ(vx_enqueue_barrier(queue, 1, &none, nullptr), VX_ERR_INVALID_HANDLE);
}

TEST_F(Queues, OnlyAProfilingQueueGivesProfiles) {
  vx_event_h *plain = newEvent();
  vx_event_h *profiled = newEvent();
  vx_profile_info_t times{};
  ASSERT_OK(vx_enqueue_barrier(queue, 0, nullptr, plain));
  ASSERT_OK(vx_enqueue_barrier(makeQueue(VX_QUEUE_PROFILING_ENABLE), 1, plain, profiled));
  ASSERT_OK(vx_event_wait_value(*profiled, 1, kForever));
  EXPECT_EQ(vx_event_get_profiling(*plain, &times), VX_ERR_NOT_SUPPORTED);
  ASSERT_OK(vx_event_get_profiling(*profiled, &times));
  EXPECT_TRUE(0 < times.queued_ns && times.queued_ns <= times.submit_ns &&
              times.submit_ns <= times.start_ns && times.start_ns <= times.end_ns);
}

TEST_F(Queues, ElapsedTimeIsTheHostsUntilTheBackendModelsTime) {
  const auto timeLaunch = [&](uint64_t cycles) {
    vx_event_h *start = newEvent();
    vx_event_h *end = newEvent();
    int64_t elapsedNs = 0;
    EXPECT_OK(vx_enqueue_barrier(queue, 0, nullptr, start));
    EXPECT_OK(run(launchOf(kernel), [&](auto &, MockResult &result) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      result.cycles = cycles;
    }));
    EXPECT_OK(vx_enqueue_barrier(queue, 0, nullptr, end));
    EXPECT_OK(finish());
    EXPECT_OK(vx_event_get_elapsed(*start, *end, &elapsedNs));
    return elapsedNs;
  };
  EXPECT_GE(timeLaunch(0), 1000000);
  EXPECT_EQ(timeLaunch(isa::DeviceShape{}.clockMhz * 3), 3000);
}

} // namespace
} // namespace vx::test
