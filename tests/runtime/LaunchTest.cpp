// What a backend is handed for each kind of image, and what the user is told afterwards.

#include "isa/image/ImageHeader.h"
#include "isa/image/LaunchDescriptor.h"
#include "isa/image/PrintBuffer.h"
#include "tests/runtime/Fixture.h"

#include <vortex.h>

#include <cstring>
#include <set>
#include <thread>

namespace vx::test {
namespace {

using isa::Dcr;
using testing::internal::CaptureStderr;
using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStderr;
using testing::internal::GetCapturedStdout;

uint64_t startOf(const isa::Launch &launch) { return launch.imageAddress; }

const isa::LaunchDescriptor &descriptorOf(const isa::Launch &launch) {
  return reach<isa::LaunchDescriptor>(launch, launch.dcrs.address(Dcr::ArgumentsLow))[-1];
}

isa::PrintBuffer &printBufferOf(const isa::Launch &launch) {
  return *reach<isa::PrintBuffer>(launch, descriptorOf(launch).printBuffer, true);
}

void print(const isa::Launch &launch, isa::PrintKind kind, const char (&text)[8]) {
  isa::PrintBuffer &buffer = printBufferOf(launch);
  auto *record = reinterpret_cast<isa::PrintRecord *>(&buffer + 1) + buffer.used / 8;
  *record = {16, kind};
  std::memcpy(record + 1, text, sizeof text);
  buffer.used += 16;
}

class Launches : public DeviceTest {
protected:
  vx_kernel_h loadChanged(void (*change)(isa::Image &image)) {
    isa::Image image = sampleImage();
    change(image);
    return loadKernel(isa::writeImage(image));
  }

