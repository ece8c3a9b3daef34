#include "simx/translation/Translations.h"

#include "isa/image/ImageHeader.h"
#include "support/CacheDirectory.h"

#include <cstring>
#include <fstream>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace vx::simx::jit {
namespace {

/// The translator is let go after this long without work, and with it its memory.
constexpr std::chrono::seconds kPatience{5};
/// Of the translator itself, or of mapping its code. After this many, it is not asked again.
constexpr unsigned kMaxFailures = 4;

/// Past either, all are dropped. Those that are still hot come back from the cache.
constexpr uint64_t kMaxInstalledBytes = uint64_t{128} << 20;
constexpr size_t kMaxKernels = 1 << 14;

/// So much of a kernel's code goes into its key. Executable::matches compares the rest.
constexpr size_t kKeyBytes = 256;

template <class... Parts> std::string text(const Parts &...parts) {
  return (std::ostringstream() << ... << parts).str();
}

Specialization specializationOf(const Grid &grid, const isa::Region &region, Host host,
                                Gathering gathering) {
  isa::ImageHeader header{};
  std::memcpy(&header, region.host, std::min(sizeof header, region.size));
  const bool isOurs = std::ranges::equal(header.magic, isa::kImageMagic);
  const uint64_t entry = grid.kernelEntry - region.address;
  return {.regionBytes = static_cast<uint32_t>(region.size),
          .start = static_cast<uint32_t>(grid.startAddress - region.address),
          .entry = entry < region.size ? static_cast<uint32_t>(entry) : kNone,
          .blockDim = grid.blockDim,
          .stackLog2 = grid.stackLog2,
          .privateHarts = grid.privateHarts,
          .followsKernelAbi = isOurs && grid.privateHarts && !region.writable,
          .host = host,
          .gathering = gathering};
}

std::string keyOf(const Specialization &specialization, const isa::Region &region,
                  bool isInsisting) {
  const std::string_view code(reinterpret_cast<const char *>(region.host), region.size);
  std::string key(reinterpret_cast<const char *>(&specialization), sizeof specialization);
  key += isInsisting ? '1' : '0';
  // The header has the image's checksum, and then fields that the loader fills in.
  key += code.substr(0, offsetof(isa::ImageHeader, format1StackLog2));
  return key +=
         code.substr(specialization.entry != kNone ? specialization.entry : specialization.start,
                     kKeyBytes);
}

} // namespace

void TranslationSettings::log(const std::string &line) const {
  if (!logPath.empty())
    std::ofstream(logPath, std::ios::app) << line + '\n';
}

Translations::Translations(TranslationSettings settings, Host host)
    : settings(std::move(settings)), host(host) {}

Translations::~Translations() {
  {
    const std::lock_guard lock(mutex);
    isClosing = true;
    if (process)
      process->hangUp();
  }
  changed.notify_all();
  if (thread.joinable())
    thread.join();
}

std::shared_ptr<Kernel> Translations::beginLaunch(const Grid &grid, const isa::Launch &launch) {
  const isa::Region *region = grid.findRegion(grid.startAddress);
  if (region == nullptr || region->size >= kNone)
    return nullptr;
  if (installedBytes > kMaxInstalledBytes || kernels.size() > kMaxKernels) {
    kernels.clear();
    installedBytes = 0;
  }
  const Specialization specialization = specializationOf(grid, *region, host, settings.gathering);
  const std::string key = keyOf(specialization, *region, settings.translateAfter == 1);
  // A kernel serves one copy of its image at a time.
  std::string name = key;
  if (const auto known = kernels.find(key); known != kernels.end() &&
                                            known->second.use_count() > 1 &&
                                            known->second->region().address != region->address)
    name += text('@', region->address);
  std::shared_ptr<Kernel> &kernel = kernels[name];
  if (!kernel)
    kernel = std::make_shared<Kernel>(*this, key, specialization);
  kernel->beginLaunch(*region, launch);
  return kernel;
}

const Store &Translations::store() {
  std::call_once(opensStore, [this] {
    struct stat status{};
    const bool isUsable = settings.usesCache && settings.dumpFolder.empty() &&
                          stat(settings.translatorPath.c_str(), &status) == 0;
    openStore.emplace(
        isUsable ? cacheDirectory() : "",
        text(status.st_size, ' ', status.st_mtim.tv_sec, ' ', status.st_mtim.tv_nsec));
  });
  return *openStore; // NOLINT(bugprone-unchecked-optional-access)
}

