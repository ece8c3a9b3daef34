// How translations come and go: in the background, from the cache, and not at all.
#include "simx/translation/Store.h"
#include "tests/simx/Harness.h"

#include <fstream>
#include <sstream>
#include <unistd.h>

namespace vx::test {
namespace {

namespace fs = std::filesystem;
using simx::jit::Store;
using simx::jit::Translation;

struct ScratchFolder {
  ScratchFolder() { fs::create_directory(path); }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() { fs::remove_all(path); }

  const fs::path path = fs::temp_directory_path() / ("simx 100% é" + std::to_string(getpid()));
};

std::string contentsOf(const fs::path &path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

class Cache : public testing::Test {
protected:
  static Translation withCode(std::string code) {
    Translation translation;
    translation.code = std::move(code);
    return translation;
  }

  static std::string codeOf(const Store &store, const std::string &key) {
    return store.load(key).value_or(withCode("absent")).code;
  }

  std::vector<fs::path> entries() const { return {fs::directory_iterator(folder), {}}; }

  ScratchFolder scratch;
  const fs::path folder = scratch.path / "translations";
  const Store store{scratch.path, "1"};
};

TEST_F(Cache, KeepsKeysAndVersionsApart) {
  store.save("a", withCode("first"));
  store.save("b", withCode("second"));
  EXPECT_EQ(codeOf(Store(scratch.path, "1"), "a"), "first");
  EXPECT_EQ(codeOf(store, "b"), "second");
  EXPECT_EQ(codeOf(store, "c"), "absent");
  EXPECT_EQ(codeOf(Store(scratch.path, "2"), "a"), "absent");
}

TEST_F(Cache, DropsAnEntryThatIsCutOrChanged) {
  store.save("a", withCode("code"));
  const fs::path entry = entries().at(0);
  const std::string whole = contentsOf(entry);
  for (size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 0x40;
    for (const std::string &damaged : {whole.substr(0, place), changed}) {
      store.save("a", withCode("code"));
      std::ofstream(entry, std::ios::binary) << damaged;
      ASSERT_EQ(codeOf(store, "a"), "absent") << "byte " << place;
      ASSERT_FALSE(fs::exists(entry));
    }
  }
}

TEST_F(Cache, IsPrivate) {
  store.save("a", withCode("code"));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  fs::permissions(entries().at(0), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(codeOf(store, "a"), "absent");

  store.save("a", withCode("code"));
  fs::permissions(folder, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(codeOf(Store(scratch.path, "1"), "a"), "absent");
}

TEST_F(Cache, ForgetsWhatWasUsedLongestAgo) {
  const std::string code(10'000, 'x');
  const Store small(scratch.path, "1", 25'000);
  const auto letTimePass = [&] {
    for (const fs::path &entry : entries())
      fs::last_write_time(entry, fs::last_write_time(entry) - std::chrono::hours(1));
  };
  for (const char *key : {"a", "b"}) {
    small.save(key, withCode(code));
    letTimePass();
  }
  EXPECT_EQ(codeOf(small, "a"), code);
  small.save("c", withCode(code));
  EXPECT_EQ(codeOf(small, "a"), code);
  EXPECT_EQ(codeOf(small, "b"), "absent");
  EXPECT_EQ(codeOf(small, "c"), code);
}

TEST_F(Cache, ReadersSeeWholeEntriesWhileOthersWrite) {
  const std::string codes[] = {std::string(100'000, 'x'), std::string(50'000, 'y')};
  store.save("a", withCode(codes[0]));
  std::vector<std::jthread> writers;
  for (const std::string &code : codes)
    writers.emplace_back([&](const std::stop_token &stop) {
      while (!stop.stop_requested())
        Store(scratch.path, "1").save("a", withCode(code));
    });
  for (unsigned read = 0; read < 300; ++read)
    ASSERT_EQ(std::ranges::count(codes, codeOf(store, "a")), 1);
}

class Translator : public SimxTest {
protected:
  /// Counts down in a loop, and stores 7.
  void countDown() {
    delay(1000);
    code.constant(A0, 7);
    storeResult(Zero, A0);
    code.retire();
    launch.code = code.words();
  }

  ScratchFolder scratch;
};

TEST_P(Translator, RunningLaunchSwitchesOver) {
  options.translation.translateAfter = simx::jit::TranslationSettings::kLeastInBackground;
  options.translation.logPath = scratch.path / "log";
  code.readCsr(S0, Csr::Mscratch);
  code.constant(S2, 100'000);
  const Assembler::Position top = code.here();
  code.immediate(Opcode::Ld, A0, S0, 0);
  code.registers(Opcode::Add, S1, S1, A0);
  code.branchTo(top, Opcode::Bne, S1, S2);

  // The loop counts only once the translation has come.
  const std::jthread releaser([&] {
    while (contentsOf(options.translation.logPath).empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::atomic_ref(launch.data[0]).store(1);
  });
  runCleanly();
}

TEST_P(Translator, SaysOnceThatItCannotBeHad) {
  countDown();
  for (const char *path : {"/no/such/translator", "/bin/false"}) {
    options.translation.translatorPath = path;
    simx::Simulator device(options);
    testing::internal::CaptureStderr();
    for (launch.block[0] = 1; launch.block[0] < 8; ++launch.block[0]) {
      EXPECT_EQ(runToEnd(device, launch.launch()).fault.kind, isa::FaultKind::None);
      EXPECT_EQ(std::exchange(launch.data[0], 0), 7U);
    }
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_EQ(std::ranges::count(said, '\n'), 1) << said;
    EXPECT_NE(said.find(path), std::string::npos) << said;
    EXPECT_EQ(device.translatedInstructions(), 0U);
  }
}

INSTANTIATE_TEST_SUITE_P(, Translator, testing::ValuesIn(translatedModes()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace vx::test