  /// Expects the launch to end in that fault, and returns what went to standard error.
  std::string runToFault(vx_fault_e expected, const MockKernel &body) {
    CaptureStderr();
    EXPECT_EQ(run(launchOf(kernel), body), VX_ERR_DEVICE_LOST);
    vx_fault_e fault = VX_FAULT_NONE;
    EXPECT_OK(vx_device_get_fault(device, &fault));
    EXPECT_EQ(fault, expected);
    return GetCapturedStderr();
  }
};

TEST_F(Launches, SetsTheRegistersAndTheDescriptor) {
  const char arguments[] = "arguments";
  const vx_launch_info_t info{sizeof info, nullptr,   kernel,    arguments, sizeof arguments,
                              2,           {7, 3, 9}, {5, 4, 9}, 100,       {}};
  EXPECT_OK(run(info, [](const isa::Launch &launch, auto &) {
    const std::pair<Dcr, uint32_t> expected[] = {
        {Dcr::GridDimX, 7},    {Dcr::GridDimY, 3},      {Dcr::GridDimZ, 1},
        {Dcr::BlockDimZ, 1},   {Dcr::BlockThreads, 20}, {Dcr::WarpStepX, 2},
        {Dcr::WarpStepY, 2},   {Dcr::WarpStepZ, 0},     {Dcr::SharedBytes, 448},
        {Dcr::ClusterDimX, 1}, {Dcr::StackLog2, 10},    {Dcr::PrivateHarts, 1}};
    for (const auto &[dcr, value] : expected)
      EXPECT_EQ(launch.dcrs[dcr], value) << static_cast<int>(dcr);
    EXPECT_EQ(launch.dcrs.address(Dcr::StartAddressLow),
              startOf(launch) + isa::kDescribedStartOffset);
    EXPECT_EQ(descriptorOf(launch).stackLog2, 10U);
    EXPECT_EQ(descriptorOf(launch).dynamicSharedBytes, 100U);
    EXPECT_EQ(launch.dcrs.address(Dcr::ArgumentsLow) % 256, 0U);
    EXPECT_STREQ(reach<char>(launch, launch.dcrs.address(Dcr::ArgumentsLow)), "arguments");
  }));

  vx_launch_info_t again{};
  again.struct_size = sizeof again;
  EXPECT_OK(run(again, [](const isa::Launch &launch, auto &) {
    EXPECT_STREQ(launch.kernelName, kKernelName);
    EXPECT_EQ(launch.dcrs[Dcr::SharedBytes], 448U);
    EXPECT_STREQ(reach<char>(launch, launch.dcrs.address(Dcr::ArgumentsLow)), "arguments");
  }));
}

TEST_F(Launches, RelocatesEachCopyOfAnImage) {
  for (vx_kernel_h copy : {kernel, loadChanged([](isa::Image &) {})})
    EXPECT_OK(run(launchOf(copy), [](const isa::Launch &launch, auto &) {
      const uint64_t start = startOf(launch);
      EXPECT_EQ(start % (1 << 16), 0U);
      EXPECT_EQ(launch.dcrs.address(Dcr::KernelEntryLow), start + 64);
      EXPECT_EQ(*reach<uint64_t>(launch, start + 128, true), start + 136);
      EXPECT_FALSE(reach(launch, start + 120, true));
    }));
}

TEST_F(Launches, TheEpochChangesWithReadOnlyMemoryOnly) {
  const std::vector<uint8_t> file = isa::writeImage(sampleImage());
  vx_module_h module = nullptr;
  vx_buffer_h memory = nullptr;
  const auto epoch = [&] {
    uint64_t seen = 0;
    EXPECT_OK(run(launchOf(kernel), [&](auto &launch, auto &) { seen = launch.codeEpoch; }));
    return seen;
  };
  const uint64_t unloaded = epoch();
  ASSERT_OK(vx_module_load_bytes(device, file.data(), file.size(), &module));
  ASSERT_OK(vx_module_get_buffer(module, &memory));
  const uint64_t loaded = epoch();
  EXPECT_NE(loaded, unloaded);
  ASSERT_OK(vx_enqueue_write(queue, memory, 128, "x", 1, UNORDERED));
  EXPECT_EQ(epoch(), loaded);
  ASSERT_OK(vx_enqueue_write(queue, memory, 127, "x", 1, UNORDERED));
  EXPECT_NE(epoch(), loaded);
  EXPECT_OK(vx_buffer_release(memory));
  EXPECT_OK(vx_module_release(module));
}

TEST_F(Launches, ADynamicStackFollowsTheLimit) {
  vx_kernel_h recursive = loadChanged([](auto &image) { image.kernels[0].hasDynamicStack = true; });
  for (const auto &[limit, log2] : {std::pair(1024, 14U), {5000, 16U}, {1 << 19, 19U}}) {
    ASSERT_OK(vx_device_set_limit(device, VX_LIMIT_STACK_SIZE, limit));
    EXPECT_OK(run(launchOf(recursive),
                  [&](auto &launch, auto &) { EXPECT_EQ(launch.dcrs[Dcr::StackLog2], log2); }));
  }
}

TEST_F(Launches, TheHeapHasItsSizeFromFirstUse) {
  ASSERT_OK(vx_device_set_limit(device, VX_LIMIT_HEAP_SIZE, 8192));
  vx_kernel_h allocating = loadChanged([](auto &image) { image.usesHeap = true; });
  EXPECT_OK(run(launchOf(allocating), [](const isa::Launch &launch, auto &) {
    EXPECT_EQ(descriptorOf(launch).heapBytes, 8192U);
    EXPECT_TRUE(reach(launch, descriptorOf(launch).heap + 8191, true));
  }));
  EXPECT_EQ(vx_device_set_limit(device, VX_LIMIT_HEAP_SIZE, 4096), VX_ERR_INVALID_VALUE);
}

TEST_F(Launches, RefusesWhatTheDeviceCannotHold) {
  using Change = void (*)(vx_launch_info_t &);
  const Change changes[] = {[](auto &info) { info.block_dim[0] = 1025; },
                            [](auto &info) { info.lmem_size = isa::kSharedWindowBytes; },
                            [](auto &info) { info.lmem_size = ~0U; },
                            [](auto &info) { info.ndim = 4; },
                            [](auto &info) { info.cluster_dim[0] = 2; },
                            [](auto &info) { info.args_size = 4; }};
  for (const Change change : changes) {
    vx_launch_info_t info = launchOf(kernel);
    change(info);
    EXPECT_EQ(vx_enqueue_launch(queue, &info, UNORDERED), VX_ERR_INVALID_VALUE);
  }
  vx_launch_info_t info = launchOf(kernel);
  info.grid_dim[0] = 32 * kMockCores;
  EXPECT_OK(vx_enqueue_cooperative_launch(queue, &info, UNORDERED));
  ++info.grid_dim[0];
  EXPECT_EQ(vx_enqueue_cooperative_launch(queue, &info, UNORDERED), VX_ERR_INVALID_VALUE);
}

TEST_F(Launches, RefusesEveryTruncationOfAnImage) {
  const std::vector<uint8_t> file = isa::writeImage(sampleImage());
  CaptureStderr();
  // Anything shorter cannot be told from an image of upstream's.
  for (size_t size = 32; size < file.size(); ++size) {
    vx_module_h module = nullptr;
    EXPECT_EQ(vx_module_load_bytes(device, file.data(), size, &module), VX_ERR_INVALID_VALUE)
        << size;
  }
  EXPECT_TRUE(GetCapturedStderr().starts_with("vortex: error: cannot load a kernel image: "));
}

TEST_F(Launches, AFaultIsOneLine) {
  EXPECT_EQ(runToFault(VX_FAULT_MISALIGNED_ADDRESS,
                       [](auto &launch, MockResult &result) {
                         result.fault = {isa::FaultKind::MisalignedLoad,
                                         {1, 2, 3},
                                         {4, 5, 6},
                                         startOf(launch) + 68,
                                         0x11};
                       }),
            "vortex: error: misaligned load in kernel 'add(int*, int)', block (1,2,3), "
            "thread (4,5,6), address 0x11, pc 0x180000044, at add.cu:7\n");
}

TEST_F(Launches, AFailedAssertionSpeaksForItself) {
  EXPECT_EQ(runToFault(VX_FAULT_ASSERTION,
                       [](auto &launch, MockResult &result) {
                         print(launch, isa::PrintKind::Assertion, "failed\n");
                         result.fault.kind = isa::FaultKind::Trap;
                       }),
            "failed\n");
}

TEST_F(Launches, AFaultCanBeTakenOnce) {
  runToFault(VX_FAULT_ASSERTION, [](auto &launch, MockResult &result) {
    print(launch, isa::PrintKind::Assertion, "failed\n");
    result.fault.kind = isa::FaultKind::Trap;
  });
  char text[5];
  EXPECT_OK(vx_device_get_fault_text(device, text, 3));
  EXPECT_STREQ(text, "fa");
  EXPECT_OK(vx_device_take_fault(device, text, sizeof text));
  EXPECT_STREQ(text, "fail");

  vx_fault_e fault = VX_FAULT_TRAP;
  EXPECT_OK(vx_device_get_fault(device, &fault));
  EXPECT_EQ(fault, VX_FAULT_NONE);
  EXPECT_OK(vx_device_take_fault(device, text, sizeof text));
  EXPECT_STREQ(text, "");
}

TEST_F(Launches, OutputCanWaitForAFlush) {
  queue = makeQueue(VX_QUEUE_DEFER_OUTPUT);
  CaptureStdout();
  for (int round = 0; round < 2; ++round)
    EXPECT_OK(run(launchOf(kernel),
                  [](auto &launch, auto &) { print(launch, isa::PrintKind::Output, "kernel "); }));
  std::printf("host ");
  EXPECT_OK(vx_device_flush_output(device));
  EXPECT_EQ(GetCapturedStdout(), "host kernel kernel ");
}

TEST_F(Launches, AnInterruptStopsOnlyTheRunningKernel) {
  ASSERT_OK(vx_device_interrupt(device));
  runToFault(VX_FAULT_INTERRUPTED, [&](const isa::Launch &launch, MockResult &result) {
    EXPECT_FALSE(*launch.stop);
    EXPECT_OK(vx_device_interrupt(device));
    if (*launch.stop)
      result.fault.kind = isa::FaultKind::Interrupted;
  });
}

class Overlapping : public Launches {
protected:
  /// Each in a queue of its own, with its number as its argument. Returns how many were
  /// on the device together.
  size_t runTogether(vx_kernel_h target, uint32_t count, uint32_t sharedStep,
                     const MockKernel &body) {
    mostMockLaunches() = 0;
    std::atomic<bool> areAllEnqueued = false;
    mockKernel() = [&, turns = 0U](const isa::Launch &launch, MockResult &result) mutable {
      result.goesOn = !areAllEnqueued || ++turns < 4 * count;
      if (!result.goesOn)
        body(launch, result);
    };
    std::vector<vx_queue_h> queues;
    for (uint32_t number = 0; number < count; ++number) {
      vx_launch_info_t info = launchOf(target);
      info.args_host = &number;
      info.args_size = sizeof number;
      info.lmem_size = number * sharedStep;
      EXPECT_OK(vx_enqueue_launch(queues.emplace_back(makeQueue()), &info, UNORDERED));
    }
    areAllEnqueued = true;
    for (vx_queue_h each : queues)
      EXPECT_OK(vx_queue_finish(each, VX_TIMEOUT_INFINITE));
    return mostMockLaunches();
  }

