#include "simx/device/Device.h"

#include "simx/device/Tracer.h"
#include "simx/translator/Translator.h"

#include <cerrno>
#include <system_error>

namespace vx::simx {

Device::Device(Options newOptions) : options(std::move(newOptions)), workers(options.threads) {
  if (options.tracePath.empty())
    return;
  traceFile.reset(std::fopen(options.tracePath.c_str(), "we"));
  if (!traceFile)
    throw std::system_error(errno, std::generic_category(),
                            "cannot write the trace to '" + options.tracePath + "'");
}

isa::Fault Device::run(const isa::Launch &launch) {
  Dispatcher dispatcher(options.shape, launch);
  const Grid &grid = dispatcher.grid;
  if (grid.blockCount == 0)
    return {};
  dispatcher.tracksFloatFlags = tracksFloatFlags(dispatcher);
  for (unsigned core = 0; core < grid.shape.cores; ++core)
    dispatcher.startTime += counters(core).warpInstructions;
  if (!grid.privateHarts)
    dispatcher.coreStacks = coreStacks.reserve(size_t{grid.shape.cores} * grid.shape.warpsPerCore *
                                               kLanes * grid.stackBytes());
  if (traceFile)
    std::fprintf(traceFile.get(), "launch %s\n", launch.kernelName);

  const Helpers::Job help = [&](unsigned helper) { work(helper + 1, dispatcher, {}); };
  work(0, dispatcher, [&] {
    if (const auto count = std::min<uint64_t>(workers.size() - 1, dispatcher.unclaimedBlocks()))
      helpers.invite(help, count);
  });
  helpers.finish();
  if (traceFile)
    std::fflush(traceFile.get());
  return dispatcher.firstFault();
}

void Device::work(unsigned number, Dispatcher &dispatcher,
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

std::unique_ptr<Runner> Device::makeRunner() const {
  if (traceFile)
    return std::make_unique<InterpretingRunner<Tracer>>(Tracer{traceFile.get()});
#ifdef __x86_64__
  if (options.engine == &kAvx512Engine && options.translateAfter != 0)
    if (std::unique_ptr<Runner> translator = makeTranslator(options.translateAfter))
      return translator;
#endif
  return std::make_unique<InterpretingRunner<NoObserver>>();
}

bool Device::tracksFloatFlags(const Dispatcher &dispatcher) {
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

Counters Device::counters(unsigned core) const {
  Counters sum;
  for (const std::unique_ptr<Worker> &worker : workers)
    if (worker && core < worker->counters().size())
      sum += worker->counters()[core];
  return sum;
}

} // namespace vx::simx
