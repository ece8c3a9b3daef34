#include "simx/device/Simulator.h"

#include "simx/device/HostCpus.h"

#include <cerrno>
#include <system_error>

namespace vx::simx {
namespace {

/// How long the lent thread waits for the others, when it has nothing to do itself.
constexpr std::chrono::microseconds kLongestWait{200};

/// Reading the quota takes longer than a short program does.
unsigned usableThreads(const Options &options) {
  const std::optional<unsigned> quota = options.keepsToQuota ? cpuQuota() : std::nullopt;
  return std::min(options.threads, quota.value_or(options.threads));
}

struct Counter {
  uint32_t csr;
  const char *name;
  uint64_t Counters::*member;
};

/// All are of class 0. simx does not model time, and counts a cycle for each warp instruction.
constexpr Counter kCounters[] = {
    {static_cast<uint32_t>(isa::Csr::Mcycle), "cycles", &Counters::warpInstructions},
    {static_cast<uint32_t>(isa::Csr::Minstret), "warp instructions", &Counters::warpInstructions},
    {static_cast<uint32_t>(isa::Csr::Minstret) + 1, "thread instructions",
     &Counters::threadInstructions},
};

const Counter *findCounter(uint32_t counterClass, uint32_t csr) {
  for (const Counter &counter : kCounters)
    if (counterClass == 0 && counter.csr == csr)
      return &counter;
  return nullptr;
}

} // namespace

std::optional<jit::Host> translationHostOf([[maybe_unused]] const Engine &engine) {
#if defined(__x86_64__)
  if (&engine == &kPortableEngine)
    return std::nullopt;
  return &engine == &kAvx512Engine ? jit::Host::Avx512 : jit::Host::Avx2;
#elif defined(__aarch64__)
  return jit::Host::Neon;
#else
  return std::nullopt;
#endif
}

Simulator::Simulator(Options newOptions)
    : options(std::move(newOptions)), workers(options.threads),
      pool([this] { return usableThreads(options) - 1; },
           [this](unsigned thread) { help(thread + 1); }) {
  const std::optional<jit::Host> host = translationHostOf(*options.engine);
  if (host && options.translation.translateAfter != 0)
    translations = std::make_unique<jit::Translations>(options.translation, *host);

  if (options.tracePath.empty())
    return;
  traceFile.reset(std::fopen(options.tracePath.c_str(), "we"));
  if (!traceFile)
    throw std::system_error(errno, std::generic_category(),
                            "cannot write the trace to '" + options.tracePath + "'");
}

void Simulator::submit(const isa::Launch &launch) {
  LaunchBoard::Entries entries;
  Dispatcher &dispatcher =
      entries.emplace_back(Grid(options.shape, launch, regions), launch).dispatcher;
  if (dispatcher.grid.blockCount != 0)
    prepare(dispatcher);
  board.post(std::move(entries));
}

void Simulator::prepare(Dispatcher &dispatcher) {
  const Grid &grid = dispatcher.grid;
  const isa::Launch &launch = dispatcher.launch;
  dispatcher.tracksFloatFlags = tracksFloatFlags(dispatcher);
  dispatcher.startTime = warpInstructions();
  if (!grid.privateHarts)
    dispatcher.coreStacks = coreStacks.reserve(size_t{grid.shape.cores} * grid.shape.warpsPerCore *
                                               kLanes * grid.stackBytes());
  if (traceFile)
    std::fprintf(traceFile.get(), "launch %s\n", launch.kernelName);

  // Translated code keeps no floating-point flags, and tells nobody of its instructions.
  const bool isWatched = traceFile || launch.observer != nullptr || options.watches(launch);
  if (translations && !dispatcher.tracksFloatFlags && !isWatched)
    dispatcher.kernel = translations->beginLaunch(grid, launch);
}

void Simulator::advance(std::vector<isa::LaunchEnd> &ended) {
  faultFrames.clear();
  const bool hasWorked = worker(0).takeTurn();
  for (LaunchBoard::Entry &entry :
       board.takeEnded(hasWorked ? std::chrono::microseconds() : kLongestWait)) {
    const isa::Launch &launch = entry.dispatcher.launch;
    if (traceFile)
      std::fflush(traceFile.get());
    if (!options.translation.logPath.empty())
      options.translation.log(
          std::string("ran ") + launch.kernelName + ": " +
          std::to_string(entry.translatedInstructions) + " of " +
          std::to_string(entry.warpInstructions) + " warp instructions translated" +
          (entry.dispatcher.hasEnteredTranslation ? "" : ", since no warp entered a translation"));
    ended.push_back({&launch, entry.dispatcher.firstFault()});
    if (entry.dispatcher.hasFailed())
      faultFrames[&launch] = entry.dispatcher.takeFrames();
  }
}

isa::ThreadFrames Simulator::framesOfFault(const isa::Launch &launch) const {
  const auto found = faultFrames.find(&launch);
  return found != faultFrames.end() ? found->second : isa::ThreadFrames();
}

Worker &Simulator::worker(unsigned number) {
  if (!workers[number])
    workers[number] = std::make_unique<Worker>(number, options, traceFile.get(), board, pool);
  return *workers[number];
}

void Simulator::help(unsigned number) {
  while (worker(number).takeTurn()) {
  }
}

bool Simulator::tracksFloatFlags(const Dispatcher &dispatcher) {
  const isa::Region *region = dispatcher.grid.findRegion(dispatcher.grid.startAddress);
  const uint64_t epoch = dispatcher.launch.codeEpoch;
  if (region == nullptr || region->writable || epoch == 0)
    return region != nullptr && readsFloatFlags(*region);

  std::erase_if(flagScans, [epoch](const FlagScan &scan) { return scan.epoch != epoch; });
  for (const FlagScan &scan : flagScans)
    if (scan.address == region->address)
      return scan.readsFlags;
  return flagScans.emplace_back(FlagScan{epoch, region->address, readsFloatFlags(*region)})
      .readsFlags;
}

std::optional<uint64_t> Simulator::readCounter(uint32_t counterClass, uint32_t csr, uint32_t core) {
  const Counter *counter = findCounter(counterClass, csr);
  if (counter == nullptr || core >= options.shape.cores)
    return std::nullopt;
  return counters(core).*counter->member;
}

const char *Simulator::counterName(uint32_t counterClass, uint32_t csr) const {
  const Counter *counter = findCounter(counterClass, csr);
  return counter != nullptr ? counter->name : nullptr;
}

} // namespace vx::simx
