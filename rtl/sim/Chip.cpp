#include "rtl/sim/Chip.h"

#include <bit>
#include <verilated_fst_c.h>

namespace vx::rtl {
namespace {

/// The waveform counts picoseconds.
constexpr uint64_t kClockPeriod = 1'000'000 / kShape.clockMhz;

/// One of Verilator's ways to fill in the initial state.
constexpr int kRandomBits = 2;

constexpr unsigned kPortsPerCore = 2;

/// As cache_size_t in vx_memory_pkg.sv.
uint8_t cacheSizeOf(unsigned kibibytes) { return std::countr_zero(kibibytes * 1024); }

/// The reset is asynchronous, which a core without a clock relies on.
template <class Model> void pulseReset(Model &model) {
  model.clk_i = 0;
  for (const bool level : {true, false, true}) {
    model.rst_ni = level;
    model.eval();
  }
}

} // namespace

Chip::Chip(const Options &options, VerilatedFstC *waveform) : waveform(waveform) {
  enter();
  context.threads(1);
  context.traceEverOn(waveform != nullptr);
  if (options.powerUpSeed != 0) {
    context.randReset(kRandomBits);
    context.randSeed(options.powerUpSeed);
  }
  uncoreModel = std::make_unique<Vuncore>(&context, "uncore");
  uncore().icache_size_i = cacheSizeOf(options.caches.icache);
  uncore().dcache_size_i = cacheSizeOf(options.caches.dcache);
  uncore().l2_size_i = cacheSizeOf(options.caches.l2);
  uncore().policy_i = static_cast<uint8_t>(options.policy);
  reset();

  if (waveform == nullptr)
    return;
  uncoreModel->trace(waveform, INT32_MAX);
  for (unsigned core = 0; core < kShape.cores; ++core)
    build(core).trace(waveform, INT32_MAX);
}

void Chip::reset() {
  Vuncore &top = uncore();
  top.dcr_write_i = top.start_i = top.stop_i = top.axi_rvalid_i = top.axi_bvalid_i = 0;
  for (unsigned core = 0; core < kShape.cores; ++core) {
    top.statuses_i[core] = {};
    if (coreModels[core])
      pulseReset(*coreModels[core]);
  }
  pulseReset(top);
  clocked = 0;
}

Vcore &Chip::build(unsigned core) {
  std::unique_ptr<Vcore> &model = coreModels[core];
  if (!model) {
    model = std::make_unique<Vcore>(&context, ("core" + std::to_string(core)).c_str());
    model->core_i = core;
    pulseReset(*model);
  }
  return *model;
}

void Chip::drive(unsigned core) {
  const Vuncore &from = uncore();
  Vcore &to = *coreModels[core];
  copyPort(to.settings_i, from.settings_o);
  copyPort(to.command_i, from.commands_o[core]);
  copyPort(to.offered_i, from.offered_o);
  copyPort(to.block_id_i, from.block_id_o);
  copyPort(to.cycles_i, from.cycles_o);
  copyPort(to.walk_region_i, from.walk_region_o);
  copyPort(to.response_i, from.response_o);
  copyPort(to.snoop_line_i, from.snoop_line_o);
}

void Chip::collect(unsigned core) {
  const Vcore &from = *coreModels[core];
  Vuncore &to = uncore();
  copyPort(to.statuses_i[core], from.status_o);
  copyPort(to.faults_i[core], from.fault_o);
  for (unsigned port = 0; port < kPortsPerCore; ++port) {
    copyPort(to.walk_words_i[kPortsPerCore * core + port], from.walk_word_o[port]);
    copyPort(to.requests_i[kPortsPerCore * core + port], from.request_o[port]);
  }
}

void Chip::beginCycle() {
  uncore().clk_i = 0;
  uncore().eval();
  clocked = uncore().awake_o;
  for (const unsigned core : clockedCores()) {
    Vcore &model = build(core);
    drive(core);
    model.clk_i = 0;
    model.eval();
  }
}

void Chip::endCycle(std::optional<uint64_t> recordedCycle) {
  if (recordedCycle)
    waveform->dump(*recordedCycle * kClockPeriod + kClockPeriod / 2);
  uncore().clk_i = 1;
  uncore().eval();
  for (const unsigned core : clockedCores()) {
    coreModels[core]->clk_i = 1;
    coreModels[core]->eval();
    collect(core);
  }
  if (recordedCycle)
    record((*recordedCycle + 1) * kClockPeriod);
}

/// Signals first cross between the models, so that they show no delay that the design lacks.
void Chip::record(uint64_t time) {
  uncore().eval();
  for (const unsigned core : clockedCores()) {
    drive(core);
    coreModels[core]->eval();
  }
  waveform->dump(time);
}

uint64_t Chip::counter(unsigned index, unsigned core) {
  Vcore &model = build(core);
  uncore().counter_i = model.counter_i = index;
  uncore().eval();
  drive(core);
  model.eval();
  return model.counter_o + (core == 0 ? uncore().counter_o : 0);
}

} // namespace vx::rtl
