// An open device with the mock backend, a queue and a loaded kernel.
#pragma once

#include "isa/image/Image.h"
#include "tests/runtime/MockBackend.h"

#include <gtest/gtest.h>
#include <vortex_ext.h>

#define ASSERT_OK(call) ASSERT_EQ(static_cast<int>(call), 0)
#define EXPECT_OK(call) EXPECT_EQ(static_cast<int>(call), 0)
/// The last parameters of a command that has no wait list and no event.
#define UNORDERED 0, nullptr, nullptr

namespace vx::test {

inline constexpr uint64_t kBase = isa::kImageLinkAddress;
inline constexpr const char *kKernelName = "_Z3addPii";

/// Has the kernel add(int *, int), and a variable `pointer` that points 8 bytes past itself.
isa::Image sampleImage();
/// As upstream's tools write it: 64 bytes of 0x13, and no footer.
std::vector<uint8_t> upstreamFile();

class DeviceTest : public testing::Test {
protected:
  void SetUp() override;
  /// Also checks that the test has left no memory behind.
  void TearDown() override;

  /// These last until the end of the test.
  vx_buffer_h makeBuffer(uint64_t size, uint32_t flags = VX_MEM_READ_WRITE);
  vx_queue_h makeQueue(uint32_t flags = 0);
  vx_event_h makeEvent();
  vx_event_h *newEvent();
  vx_kernel_h loadKernel(const std::vector<uint8_t> &file, const char *name = kKernelName);

  static uint64_t addressOf(vx_buffer_h buffer);
  uint64_t usedBytes() const;
  vx_result_t finish() const { return vx_queue_finish(queue, VX_TIMEOUT_INFINITE); }

  /// One block of one warp.
  static vx_launch_info_t launchOf(vx_kernel_h kernel);
  /// Launches, with `body` as the kernel, and waits.
  vx_result_t run(const vx_launch_info_t &launch, const MockKernel &body);
  bool kernelsReach(uint64_t address, bool toWrite = true);

  vx_device_h device = nullptr;
  vx_queue_h queue = nullptr;
  vx_kernel_h kernel = nullptr;

private:
  std::vector<std::function<void()>> cleanups;
  uint64_t usedAtStart = 0;
};

} // namespace vx::test
