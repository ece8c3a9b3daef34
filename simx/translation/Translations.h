// A device's kernels and their translations, and the thread that waits for the translator.
#pragma once

#include "simx/translation/Kernel.h"
#include "simx/translation/Store.h"
#include "simx/translation/TranslatorProcess.h"

#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_map>

namespace vx::simx::jit {

struct TranslationSettings {
  /// How often a kernel's instructions are interpreted, on average, before it is translated.
  /// 0 is never, and 1 is before it first runs.
  unsigned translateAfter = 10'000;
  /// Below that, a launch waits for its translation, so that a test knows what it runs.
  static constexpr unsigned kLeastInBackground = 100;

  std::string translatorPath;
  bool usesCache = true;
  Gathering gathering = Gathering::IfQuick;
  /// These are empty for none.
  std::string logPath;
  std::string dumpFolder;
  bool writesPerfMap = false;

  /// Adds a line to the log, if there is one.
  void log(const std::string &line) const;
};

class Translations {
public:
  Translations(TranslationSettings settings, Host host);
  Translations(const Translations &) = delete;
  Translations &operator=(const Translations &) = delete;
  ~Translations();

  const TranslationSettings settings;

  /// Null if the launch cannot be translated.
  std::shared_ptr<Kernel> beginLaunch(const Grid &grid, const isa::Launch &launch);

  /// For a Kernel.
  std::shared_ptr<const Executable> findInCache(const Kernel &kernel, const std::string &name);
  void submit(std::shared_ptr<Kernel> kernel, std::string name, Request request);

private:
  struct Job {
    std::shared_ptr<Kernel> kernel;
    std::string name;
    Request request;
  };

  void serve();
  void carryOut(const Job &job);
  std::shared_ptr<const Executable> translate(const Job &job);
  Translation ask(const Request &request);
  std::shared_ptr<const Executable> install(Translation translation, const std::string &name);
  void dump(const Job &job, Translation &translation);
  void sayOnce(const std::string &reason);
  const Store &store();

  const Host host;
  std::unordered_map<std::string, std::shared_ptr<Kernel>> kernels;
  std::atomic<uint64_t> installedBytes = 0;
  std::atomic<unsigned> failures = 0;
  std::atomic<bool> hasSpoken = false;
  unsigned dumps = 0;

  std::once_flag opensStore;
  std::optional<Store> openStore;

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Job> jobs; ///< The first stays until it is done.
  std::unique_ptr<TranslatorProcess> process;
  bool isClosing = false;
  std::thread thread;
};

} // namespace vx::simx::jit
