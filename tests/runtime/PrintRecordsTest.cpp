// Formatting the print buffer, against the host's printf and on damaged records.

#include "runtime/vortex/PrintRecords.h"

#include "isa/image/PrintBuffer.h"
#include "support/Messages.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace vx {
namespace {

using Bytes = std::vector<uint8_t>;

void append(Bytes &bytes, const char *text) {
  bytes.insert(bytes.end(), text, text + std::strlen(text));
  bytes.resize(bytes.size() / 8 * 8 + 8);
}

/// What the value does not fill is rubbish, as it may be on the device.
template <class T> void append(Bytes &bytes, T value) {
  bytes.resize(bytes.size() + 8, 0xAB);
  std::memcpy(&bytes[bytes.size() - 8], &value, sizeof value);
}

template <class... Items> Bytes record(isa::PrintKind kind, Items... items) {
  Bytes bytes(sizeof(isa::PrintRecord));
  (append(bytes, items), ...);
  const isa::PrintRecord header{static_cast<uint32_t>(bytes.size()), kind};
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

#define EXPECT_AS_ON_HOST(...)                                                                     \
  EXPECT_EQ(formatPrintRecords(record(isa::PrintKind::Output, __VA_ARGS__)).output,                \
            formatText(__VA_ARGS__))

TEST(PrintRecords, FormatsAsTheHostDoes) {
  EXPECT_AS_ON_HOST("%d %u %hhx %hd %c%c 100%%", -1, -1, 0x1FF, 70000, 'a', 0);
  EXPECT_AS_ON_HOST("%ld %zu %#llo %p", -5L, size_t{1} << 40, 8ULL, reinterpret_cast<void *>(16));
  EXPECT_AS_ON_HOST("[%*d] [%*d] [%.*f] [%.*f] [%.f]", 5, 1, -5, 2, 2, 0.125, -1, 0.5, 2.5);
  EXPECT_AS_ON_HOST("%-9s|%.2s|%s|%+08.2lf %G", "eight ch", "cut", "", 1.5, 1e-9);
}

TEST(PrintRecords, PrintsUnknownConversionsAsTheyAre) {
  EXPECT_EQ(formatPrintRecords(record(isa::PrintKind::Output, "%5y%n %d %", 1, 2)).output,
            "%5y 2 %");
}

TEST(PrintRecords, SkipsUnfinishedRecords) {
  Bytes bytes = record(isa::PrintKind::Unfinished, "lost");
  bytes.resize(bytes.size() + 24);
  for (const isa::PrintKind kind : {isa::PrintKind::Output, isa::PrintKind::Assertion})
    for (const uint8_t byte : record(kind, "kind %d", kind))
      bytes.push_back(byte);
  const PrintedText printed = formatPrintRecords(bytes);
  EXPECT_EQ(printed.output, "kind 1");
  EXPECT_EQ(printed.assertions, "kind 2");
}

TEST(PrintRecords, DamageStaysWithinItsRecord) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const Bytes intact = record(isa::PrintKind::Assertion, "intact");
  for (int round = 0; round < 5000; ++round) {
    Bytes bytes = record(isa::PrintKind::Output, "%s and %5.2f or %llx", "text", 1.5, 7LL);
    for (int hit = 0; hit < 4; ++hit)
      bytes[8 + random() % (bytes.size() - 8)] = "%sn.lhL$1 \xff"[random() % 12];
    bytes.insert(bytes.end(), intact.begin(), intact.end());
    ASSERT_EQ(formatPrintRecords(bytes).assertions, "intact");
    bytes.resize(random() % bytes.size());
    ASSERT_EQ(formatPrintRecords(bytes).assertions, "");
  }
}

} // namespace
} // namespace vx
