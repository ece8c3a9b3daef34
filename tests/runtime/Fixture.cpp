#include "tests/runtime/Fixture.h"

#include "isa/image/ImageHeader.h"

#include <cstring>
#include <memory>

namespace vx::test {

isa::Image sampleImage() {
  isa::Image image;
  image.version = isa::kImageVersion;
  image.begin = kBase;
  image.end = kBase + 256;
  image.alignment = 1 << 16;
  image.readOnlyBytes = 128;
  image.memory.resize(192);
  image.kernels = {{.name = kKernelName,
                    .address = kBase + 64,
                    .parameters = {{0, 8}, {8, 4}},
                    .argumentBytes = 12,
                    .staticSharedBytes = 320,
                    .declaredSharedBytes = 256,
                    .stackBytes = 600}};
  const uint64_t target = kBase + 136;
  std::memcpy(&image.memory[128], &target, sizeof target);
  image.relocations = {128};
  image.variables = {{"pointer", kBase + 128, 8}};
  image.sourceFiles = {"add.cu"};
  image.lines = {{kBase + 64, 0, 7}, {kBase + 96, 0, 0}};
  image.usesPrintBuffer = true;
  return image;
}

std::vector<uint8_t> upstreamFile() {
  const uint64_t range[] = {kBase, kBase + 256};
  std::vector<uint8_t> file(sizeof range + 64, 0x13);
  std::memcpy(file.data(), range, sizeof range);
  return file;
}

void DeviceTest::SetUp() {
  ASSERT_OK(vx_device_open(0, &device));
  usedAtStart = usedBytes();
  queue = makeQueue();
  kernel = loadKernel(isa::writeImage(sampleImage()));
}

void DeviceTest::TearDown() {
  for (const std::function<void()> &cleanup : cleanups)
    cleanup();
  mockKernel() = nullptr;
  EXPECT_OK(vx_device_reset(device));
  EXPECT_EQ(usedBytes(), usedAtStart);
}

vx_buffer_h DeviceTest::makeBuffer(uint64_t size, uint32_t flags) {
  vx_buffer_h buffer = nullptr;
  EXPECT_OK(vx_buffer_create(device, size, flags, &buffer));
  cleanups.emplace_back([buffer] { vx_buffer_release(buffer); });
  return buffer;
}

vx_queue_h DeviceTest::makeQueue(uint32_t flags) {
  const vx_queue_info_t info{sizeof info, nullptr, VX_QUEUE_PRIORITY_NORMAL, flags};
  vx_queue_h made = nullptr;
  EXPECT_OK(vx_queue_create(device, &info, &made));
  cleanups.emplace_back([made] { vx_queue_release(made); });
  return made;
}

vx_event_h DeviceTest::makeEvent() {
  vx_event_h *event = newEvent();
  EXPECT_OK(vx_event_create(device, event));
  return *event;
}

vx_event_h *DeviceTest::newEvent() {
  const auto event = std::make_shared<vx_event_h>();
  cleanups.emplace_back([event] { vx_event_release(*event); });
  return event.get();
}

vx_kernel_h DeviceTest::loadKernel(const std::vector<uint8_t> &file, const char *name) {
  vx_module_h module = nullptr;
  vx_kernel_h found = nullptr;
  EXPECT_OK(vx_module_load_bytes(device, file.data(), file.size(), &module));
  EXPECT_OK(vx_module_get_kernel(module, name, &found));
  EXPECT_OK(vx_module_release(module));
  cleanups.emplace_back([found] { vx_kernel_release(found); });
  return found;
}

uint64_t DeviceTest::addressOf(vx_buffer_h buffer) {
  uint64_t address = 0;
  EXPECT_OK(vx_buffer_address(buffer, &address));
  return address;
}

uint64_t DeviceTest::usedBytes() const {
  uint64_t used = 0;
  EXPECT_OK(vx_device_memory_info(device, nullptr, &used));
  return used;
}

vx_launch_info_t DeviceTest::launchOf(vx_kernel_h kernel) {
  return {sizeof(vx_launch_info_t), nullptr, kernel, nullptr, 0, 1, {1}, {32}, 0, {}};
}

vx_result_t DeviceTest::run(const vx_launch_info_t &launch, const MockKernel &body) {
  bool hasRun = false;
  mockKernel() = [&](const isa::Launch &state, MockResult &result) {
    hasRun = true;
    if (body)
      body(state, result);
  };
  EXPECT_OK(vx_enqueue_launch(queue, &launch, UNORDERED));
  const vx_result_t result = finish();
  EXPECT_TRUE(hasRun);
  mockKernel() = nullptr;
  return result;
}

bool DeviceTest::kernelsReach(uint64_t address, bool toWrite) {
  bool isReached = false;
  EXPECT_OK(run(launchOf(kernel), [&](const isa::Launch &launch, auto &) {
    isReached = reach(launch, address, toWrite) != nullptr;
  }));
  return isReached;
}

} // namespace vx::test
