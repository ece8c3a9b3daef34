// A kernel is translated once interpreting it has cost a good part of what translating it will.
// Whatever the translation then leaves to the interpreter heats it again, and it is translated anew
// with the paths that it lacked and without the bets that it lost.
#include "simx/translation/Kernel.h"

#include "simx/translation/Translations.h"

#include <cstring>
#include <set>
#include <utility>

namespace vx::simx::jit {
namespace {

// All times are in warp instructions.

/// A kernel that has run for less than this is over before its entry in the cache is read.
constexpr uint64_t kTimeBeforeCache = 16 << 10;
/// Starting on a translation costs as much as translating this many instructions.
constexpr uint64_t kOverheadInstructions = 100;
/// If translated code has done this many times as much as the interpreter, there is little to gain.
constexpr uint64_t kGoodEnoughRatio = 256;
constexpr unsigned kMaxRequests = 16;

/// A warning counts if it has come this often, and makes up this part of all.
constexpr uint64_t kFewestWarnings = 4;
constexpr uint64_t kSmallestShareOfWarnings = 16;

/// Code that lies further into a region than this is interpreted.
constexpr uint64_t kMaxRegionBytes = 64 << 20;

/// The instructions that one thread has decoded and that the kernel can reach.
Profile profileOf(const Commons &commons, const isa::Region &region) {
  std::set<uint32_t> executed;
  std::set<Profile::Jump> jumps;
  const auto isInRegion = [&](uint64_t pc) {
    return pc - region.address < std::min(region.size, kMaxRegionBytes);
  };
  std::vector<uint64_t> pending{commons.grid.startAddress, commons.grid.kernelEntry};
  while (!pending.empty()) {
    const Op *op = commons.code.find(pending.back());
    pending.pop_back();
    if (op == nullptr || !isInRegion(op->pc) || !executed.insert(op->pc - region.address).second)
      continue;
    const bool isJump = op->operation.isIn(Action::Jal, Action::Jalr);
    if (!isJump || isCall(op->instruction))
      pending.push_back(op->next->pc);
    if (op->operation.action != Action::Jalr && op->target != nullptr)
      pending.push_back(op->target->pc);
    for (const uint64_t target : commons.code.targetsOf(*op)) {
      if (isInRegion(target))
        jumps.insert({static_cast<uint32_t>(op->pc - region.address),
                      static_cast<uint32_t>(target - region.address)});
      pending.push_back(target);
    }
  }
  return {{executed.begin(), executed.end()}, {jumps.begin(), jumps.end()}, {}};
}

template <class T> void unite(std::vector<T> &list, const std::vector<T> &more) {
  std::vector<T> both;
  std::ranges::set_union(list, more, std::back_inserter(both));
  list = std::move(both);
}

void merge(Profile &profile, const Profile &more) {
  unite(profile.executed, more.executed);
  unite(profile.jumps, more.jumps);
  unite(profile.warnings, more.warnings);
}

} // namespace

bool Kernel::isInsisting() const { return owner.settings.translateAfter == 1; }

void Kernel::beginLaunch(const isa::Region &launchRegion, const isa::Launch &launch) {
  std::unique_lock lock(mutex);
  isChecked = isChecked && launch.codeEpoch != 0 && launch.codeEpoch == codeEpoch &&
              launchRegion.address == codeRegion.address && !launchRegion.writable;
  // Threads of other launches read it without the lock.
  if (codeRegion != launchRegion)
    codeRegion = launchRegion;
  codeEpoch = launch.codeEpoch;
  name = launch.kernelName;
  dropIfStale();
  if (isInsisting() && !newest)
    reconsider(lock, nullptr);
}

std::shared_ptr<const Executable> Kernel::executable() {
  const std::lock_guard lock(mutex);
  dropIfStale();
  return newest;
}

void Kernel::dropIfStale() {
  if (std::exchange(isChecked, true) || !newest || newest->matches(codeRegion))
    return;
  newest = nullptr;
  profile = {};
  warnings.clear();
  heat = nextLook = requestCount = 0;
}

void Kernel::warn(Profile::Warning warning) {
  const std::lock_guard lock(mutex);
  ++warnings[warning];
}

void Kernel::noteProgress(uint64_t interpreted, uint64_t translated, const Commons &commons) {
  translatedWork.fetch_add(translated, std::memory_order_relaxed);
  const uint64_t total = heat.fetch_add(interpreted, std::memory_order_relaxed) + interpreted;
  const uint64_t earliest =
      std::min<uint64_t>(kTimeBeforeCache, owner.settings.translateAfter * kOverheadInstructions);
  if (total < std::max(earliest, nextLook.load(std::memory_order_relaxed)))
    return;
  if (std::unique_lock lock(mutex, std::try_to_lock); lock)
    reconsider(lock, &commons);
}

void Kernel::reconsider(std::unique_lock<std::mutex> &lock, const Commons *commons) {
  if (!std::exchange(hasSearchedCache, true))
    if (std::shared_ptr<const Executable> cached = owner.findInCache(*this, name);
        cached && cached->matches(codeRegion))
      return adopt(std::move(cached));
  if (isWaiting || requestCount == kMaxRequests) {
    nextLook = UINT64_MAX;
    return;
  }

  if (commons != nullptr) {
    // Finding the kernel's size is dear for a short program, and no size would make it due yet.
    nextLook = kOverheadInstructions * owner.settings.translateAfter;
    if (heat < nextLook)
      return;
    Profile seen = profileOf(*commons, codeRegion);
    const uint64_t size =
        std::max(seen.executed.size(), profile.executed.size()) + kOverheadInstructions;
    if (isInsisting())
      seen.executed.clear();
    merge(profile, seen);
    // Each further translation must be more overdue than the last.
    const uint64_t due = size * owner.settings.translateAfter << requestCount / 2;
    nextLook = std::min(due, 2 * heat);
    if (heat < due)
      return;
    const bool isGoodEnough = translatedWork / kGoodEnoughRatio > heat;
    if (!isGoodEnough)
      addFrequentWarnings();
    if (newest && (isGoodEnough || profile == newest->translation.profile)) {
      heat = translatedWork = 0;
      nextLook = due;
      if (isGoodEnough)
        warnings.clear();
      return;
    }
  }

  isWaiting = true;
  ++requestCount;
  Request request = makeRequest();
  std::string kernelName = name;
  lock.unlock();
  owner.submit(shared_from_this(), std::move(kernelName), std::move(request));
}

void Kernel::addFrequentWarnings() {
  uint64_t total = 0;
  for (const auto &[warning, count] : warnings)
    total += count;
  Profile frequent;
  for (const auto &[warning, count] : warnings)
    if (count >= std::max(kFewestWarnings, total / kSmallestShareOfWarnings))
      frequent.warnings.push_back(warning);
  merge(profile, frequent);
}

Request Kernel::makeRequest() const {
  Request request{specialization, profile, {}};
  request.region.resize(std::min(codeRegion.size, kMaxRegionBytes) / isa::kInstructionBytes);
  std::memcpy(request.region.data(), codeRegion.host,
              request.region.size() * isa::kInstructionBytes);
  return request;
}

void Kernel::receive(std::shared_ptr<const Executable> answer) {
  const std::lock_guard lock(mutex);
  isWaiting = false;
  if (answer)
    adopt(std::move(answer));
  else
    requestCount = kMaxRequests;
}

void Kernel::adopt(std::shared_ptr<const Executable> candidate) {
  newest = std::move(candidate);
  isChecked = false;
  merge(profile, newest->translation.profile);
  warnings.clear();
  heat = translatedWork = nextLook = 0;
  versions.fetch_add(1, std::memory_order_release);
}

} // namespace vx::simx::jit
