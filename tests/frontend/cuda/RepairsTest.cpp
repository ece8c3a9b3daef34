// The repairs run on source that has just failed to compile, so they must survive any text.

#include "frontend/cuda/plugin/Repairs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace vx {
namespace {

clang::LangOptions cuda() {
  clang::LangOptions language;
  std::vector<std::string> includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CUDA, {}, includes,
                                      clang::LangStandard::lang_gnucxx17);
  return language;
}

std::string randomText(std::mt19937 &random) {
  constexpr llvm::StringRef kPieces[] = {"\n",
                                         "\r\n",
                                         " ",
                                         "<",
                                         "<< <",
                                         ">",
                                         ">> >(",
                                         "(",
                                         ")",
                                         "{",
                                         "}",
                                         "[",
                                         "]",
                                         ";",
                                         ",",
                                         "::",
                                         ":",
                                         ".",
                                         "=",
                                         "~",
                                         "\"",
                                         "'",
                                         "\\",
                                         "/*",
                                         "*/",
                                         "//",
                                         "R\"(",
                                         "%",
                                         "\"%laneid\"",
                                         "1'0",
                                         " x ",
                                         "0",
                                         " this->",
                                         " #pragma ",
                                         "<<<",
                                         " asm ",
                                         " const ",
                                         " extern ",
                                         " static ",
                                         " __host__ ",
                                         " __device__ ",
                                         " __kernel ",
                                         " __shared__ ",
                                         "\n#pragma unroll "};
  std::string text;
  for (unsigned count = random() % 24; count > 0; --count)
    text += kPieces[random() % std::size(kPieces)];
  return text;
}

TEST(SourceText, SkipsCommentsAndKeepsLiteralsWhole) {
  const SourceText source("a /* \" */ 1'000 \"b\\\"//\" // c\n R\"x()\")x\" '\\''", cuda());
  EXPECT_TRUE(source.matches(0, {"a", "1'000", "\"b\\\"//\"", "R\"x()\")x\"", "'\\''", ""}));
  EXPECT_EQ(source.tokenAt(31), 3U);
}

TEST(Repairs, KeepEveryLineWhereItWas) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat
  const clang::LangOptions language = cuda();
  int changed = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string text = randomText(random);
    for (const Repair &repair : repairs()) {
      SourceText source(text, language);
      for (size_t token = 0; token < source.size(); ++token)
        repair.apply(source, {token, token});
      const std::string mended = source.edited();
      changed += mended != text;
      ASSERT_EQ(std::ranges::count(mended, '\n'), std::ranges::count(text, '\n')) << text;
    }
  }
  EXPECT_GT(changed, 3000);
}

} // namespace
} // namespace vx
