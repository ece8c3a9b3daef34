// Buffers, the regions that kernels see, and transfers.

#include "tests/runtime/Fixture.h"

#include <map>
#include <numeric>
#include <random>

#include <sys/mman.h>

namespace vx::test {
namespace {

using Memory = DeviceTest;
constexpr uint64_t kMiB = 1 << 20;

TEST_F(Memory, QuotaIsEightGibibytes) {
  makeBuffer(7168 * kMiB);
  vx_buffer_h buffer = nullptr;
  for (const uint64_t size : {1025 * kMiB, ~uint64_t{0}})
    EXPECT_EQ(vx_buffer_create(device, size, 0, &buffer), VX_ERR_OUT_OF_DEVICE_MEMORY);
  EXPECT_EQ(vx_buffer_create(device, 0, 0, &buffer), VX_ERR_INVALID_VALUE);
  makeBuffer(1000 * kMiB);
  makeBuffer(2048 * kMiB, VX_MEM_HOST);
}

TEST_F(Memory, SlightOverrunsPassAndWildAccessesDoNot) {
  const uint64_t address = addressOf(makeBuffer(4 * kMiB));
  for (const uint64_t near : {address - 4096, address, address + 4 * kMiB + 4096})
    EXPECT_TRUE(kernelsReach(near));
  for (const uint64_t far : {uint64_t{0}, isa::kIoBase, address + 8 * kMiB})
    EXPECT_FALSE(kernelsReach(far, false));
}

TEST_F(Memory, HostCannotUseADeviceAddress) {
  unsigned char isResident = 0;
  auto *pointer = reinterpret_cast<char *>(addressOf(makeBuffer(2 * kMiB)) & -4096);
  EXPECT_OK(mincore(pointer, 1, &isResident)) << "the address is not reserved";
  EXPECT_EQ(access(pointer, F_OK), -1);
  EXPECT_EQ(errno, EFAULT);
}

TEST_F(Memory, FreedPagesGoBackToTheSystem) {
  vx_buffer_h buffer = nullptr;
  void *view = nullptr;
  unsigned char isResident = 0;
  ASSERT_OK(vx_buffer_create(device, kMiB, 0, &buffer));
  ASSERT_OK(vx_buffer_map(buffer, -addressOf(buffer) % 4096, 1, VX_MEM_WRITE, &view));
  *static_cast<char *>(view) = 1;
  ASSERT_OK(mincore(view, 1, &isResident));
  EXPECT_TRUE(isResident & 1);
  const uint64_t address = addressOf(buffer);
  ASSERT_OK(vx_buffer_release(buffer));
  ASSERT_OK(mincore(view, 1, &isResident));
  EXPECT_FALSE(isResident & 1);
  EXPECT_FALSE(kernelsReach(address));
}

TEST_F(Memory, RandomBuffersNeverOverlapOrLoseTheirBytes) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::map<uint64_t, std::pair<vx_buffer_h, uint64_t>> live;
  const auto checkAndFree = [&](auto entry) {
    const auto [buffer, size] = entry->second;
    std::vector<uint64_t> words(size / 8);
    EXPECT_OK(vx_enqueue_read(queue, words.data(), buffer, 0, size, UNORDERED));
    EXPECT_OK(finish());
    EXPECT_EQ(words, std::vector(size / 8, entry->first));
    EXPECT_OK(vx_buffer_release(buffer));
    live.erase(entry);
  };
  for (int step = 0; step < 2000; ++step) {
    if (!live.empty() && random() % 5 < 2) {
      checkAndFree(std::next(live.begin(), random() % live.size()));
      continue;
    }
    const uint64_t size = 8 * (1 + random() % (1 << random() % 15));
    vx_buffer_h buffer = nullptr;
    ASSERT_OK(vx_buffer_create(device, size, 0, &buffer));
    const uint64_t address = addressOf(buffer);
    ASSERT_EQ(address % 256, 0U);
    ASSERT_OK(vx_enqueue_fill_buffer(queue, buffer, 0, size, &address, 8, UNORDERED));
    ASSERT_TRUE(live.insert({address, {buffer, size}}).second);
    ASSERT_TRUE(kernelsReach(address) && kernelsReach(address + size - 1));
  }
  while (!live.empty())
    checkAndFree(live.begin());
}

TEST_F(Memory, ReservesFixedAddressesOutsideTheWindows) {
  vx_buffer_h buffer = nullptr;
  vx_buffer_h other = nullptr;
  ASSERT_OK(vx_buffer_reserve(device, 0x20000, 100, 0, &buffer));
  EXPECT_TRUE(kernelsReach(0x20000));
  for (const uint64_t taken :
       {uint64_t{0}, uint64_t{0x20060}, uint64_t{0x1FFF8}, isa::kStackTop - 8,
        isa::kSharedWindowBase, addressOf(makeBuffer(8)), ~uint64_t{7}})
    EXPECT_EQ(vx_buffer_reserve(device, taken, 16, 0, &other), VX_ERR_INVALID_VALUE) << taken;
  ASSERT_OK(vx_buffer_release(buffer));
  EXPECT_FALSE(kernelsReach(0x20000));
}

TEST_F(Memory, ABufferReleasedDuringALaunchStaysMapped) {
  vx_buffer_h buffer = nullptr;
  ASSERT_OK(vx_buffer_reserve(device, 0x20000, 8, 0, &buffer));
  EXPECT_OK(run(launchOf(kernel), [&](const isa::Launch &launch, auto &) {
    const uint8_t *found = reach(launch, 0x20000);
    EXPECT_OK(vx_buffer_release(buffer));
    EXPECT_EQ(*found, 0);
  }));
}

TEST_F(Memory, HostAndImportedMemoryKeepTheirAddresses) {
  alignas(64) static char own[256];
  vx_buffer_h halves[2] = {};
  ASSERT_OK(vx_buffer_import(device, own + 1, 100, VX_MEM_READ_WRITE, &halves[0]));
  EXPECT_EQ(vx_buffer_import(device, own + 100, 9, 0, &halves[1]), VX_ERR_INVALID_VALUE);
  EXPECT_EQ(vx_buffer_import(device, reinterpret_cast<void *>(0x30000), 9, 0, &halves[1]),
            VX_ERR_INVALID_VALUE);
  ASSERT_OK(vx_buffer_import(device, own + 101, 99, VX_MEM_READ_WRITE, &halves[1]));
  const uint64_t addresses[] = {addressOf(halves[0]), addressOf(halves[1]),
                                addressOf(makeBuffer(8, VX_MEM_HOST))};
  EXPECT_OK(run(launchOf(kernel), [&](const isa::Launch &launch, auto &) {
    for (const uint64_t address : addresses)
      EXPECT_EQ(reach(launch, address, true), reinterpret_cast<uint8_t *>(address));
    const std::vector<isa::Region> regions = launch.memory->all();
    for (size_t index = 1; index < regions.size(); ++index) {
      EXPECT_LE(regions[index - 1].address + regions[index - 1].size, regions[index].address);
      EXPECT_EQ(launch.memory->find(regions[index].address), regions[index]);
    }
  }));
  for (vx_buffer_h half : halves)
    EXPECT_OK(vx_buffer_release(half));
}

TEST_F(Memory, TransfersKeepToTheExactSize) {
  vx_buffer_h buffer = makeBuffer(10);
  char bytes[16] = {};
  EXPECT_OK(vx_enqueue_write(queue, buffer, 10, nullptr, 0, UNORDERED));
  EXPECT_EQ(vx_enqueue_write(queue, buffer, 1, bytes, 10, UNORDERED), VX_ERR_INVALID_VALUE);
  EXPECT_EQ(vx_enqueue_read(queue, bytes, buffer, ~uint64_t{0}, 2, UNORDERED),
            VX_ERR_INVALID_VALUE);
  EXPECT_EQ(vx_enqueue_read(queue, bytes, nullptr, 0, 2, UNORDERED), VX_ERR_INVALID_VALUE);
  EXPECT_EQ(vx_enqueue_read(nullptr, bytes, buffer, 0, 2, UNORDERED), VX_ERR_INVALID_HANDLE);
  EXPECT_EQ(vx_enqueue_fill_buffer(queue, buffer, 0, 10, bytes, 4, UNORDERED),
            VX_ERR_INVALID_VALUE);
}

TEST_F(Memory, CopiesRectangles) {
  vx_buffer_h volume = makeBuffer(24);
  vx_buffer_h corner = makeBuffer(8);
  std::vector<uint8_t> bytes(24);
  std::iota(bytes.begin(), bytes.end(), 0);
  vx_rect_info_t whole{sizeof whole, nullptr, {}, {}, {4, 3, 2}, 0, 0, 0, 0};
  ASSERT_OK(vx_enqueue_write_rect(queue, volume, bytes.data(), &whole, UNORDERED));
  vx_rect_info_t part{sizeof part, nullptr, {}, {2, 1, 0}, {2, 2, 2}, 0, 0, 4, 12};
  ASSERT_OK(vx_enqueue_copy_rect(queue, corner, volume, &part, UNORDERED));
  bytes.resize(8);
  whole = {sizeof whole, nullptr, {}, {}, {2, 2, 2}, 0, 0, 0, 0};
  ASSERT_OK(vx_enqueue_read_rect(queue, bytes.data(), corner, &whole, UNORDERED));
  ASSERT_OK(finish());
  EXPECT_EQ(bytes, (std::vector<uint8_t>{6, 7, 10, 11, 18, 19, 22, 23}));

  for (const size_t row : {size_t{2}, ~size_t{0} / 4 + 1}) {
    part.host_origin[1] = row;
    EXPECT_EQ(vx_enqueue_copy_rect(queue, corner, volume, &part, UNORDERED), VX_ERR_INVALID_VALUE);
  }
  part.struct_size = 8;
  EXPECT_EQ(vx_enqueue_copy_rect(queue, corner, volume, &part, UNORDERED), VX_ERR_INVALID_INFO);
}

TEST_F(Memory, HasOneMappingAtATime) {
  vx_buffer_h buffer = makeBuffer(6);
  void *view = nullptr;
  void *second = nullptr;
  ASSERT_OK(vx_enqueue_fill_buffer(queue, buffer, 0, 6, "abc", 3, UNORDERED));
  ASSERT_OK(vx_enqueue_map(queue, buffer, 2, 4, VX_MEM_READ, UNORDERED, &view));
  ASSERT_OK(finish());
  EXPECT_EQ(std::string(static_cast<char *>(view), 4), "cabc");
  EXPECT_EQ(vx_buffer_map(buffer, 0, 1, VX_MEM_READ, &second), VX_ERR_NOT_SUPPORTED);
  EXPECT_EQ(vx_buffer_unmap(buffer, &view), VX_ERR_INVALID_VALUE);
  EXPECT_OK(vx_enqueue_unmap(queue, buffer, view, UNORDERED));
  EXPECT_OK(vx_buffer_map(buffer, 0, 1, VX_MEM_READ, &second));
}

} // namespace
} // namespace vx::test
