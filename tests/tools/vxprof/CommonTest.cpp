// The parts of tools/common that need no program to run.
#include "tools/common/RecordReader.h"
#include "tools/common/Records.h"
#include "tools/common/Sources.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <random>

namespace vx::tools {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

struct Sample {
  std::string text;
  std::vector<uint64_t> numbers;
  std::array<int32_t, 2> pair{};

  static auto fields(auto &self) { return std::tie(self.text, self.numbers, self.pair); }
  bool operator==(const Sample &) const = default;
};

TEST(Records, DecodingUndoesEncoding) {
  for (int round = 0; round < 200; ++round) {
    std::mt19937_64 random(round);
    Sample sample{std::string(random() % 300, static_cast<char>(random())), {}, {-round, round}};
    for (size_t count = random() % 20; count != 0; --count)
      sample.numbers.push_back(random() >> (random() % 64));

    Encoder encoder;
    Decoder decoder(encoder.put(sample).bytes());
    Sample decoded;
    decoder.get(decoded);
    EXPECT_EQ(decoded, sample);
    EXPECT_TRUE(decoder.atEnd());
  }
}

class InFolder : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder); }

  Lines linesOf(std::string_view contents) {
    const std::string path = folder + "/source.cu";
    std::ofstream(path, std::ios::binary) << contents;
    return SourceFiles().lines(path);
  }

  std::string folder = testing::TempDir() + "tool-common-XXXXXX";
};

TEST_F(InFolder, RecordIsDeliveredOnceAndOnlyWhenWhole) {
  setenv(kRecordFolderVariable, folder.c_str(), 1);
  RecordWriter writer;
  RecordReader reader(folder);
  const auto poll = [&] {
    Lines received;
    reader.poll([&](const Process &process, uint32_t tag, std::string_view bytes) {
      EXPECT_EQ(process.pid, static_cast<uint64_t>(getpid()));
      received.push_back(std::to_string(tag) + std::string(bytes));
    });
    return received;
  };

  writer.write(1, "one");
  writer.write(2, "");
  EXPECT_EQ(poll(), (Lines{"1one", "2"}));

  std::ofstream file(fs::directory_iterator(folder)->path(), std::ios::app);
  const RecordHeader header{.tag = 3, .size = 5};
  file.write(reinterpret_cast<const char *>(&header), sizeof header) << "thr" << std::flush;
  EXPECT_EQ(poll(), Lines{});
  file << "ee" << std::flush;
  EXPECT_EQ(poll(), Lines{"3three"});
}

TEST_F(InFolder, LinesEndInAnyWay) {
  EXPECT_EQ(linesOf("\xEF\xBB\xBF"
                    "a\r\n\r\nb\rc\n\nd"),
            (Lines{"a", "", "b", "c", "", "d"}));
}

TEST_F(InFolder, OnlyRegularFilesAreRead) {
  EXPECT_EQ(SourceFiles().lines("/dev/zero"), Lines{});
  EXPECT_EQ(SourceFiles().line(folder + "/absent.cu", 1), "");
}

TEST(Printable, KeepsUtf8AndTakesTheRestForLatin1) {
  EXPECT_EQ(printable("größe\t行"), "größe\t行");
  EXPECT_EQ(printable("caf\xE9 au lait"), "café au lait");
}

TEST(Printable, ReplacesWhatWouldSteerATerminal) {
  EXPECT_EQ(printable("\x1B[2J\xC2\x9B"), "\uFFFD[2J\uFFFD");
}

} // namespace
} // namespace vx::tools
