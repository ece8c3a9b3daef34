#include "simx/device/Simulator.h"

#include "simx/device/Tracer.h"

#include <cerrno>
#include <system_error>
#include <unistd.h>

namespace vx::simx {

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
    : options(std::move(newOptions)), workers(options.threads) {
  if (options.tracePath.empty())
    return;
  traceFile.reset(std::fopen(options.tracePath.c_str(), "we"));
  if (!traceFile)
    throw std::system_error(errno, std::generic_category(),
                            "cannot write the trace to '" + options.tracePath + "'");
}

isa::Fault Simulator::run(const isa::Launch &launch) {
  Dispatcher dispatcher(options.shape, launch);
  const Grid &grid = dispatcher.grid;
  if (grid.blockCount == 0)
    return {};
  dispatcher.tracksFloatFlags = tracksFloatFlags(dispatcher);
  dispatcher.startTime = warpInstructions();
  if (!grid.privateHarts)
    dispatcher.coreStacks = coreStacks.reserve(size_t{grid.shape.cores} * grid.shape.warpsPerCore *
                                               kLanes * grid.stackBytes());
  if (traceFile)
    std::fprintf(traceFile.get(), "launch %s\n", launch.kernelName);

  // Translated code keeps no floating-point flags, and tells nobody of its instructions.
  prepareTranslations();
  if (translations && !dispatcher.tracksFloatFlags && !traceFile && launch.observer == nullptr)
    dispatcher.kernel = translations->beginLaunch(grid, launch);
  const uint64_t translatedBefore = translatedInstructions();

  const Helpers::Job help = [&](unsigned helper) { work(helper + 1, dispatcher, {}); };
  work(0, dispatcher, [&] {
    if (const auto count = std::min<uint64_t>(workers.size() - 1, dispatcher.unclaimedBlocks()))
      helpers.invite(help, count);
  });
  helpers.finish();
  if (traceFile)
    std::fflush(traceFile.get());
  if (!options.translation.logPath.empty())
    options.translation.log(std::string("ran ") + launch.kernelName + ": " +
                            std::to_string(translatedInstructions() - translatedBefore) + " of " +
                            std::to_string(warpInstructions() - dispatcher.startTime) +
                            " warp instructions translated");
  return dispatcher.firstFault();
}

Simulator::~Simulator() { forgetTranslationsAfterFork(); }

void Simulator::forgetTranslationsAfterFork() {
  // Their thread does not exist in the child, and may have held their locks.
  if (const pid_t current = getpid(); std::exchange(process, current) != current)
    std::ignore = translations.release();
}

void Simulator::prepareTranslations() {
  forgetTranslationsAfterFork();
  const std::optional<jit::Host> host = translationHostOf(*options.engine);
  if (!translations && host && options.translation.translateAfter != 0)
    translations = std::make_unique<jit::Translations>(options.translation, *host);
}

void Simulator::work(unsigned number, Dispatcher &dispatcher,
                     const std::function<void()> &askForHelp) {
  std::unique_ptr<Worker> &worker = workers[number];
  try {
    if (!worker)
      worker = std::make_unique<Worker>(*options.engine, makeRunner(), workers.size());
    isa::LaunchObserver *observer = dispatcher.launch.observer;
    worker->observeWith(observer != nullptr ? &observer->forThread(number) : nullptr);
    worker->run(dispatcher, askForHelp);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "simx: cannot go on with kernel '%s': %s\n", dispatcher.launch.kernelName,
                 error.what());
    dispatcher.report({.kind = isa::FaultKind::Interrupted});
  }
}

std::unique_ptr<Runner> Simulator::makeRunner() const {
  if (traceFile)
    return std::make_unique<InterpretingRunner<Tracer>>(Tracer{traceFile.get()});
  return std::make_unique<InterpretingRunner<NoObserver>>();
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

uint64_t Simulator::warpInstructions() const {
  uint64_t sum = 0;
  for (unsigned core = 0; core < shape().cores; ++core)
    sum += counters(core).warpInstructions;
  return sum;
}

uint64_t Simulator::translatedInstructions() const {
  uint64_t sum = 0;
  for (const std::unique_ptr<Worker> &worker : workers)
    sum += worker ? worker->translatedInstructions() : 0;
  return sum;
}

Counters Simulator::counters(unsigned core) const {
  Counters sum;
  for (const std::unique_ptr<Worker> &worker : workers)
    if (worker && core < worker->counters().size())
      sum += worker->counters()[core];
  return sum;
}

} // namespace vx::simx