  static uint32_t numberOf(const isa::Launch &launch) {
    return *reach<uint32_t>(launch, launch.dcrs.address(Dcr::ArgumentsLow));
  }
};

TEST_F(Overlapping, LaunchesOwnTheirArgumentsDescriptorsAndPrintBuffers) {
  std::set<uint32_t> numbers;
  std::set<uint64_t> printBuffers;
  const auto check = [&](const isa::Launch &launch, MockResult &) {
    EXPECT_EQ(descriptorOf(launch).dynamicSharedBytes, 16 * numberOf(launch));
    numbers.insert(numberOf(launch));
    printBuffers.insert(descriptorOf(launch).printBuffer);
  };
  EXPECT_EQ(runTogether(kernel, 5, 16, check), 5U);
  EXPECT_EQ(numbers.size(), 5U);
  EXPECT_EQ(printBuffers.size(), 5U);
}

TEST_F(Overlapping, TheBackendGetsNoMoreThanItsLimit) {
  vx_kernel_h quiet = loadChanged([](isa::Image &image) { image.usesPrintBuffer = false; });
  EXPECT_EQ(runTogether(quiet, isa::kMaxLaunches + 9, 0, [](auto &, auto &) {}), isa::kMaxLaunches);
}

TEST_F(Overlapping, LaunchesOfFormat1OnlyIfTheyAgreeOnTheHeader) {
  vx_kernel_h old = loadChanged([](isa::Image &image) {
    image.version = 1;
    image.usesPrintBuffer = false;
  });
  for (const uint32_t step : {0, 16}) {
    const auto check = [&](const isa::Launch &launch, MockResult &) {
      EXPECT_EQ(launch.dcrs.address(Dcr::StartAddressLow), startOf(launch));
      EXPECT_EQ(*reach<uint32_t>(launch, startOf(launch) + 28), 10U);
      EXPECT_EQ(*reach<uint32_t>(launch, startOf(launch) + 56), step * numberOf(launch));
    };
    EXPECT_EQ(runTogether(old, 3, step, check), step == 0 ? 3U : 1U);
  }
}

TEST_F(Overlapping, AnUpstreamLaunchIsAlone) {
  EXPECT_EQ(runTogether(loadKernel(upstreamFile(), "main"), 3, 0, [](auto &, auto &) {}), 1U);
}

TEST_F(Overlapping, ALaunchThatMustBeAloneDoesNotStarve) {
  // The launches of two queues end in turn, so the device never falls idle by itself.
  std::atomic<bool> hasRunAlone = false;
  std::atomic<int> sharedLaunches = 0;
  int launchesBefore = 0;
  const isa::Launch *oldest = nullptr;
  mockKernel() = [&, turns = 0](const isa::Launch &launch, MockResult &result) mutable {
    if (launch.dcrs[Dcr::PrivateHarts] == 0) {
      launchesBefore = sharedLaunches;
      hasRunAlone = true;
      return;
    }
    oldest = oldest ? oldest : &launch;
    result.goesOn = !hasRunAlone && (oldest != &launch || ++turns % 4 != 0);
    if (!result.goesOn) {
      ++sharedLaunches;
      oldest = nullptr;
    }
  };
  constexpr int kEach = 5000;
  vx_event_h gate = makeEvent();
  vx_queue_h queues[] = {makeQueue(), makeQueue(), queue};
  const vx_launch_info_t alone = launchOf(loadKernel(upstreamFile(), "main"));
  const vx_launch_info_t shared = launchOf(kernel);
  for (int count = 0; count < 2 * kEach; ++count)
    ASSERT_OK(vx_enqueue_launch(queues[count % 2], &shared, 1, &gate, nullptr));
  ASSERT_OK(vx_enqueue_launch(queue, &alone, 1, &gate, nullptr));
  ASSERT_OK(vx_event_signal(gate, 1));
  for (vx_queue_h each : queues)
    EXPECT_OK(vx_queue_finish(each, VX_TIMEOUT_INFINITE));
  EXPECT_LT(launchesBefore, kEach);
}

TEST_F(Launches, ArgumentsMayLieInABufferOfTheProgramsButNotNowhere) {
  vx_buffer_h buffer = makeBuffer(12);
  ASSERT_OK(vx_enqueue_write(queue, buffer, 0, "in a buffer", 12, UNORDERED));
  const auto pointAt = [&](uint64_t address) {
    EXPECT_OK(vx_enqueue_dcr_write(queue, uint32_t(Dcr::ArgumentsLow), address, UNORDERED));
    EXPECT_OK(vx_enqueue_dcr_write(queue, uint32_t(Dcr::ArgumentsHigh), address >> 32, UNORDERED));
  };
  pointAt(addressOf(buffer));
  const vx_launch_info_t info = launchOf(kernel);
  EXPECT_OK(run(info, [](const isa::Launch &launch, auto &) {
    EXPECT_STREQ(reach<char>(launch, launch.dcrs.address(Dcr::ArgumentsLow)), "in a buffer");
    EXPECT_EQ(descriptorOf(launch).stackLog2, 10U);
  }));

  pointAt(0x1234'5678);
  ASSERT_OK(vx_enqueue_launch(queue, &info, UNORDERED));
  EXPECT_EQ(finish(), VX_ERR_INVALID_VALUE);
  pointAt(0);
}

TEST_F(Overlapping, AFaultEndsTheOthersWithoutAWord) {
  mockKernel() = [](const isa::Launch &launch, MockResult &result) {
    result.goesOn = launch.dynamicSharedBytes == 0;
    result.fault.kind = isa::FaultKind::Trap;
  };
  vx_launch_info_t info = launchOf(kernel);
  vx_queue_h other = makeQueue();
  CaptureStderr();
  ASSERT_OK(vx_enqueue_launch(queue, &info, UNORDERED));
  info.lmem_size = 8;
  ASSERT_OK(vx_enqueue_launch(other, &info, UNORDERED));
  EXPECT_EQ(finish(), VX_ERR_DEVICE_LOST);
  EXPECT_EQ(vx_queue_finish(other, VX_TIMEOUT_INFINITE), VX_ERR_DEVICE_LOST);
  const std::string errors = GetCapturedStderr();
  EXPECT_TRUE(errors.starts_with("vortex: error: trap")) << errors;
  EXPECT_EQ(std::ranges::count(errors, '\n'), 1);
  EXPECT_OK(run(info, {}));
}

TEST_F(Overlapping, MemoryThatALaunchHasFoundOutlastsItsRelease) {
  constexpr uint64_t kAddress = 0x7000'0000;
  vx_buffer_h buffer = nullptr;
  std::atomic<int *> found = nullptr;
  std::atomic<bool> isReleased = false;
  mockKernel() = [&](const isa::Launch &launch, MockResult &result) {
    if (!found)
      found = reach<int>(launch, kAddress);
    result.goesOn = !isReleased;
    if (found)
      ++*found;
  };
  const vx_launch_info_t info = launchOf(kernel);
  ASSERT_OK(vx_enqueue_launch(queue, &info, UNORDERED));
  ASSERT_OK(vx_buffer_reserve(device, kAddress, 4096, 0, &buffer));
  while (!found)
    std::this_thread::yield();
  EXPECT_OK(vx_buffer_release(buffer));
  isReleased = true;
  EXPECT_OK(finish());
}

TEST_F(Launches, AnUpstreamImageRunsByUpstreamsRules) {
  CaptureStdout();
  EXPECT_OK(
      run(launchOf(loadKernel(upstreamFile(), "main")), [](const isa::Launch &launch, auto &) {
        EXPECT_EQ(startOf(launch), kBase);
        EXPECT_EQ(launch.dcrs[Dcr::PrivateHarts], 0U);
        EXPECT_EQ(launch.dcrs[Dcr::StackLog2], 13U);
        EXPECT_EQ(*reach(launch, kBase + 63), 0x13);
        EXPECT_EQ(*reach(launch, kBase + 255), 0);
        constexpr int kRing = 3;
        uint32_t &written = *reach<uint32_t>(launch, 0x40 + 4 * kRing, true);
        for (const char character : std::string("one\ntw"))
          *reach(launch, 0x240 + 512 * kRing + written++ % 512) = character;
        *reach<uint32_t>(launch, 0x8240 + 4 * kRing) = 9;
      }));
  EXPECT_EQ(GetCapturedStdout(), "#3: one\n[#3: lost 9 bytes]\n");
}

TEST_F(Launches, TheLegacyApiStartsAWarpOnEachCore) {
  const std::vector<uint8_t> file = upstreamFile();
  vx_buffer_h code = nullptr;
  vx_buffer_h arguments = nullptr;
  int value = 20;
  ASSERT_OK(vx_upload_kernel_bytes(device, file.data(), file.size(), &code));
  EXPECT_EQ(vx_upload_kernel_bytes(device, file.data(), file.size(), &arguments), -1);
  EXPECT_EQ(vx_upload_file(device, "/", &arguments), -1);
  ASSERT_OK(vx_upload_bytes(device, &value, sizeof value, &arguments));
  mockKernel() = [](const isa::Launch &launch, auto &) {
    EXPECT_EQ(startOf(launch), kBase);
    EXPECT_EQ(launch.dcrs[Dcr::BlockThreads], 32U);
    *reach<int>(launch, launch.dcrs.address(Dcr::ArgumentsLow)) += launch.dcrs[Dcr::GridDimX];
  };
  ASSERT_OK(vx_start(device, code, arguments));
  ASSERT_OK(vx_ready_wait(device, VX_MAX_TIMEOUT));
  ASSERT_OK(vx_copy_from_dev(&value, arguments, 0, sizeof value));
  EXPECT_EQ(value, 22);

  mockKernel() = [](auto &, auto &result) { result.fault.kind = isa::FaultKind::Trap; };
  ASSERT_OK(vx_start(device, code, arguments));
  EXPECT_EQ(vx_ready_wait(device, VX_MAX_TIMEOUT), -1);
  EXPECT_OK(vx_mem_free(code));
  EXPECT_OK(vx_mem_free(arguments));
}

TEST_F(Launches, RegistersAndCountersCanBeRead) {
  uint32_t value = 0;
  uint64_t counter = 0;
  ASSERT_OK(vx_enqueue_dcr_write(queue, 0x3F, 77, UNORDERED));
  ASSERT_OK(vx_enqueue_dcr_read(queue, 0x3F, &value, UNORDERED));
  ASSERT_OK(finish());
  EXPECT_EQ(value, 77U);
  EXPECT_EQ(vx_dcr_write(device, 0x40, 1), -1);
  ASSERT_OK(vx_device_mpm_query(device, 0, 0xB02, 0xFFFFFFFF, &counter));
  EXPECT_EQ(counter, 401U);
  ASSERT_OK(vx_device_query(device, VX_CAPS_ISA_FLAGS, &counter));
  EXPECT_EQ(counter, 0x3380901129U);
  CaptureStdout();
  EXPECT_OK(vx_device_dump_perf(device, nullptr));
  EXPECT_EQ(GetCapturedStdout(), "PERF: third=601\nPERF: instrs=401, cycles=1, IPC=401.000000\n");
}

} // namespace
} // namespace vx::test