std::shared_ptr<const Executable> Translations::findInCache(const Kernel &kernel,
                                                            const std::string &name) {
  std::optional<Translation> translation = store().load(kernel.key);
  if (!translation || translation->specialization != kernel.specialization)
    return nullptr;
  settings.log(text("loaded ", name));
  return install(std::move(*translation), name);
}

void Translations::submit(std::shared_ptr<Kernel> kernel, std::string name, Request request) {
  request.wantsListing = !settings.dumpFolder.empty();
  std::unique_lock lock(mutex);
  try {
    if (!thread.joinable())
      thread = std::thread(&Translations::serve, this);
  } catch (const std::system_error &error) {
    sayOnce(text("cannot start a thread: ", error.what()));
    return kernel->receive(nullptr);
  }
  jobs.push_back({std::move(kernel), std::move(name), std::move(request)});
  changed.notify_all();
  if (settings.translateAfter < TranslationSettings::kLeastInBackground)
    changed.wait(lock, [this] { return jobs.empty(); });
}

void Translations::serve() {
  std::unique_lock lock(mutex);
  const auto hasNews = [this] { return isClosing || !jobs.empty(); };
  while (true) {
    if (!changed.wait_for(lock, kPatience, hasNews))
      process.reset();
    changed.wait(lock, hasNews);
    if (isClosing)
      return;
    const Job &job = jobs.front();
    lock.unlock();
    carryOut(job);
    lock.lock();
    jobs.pop_front();
    changed.notify_all();
  }
}

Translation Translations::ask(const Request &request) {
  // Only this thread changes `process`.
  if (!process) {
    auto started = std::make_unique<TranslatorProcess>(settings.translatorPath);
    const std::lock_guard lock(mutex);
    process = std::move(started);
    if (isClosing)
      process->hangUp();
  }
  return process->translate(request);
}

void Translations::carryOut(const Job &job) {
  const auto start = std::chrono::steady_clock::now();
  const std::shared_ptr<const Executable> executable =
      failures < kMaxFailures ? translate(job) : nullptr;
  job.kernel->receive(executable);
  if (!executable)
    return;
  const Translation &translation = executable->translation;
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  settings.log(text("translated ", job.name, ": ", translation.instructionCount,
                    " instructions to ", translation.code.size(), " bytes in ", time.count(),
                    " s, with ", translation.profile.warnings.size(), " cautions"));
}

std::shared_ptr<const Executable> Translations::translate(const Job &job) {
  Translation translation;
  try {
    translation = ask(job.request);
  } catch (const std::exception &error) {
    const std::lock_guard lock(mutex);
    process.reset();
    ++failures;
    if (!isClosing)
      sayOnce(error.what());
    return nullptr;
  }
  if (job.request.wantsListing)
    dump(job, translation);
  if (!translation.failure.empty()) {
    sayOnce(text("cannot translate kernel '", job.name, "': ", translation.failure));
    return nullptr;
  }

  store().save(job.kernel->key, translation);
  return install(std::move(translation), job.name);
}

void Translations::dump(const Job &job, Translation &translation) {
  constexpr size_t kLongestName = 100;
  std::string name = job.name.substr(0, kLongestName);
  std::ranges::replace(name, '/', '_');
  const std::string stem = text(settings.dumpFolder, '/', getpid(), '-', ++dumps, '-', name);
  std::ofstream(stem + ".txt") << std::exchange(translation.listing, {});
  std::ofstream(stem + ".bin", std::ios::binary) << translation.code;
}

std::shared_ptr<const Executable> Translations::install(Translation translation,
                                                        const std::string &name) {
  const size_t bytes = translation.code.size();
  installedBytes += bytes + translation.bindings.size() * sizeof(Binding);
  try {
    auto executable = std::make_shared<const Executable>(std::move(translation));
    if (settings.writesPerfMap)
      std::ofstream(text("/tmp/perf-", getpid(), ".map"), std::ios::app)
          << text(std::hex, reinterpret_cast<uintptr_t>(executable->mapping()), ' ', bytes, ' ',
                  name, '\n');
    return executable;
  } catch (const std::system_error &error) {
    ++failures;
    sayOnce(error.what());
    return nullptr;
  }
}

void Translations::sayOnce(const std::string &reason) {
  settings.log("failed: " + reason);
  if (!hasSpoken.exchange(true))
    std::fprintf(stderr, "simx: %s; interpreting instead, which is slower\n", reason.c_str());
}

} // namespace vx::simx::jit
