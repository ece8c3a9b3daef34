// What is known of one kernel in one shape of block, from launch to launch: how hot it is, what its
// runs have shown, and its newest translation. All host threads share it.
#pragma once

#include "simx/engine/Commons.h"
#include "simx/translation/Executable.h"

#include <map>
#include <mutex>

namespace vx::simx::jit {

class Translations;

class Kernel : public std::enable_shared_from_this<Kernel> {
public:
  Kernel(Translations &owner, std::string key, const Specialization &specialization)
      : key(std::move(key)), specialization(specialization), owner(owner) {}

  const std::string key;
  const Specialization specialization;

  /// Launches that overlap must have the same region.
  void beginLaunch(const isa::Region &launchRegion, const isa::Launch &launch);
  const isa::Region &region() const { return codeRegion; }
  /// Whether all its code is to run translated, whatever that costs.
  bool isInsisting() const;

  /// Changes whenever `executable` may give another answer.
  uint32_t version() const { return versions.load(std::memory_order_acquire); }
  /// Null if there is none for this launch's code.
  std::shared_ptr<const Executable> executable();

  /// Counts instructions that a thread has run, and asks for a translation once that will pay.
  void noteProgress(uint64_t interpreted, uint64_t translated, const Commons &commons);
  /// `cost` is in the interpreter's instructions.
  void noteExit(uint64_t cost) { heat.fetch_add(cost, std::memory_order_relaxed); }
  void warn(Profile::Warning warning);

  /// Takes the answer to its request, from any thread. Null ends its requests.
  void receive(std::shared_ptr<const Executable> answer);

private:
  void reconsider(std::unique_lock<std::mutex> &lock, const Commons *commons);
  void adopt(std::shared_ptr<const Executable> candidate);
  void dropIfStale();
  void addFrequentWarnings();
  Request makeRequest() const;

  Translations &owner;
  // Of the latest launch.
  isa::Region codeRegion{};
  uint64_t codeEpoch = 0;
  std::string name;

  std::atomic<uint32_t> versions = 0;
  /// Since it was last translated, in warp instructions.
  std::atomic<uint64_t> heat = 0;
  std::atomic<uint64_t> translatedWork = 0;
  std::atomic<uint64_t> nextLook = 0;

  std::mutex mutex;
  std::shared_ptr<const Executable> newest;
  bool isChecked = false; ///< `newest` has been compared with the launch's code.
  bool hasSearchedCache = false;
  bool isWaiting = false;
  unsigned requestCount = 0;
  Profile profile;
  std::map<Profile::Warning, uint64_t> warnings;
};

} // namespace vx::simx::jit
