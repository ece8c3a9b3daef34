// The image reader and writer: round trips, damage of every kind, and upstream's files.

#include "isa/backend/MemoryMap.h"
#include "isa/image/ImageFormat.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <random>

namespace vx::isa {
namespace {

using File = std::vector<uint8_t>;

constexpr uint64_t kBase = kImageLinkAddress;

Image sampleImage() {
  Image image;
  image.begin = kBase;
  image.end = kBase + 1024;
  image.memory = {0x6F, 0, 0, 0x04};
  image.memory.resize(192);
  image.kernels = {{"scale", kBase + 64, {{0, 8}, {8, 4}}, 12, 256, 128, 48, 512, true, 2, 64, 75},
                   {"_Z4fillPi", kBase + 96, {{0, 8}}, 8}};
  image.version = kImageVersion;
  image.readOnlyBytes = 128;
  image.alignment = 256;
  image.relocations = {128, 141};
  image.variables = {{"table", kBase + 128, 64}, {"counts", kBase + 512, 512}};
  image.functions = {{"scale", kBase + 64, 32}, {"_Z4fillPi", kBase + 96, 32}};
  image.sourceFiles = {"größe.cu"};
  image.lines = {{kBase + 64, 0, 7}, {kBase + 96, 0, 0}};
  image.usesHeap = true;
  return image;
}

/// The reader's complaint, or "" if it takes the file.
std::string problemWith(const File &file) {
  std::string error;
  return readImage(file, error) ? "" : error;
}

Image read(const File &file) {
  std::string error;
  return readImage(file, error).value_or(Image{});
}

Image readStored(const std::string &name) {
  std::ifstream stream(STORED_IMAGES "/" + name, std::ios::binary);
  return read({std::istreambuf_iterator<char>(stream), {}});
}

void expectRoundTrip(Image image) {
  const Image copy = read(writeImage(image));
  ASSERT_EQ(copy.memory.size(), image.memory.size());
  std::copy_n(copy.memory.begin(), sizeof(ImageHeader), image.memory.begin());
  EXPECT_EQ(copy, image);
}

template <class T> void append(File &file, const T &value) {
  const auto *first = reinterpret_cast<const uint8_t *>(&value);
  file.insert(file.end(), first, first + sizeof value);
}

File upstreamFile(const std::vector<std::string> &names) {
  File file;
  append(file, kBase);
  append(file, kBase + 256);
  file.resize(file.size() + 64, 0x13);
  if (names.empty())
    return file;
  std::vector<format::FooterEntry> entries;
  uint32_t offset = 0;
  for (const std::string &name : names) {
    entries.push_back({offset, static_cast<uint16_t>(name.size()), 0, kBase + 8 + 8 * offset});
    file.insert(file.end(), name.begin(), name.end());
    offset += name.size();
  }
  for (const format::FooterEntry &entry : entries)
    append(file, entry);
  append(file, static_cast<uint32_t>(entries.size()));
  file.insert(file.end(), format::kFooterMagic.begin(), format::kFooterMagic.end());
  return file;
}

std::vector<std::string> kernelNames(const Image &image) {
  std::vector<std::string> names;
  names.reserve(image.kernels.size());
  for (const Kernel &kernel : image.kernels)
    names.push_back(kernel.name);
  return names;
}

void reseal(File &file) {
  const uint32_t checksum = format::checksum(file);
  std::memcpy(&file[format::kChecksumOffset], &checksum, sizeof checksum);
}

TEST(Image, SurvivesARoundTrip) { expectRoundTrip(sampleImage()); }

TEST(Image, MayHaveNoKernels) {
  Image image = sampleImage();
  image.kernels.clear();
  expectRoundTrip(image);
}

TEST(Image, KeepsANameTooLongForTheFooter) {
  Image image = sampleImage();
  image.kernels.back().name.assign(70000, 'k');
  expectRoundTrip(image);
}

TEST(Image, TellsItsOwnLength) {
  const File file = writeImage(sampleImage());
  EXPECT_EQ(embeddedImageBytes(file.data()), file.size());
  EXPECT_EQ(embeddedImageBytes(upstreamFile({}).data()), std::nullopt);
}

TEST(Image, EveryTruncationIsRefused) {
  const File file = writeImage(sampleImage());
  for (size_t size = 0; size < file.size(); ++size) {
    const std::string problem = problemWith({file.begin(), file.begin() + size});
    EXPECT_TRUE(problem.starts_with("the image is truncated")) << size << ": " << problem;
  }
}

TEST(Image, EveryFlippedBitIsRefused) {
  Image noKernels = sampleImage();
  noKernels.kernels.clear();
  for (const Image &image : {sampleImage(), noKernels}) {
    File file = writeImage(image);
    for (size_t bit = 0; bit < file.size() * 8; ++bit) {
      file[bit / 8] ^= 1 << bit % 8;
      EXPECT_NE(problemWith(file), "") << "bit " << bit;
      file[bit / 8] ^= 1 << bit % 8;
    }
  }
}

// The files stand for those that users have, so they are never made again. The source was:
//   __device__ int values[4] = {1, 2, 3, 4};
//   __device__ int *last = &values[3];
//   extern "C" __global__ void scale(char factor, int *out) { *out = *last * factor; }
TEST(Image, AStoredFileOfVersion1IsRead) {
  const Image image = readStored("version-1.vxbin");
  EXPECT_EQ(image.version, 1U);
  EXPECT_EQ(image.readOnlyBytes, 0xC0U);
  EXPECT_EQ(image.kernels, (std::vector<Kernel>{{"scale", kBase + 0x70, {{0, 1}, {8, 8}}, 16}}));
  EXPECT_EQ(image.variables,
            (std::vector<Symbol>{{"values", kBase + 0xC0, 16}, {"last", kBase + 0xD0, 8}}));
  EXPECT_EQ(image.relocations, std::vector<uint64_t>{0xD0});
  EXPECT_EQ(image.sourceFiles, std::vector<std::string>{"./v1.cu"});
  ASSERT_FALSE(image.lines.empty());
  EXPECT_EQ(image.lines.front(), (LineRow{kBase + 0x70, 0, 3}));
}

// The same source, with `values` as __constant__ and with -arch=sm_75.
TEST(Image, AStoredFileWithTheOptionalSectionsIsRead) {
  const Image image = readStored("version-1-all-sections.vxbin");
  EXPECT_EQ(image.version, 1U);
  EXPECT_FALSE(image.noteNames.empty());
  ASSERT_EQ(kernelNames(image), std::vector<std::string>{"scale"});
  EXPECT_EQ(image.kernels[0].constantBytes, 16U);
  EXPECT_EQ(image.kernels[0].architecture, 75U);
}

TEST(Image, ALaterVersionIsNamed) {
  File file = writeImage(sampleImage());
  file[format::kPrefixBytes + offsetof(ImageHeader, version)] = kImageVersion + 1;
  reseal(file);
  EXPECT_EQ(problemWith(file),
            "the image has format version 3, and only versions 1 to 2 can be read");
}

TEST(Image, ContentsOutsideTheImageAreRefused) {
  auto problemAfter = [](auto change) {
    Image image = sampleImage();
    change(image);
    return problemWith(writeImage(image));
  };
  EXPECT_EQ(problemAfter([](Image &image) { image.kernels[0].address = kBase - 4; }),
            "kernel 'scale' lies outside the image");
  EXPECT_EQ(problemAfter([](Image &image) { image.kernels[0].argumentBytes = 11; }),
            "a parameter of kernel 'scale' lies outside its argument block");
  EXPECT_EQ(problemAfter([](Image &image) { image.relocations[0] = 185; }),
            "a relocation lies outside the image");
  EXPECT_EQ(problemAfter([](Image &image) { image.variables[1].size = ~uint64_t{0}; }),
            "symbol 'counts' lies outside the image");
  EXPECT_EQ(problemAfter([](Image &image) { image.end = kBase + 64; }),
            "the image has more bytes than its address range holds");
  EXPECT_EQ(problemAfter([](Image &image) { image.alignment = 0; }),
            "the image's alignment is invalid");
  EXPECT_EQ(problemAfter([](Image &image) { image.lines[0].file = 1; }),
            "the image's line table names a file that it does not list");
}

// The checksum is mended after each mutation, so that the damage reaches the parser behind it.
TEST(Image, FuzzedFilesAreRefusedOrStable) {
  const File original = writeImage(sampleImage());
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    File file = original;
    for (unsigned count = 1 + random() % 4; count > 0; --count)
      file[random() % file.size()] = random() % 2 ? 0xFF : random();
    reseal(file);
    const Image image = read(file);
    if (image.version == 0)
      continue;
    ++accepted;
    expectRoundTrip(image);
  }
  EXPECT_GT(accepted, 1000);
}

TEST(UpstreamImage, WithoutAFooterHasOnlyMain) {
  const Image image = read(upstreamFile({}));
  ASSERT_EQ(kernelNames(image), std::vector<std::string>{"main"});
  EXPECT_EQ(image.kernels[0].address, kBase);
  EXPECT_EQ(image.memory.size(), 64U);
  EXPECT_EQ(image.version, 0U);
}

TEST(UpstreamImage, ALoneKernelIsJoinedByMain) {
  EXPECT_EQ(kernelNames(read(upstreamFile({"add"}))), (std::vector<std::string>{"add", "main"}));
  EXPECT_EQ(kernelNames(read(upstreamFile({"main"}))), std::vector<std::string>{"main"});
}

TEST(UpstreamImage, ListsTheFootersKernels) {
  const Image image = read(upstreamFile({"add", "mul"}));
  ASSERT_EQ(kernelNames(image), (std::vector<std::string>{"add", "mul"}));
  EXPECT_EQ(image.kernels[1].address, kBase + 32);
  EXPECT_EQ(image.memory.size(), 64U);
}

} // namespace
} // namespace vx::isa
