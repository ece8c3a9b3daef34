#include "rtl/sim/Gpu.h"

#include "Config.h"
#include "Vgpu.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <verilated_fst_c.h>

namespace vx::rtl {
namespace {

/// The waveform counts picoseconds.
constexpr uint64_t kClockPeriod = 1'000'000 / kShape.clockMhz;

/// One of Verilator's ways to fill in the initial state.
constexpr int kRandomBits = 2;

template <class To, class Port> To fromPort(const Port &port) {
  static_assert(sizeof(To) == sizeof(Port));
  To value;
  std::memcpy(&value, &port, sizeof value);
  return value;
}

} // namespace

struct Gpu::State {
  explicit State(const Options &options)
      : waveformOptions(options.waveform), powerUpSeed(options.powerUpSeed) {}

  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State() { enterContext(); }

  /// Verilator looks for the context of the calling thread, and calls come from any thread.
  void enterContext() const { Verilated::threadContextp(context.get()); }
  void build();
  void openWaveform();
  void clock();
  void exchange(Dram &dram);
  void report(TraceObserver &observer, unsigned core) const;
  void report(RetirementObserver &observer, unsigned core) const;

  WaveformOptions waveformOptions;
  int powerUpSeed;
  std::unique_ptr<VerilatedContext> context;
  std::unique_ptr<Vgpu> top;
  std::unique_ptr<VerilatedFstC> waveform;
  bool recordsLaunch = false;
  uint64_t cycle = 0;
};

void Gpu::State::build() {
  enterContext();
  top.reset();
  context = std::make_unique<VerilatedContext>();
  context->threads(1);
  context->traceEverOn(waveform != nullptr);
  if (powerUpSeed != 0) {
    context->randReset(kRandomBits);
    context->randSeed(powerUpSeed);
  }
  top = std::make_unique<Vgpu>(context.get());
}

void Gpu::State::openWaveform() {
  // Verilator does not say when it cannot open the file.
  if (!std::ofstream(waveformOptions.path))
    throw std::runtime_error("cannot write the waveform '" + waveformOptions.path +
                             "': " + std::strerror(errno));
  waveform->set_time_unit("1ps");
  waveform->set_time_resolution("1ps");
  top->trace(waveform.get(), INT32_MAX);
  waveform->open(waveformOptions.path.c_str());
}

void Gpu::State::clock() {
  enterContext();
  const bool records = recordsLaunch && waveformOptions.covers(cycle);
  for (const bool level : {false, true}) {
    top->clk_i = level;
    top->eval();
    if (records)
      waveform->dump(cycle * kClockPeriod + (level ? kClockPeriod : kClockPeriod / 2));
  }
}

/// One cycle on the memory port. No output of the GPU depends on an input of the same cycle, so
/// every handshake is known before the clock's edge.
void Gpu::State::exchange(Dram &dram) {
  top->axi_arready_i = dram.hasRoom();
  top->axi_awready_i = dram.hasRoom() && top->axi_awvalid_o && top->axi_wvalid_o;
  top->axi_wready_i = top->axi_awready_i;
  top->axi_bvalid_i = dram.hasWriteResponse();
  top->axi_rvalid_i = dram.readResponse() != nullptr;

  if (top->store_valid_o)
    dram.announceWrite(top->store_is_atomic_o ? std::optional<uint64_t>(top->store_old_word_o)
                                              : std::nullopt);
  if (top->axi_arvalid_o && top->axi_arready_i)
    dram.read(top->axi_araddr_o);
  if (top->axi_awready_i)
    dram.write(top->axi_awaddr_o, fromPort<Line>(top->axi_wdata_o), top->axi_wstrb_o);
  if (top->axi_bvalid_i && top->axi_bready_o)
    dram.takeWriteResponse();
  if (top->axi_rvalid_i) {
    std::memcpy(&top->axi_rdata_i, dram.readResponse(), sizeof(Line));
    if (top->axi_rready_o)
      dram.takeReadResponse();
  }
  dram.tick();
}

void Gpu::State::report(TraceObserver &observer, unsigned core) const {
  if (top->write_valid_o[core])
    observer.written({.core = core,
                      .warp = top->write_warp_o[core],
                      .rd = top->write_rd_o[core],
                      .mask = top->write_threads_o[core],
                      .isLast = top->write_is_last_o[core] != 0,
                      .values = fromPort<model::Lanes<uint64_t>>(top->write_data_o[core])});

  const auto when = [](bool condition, unsigned value) {
    return condition ? std::optional(value) : std::nullopt;
  };
  if (top->start_valid_o[core])
    observer.started(cycle,
                     {.placement = {.core = core,
                                    .warpSlot = top->start_warp_o[core],
                                    .blockSlot = top->start_slot_o[core],
                                    .rank = top->start_rank_o[core]},
                      .block = fromPort<model::Index3>(top->start_block_o[core]),
                      .parent = when(top->start_is_spawned_o[core], top->start_parent_o[core]),
                      .spawnPc = top->start_pc_o[core]});
  if (top->issue_valid_o[core])
    observer.issued(cycle, {.core = core,
                            .warp = top->issue_warp_o[core],
                            .pc = top->issue_pc_o[core],
                            .mask = top->issue_threads_o[core],
                            .rd = when(top->issue_writes_rd_o[core], top->issue_rd_o[core])});
}

void Gpu::State::report(RetirementObserver &observer, unsigned core) const {
  if (top->retire_valid_o[core])
    observer.retired(
        cycle, {.core = core,
                .pc = top->retire_pc_o[core],
                .mask = top->retire_threads_o[core],
                .firstOperand = fromPort<model::Lanes<uint64_t>>(top->retire_operand_o[core])});
}

isa::DeviceShape Gpu::shape() { return kShape; }

unsigned Gpu::sharedBanks() { return kSharedBanks; }

Gpu::Gpu(const Options &options) : state(std::make_unique<State>(options)) {
  if (!options.waveform.path.empty())
    state->waveform = std::make_unique<VerilatedFstC>();
  state->build();
  if (state->waveform)
    state->openWaveform();
  reset();
}

Gpu::~Gpu() { closeWaveform(); }

void Gpu::closeWaveform() {
  state->waveform.reset();
  state->recordsLaunch = false;
}

void Gpu::reset() {
  Vgpu &top = *state->top;
  top.dcr_write_i = top.start_i = top.axi_rvalid_i = top.axi_bvalid_i = 0;
  top.rst_ni = 0;
  state->clock();
  top.rst_ni = 1;
}

void Gpu::powerCycle() {
  closeWaveform();
  state->build();
  reset();
}

void Gpu::start(const isa::Launch &launch, const LaunchMemory &memory) {
  Vgpu &top = *state->top;
  top.stop_i = 0;
  top.dcr_write_i = 1;
  for (auto dcr = static_cast<uint32_t>(isa::Dcr::StartAddressLow); dcr < isa::kDcrCount; ++dcr) {
    top.dcr_address_i = dcr;
    top.dcr_data_i = launch.dcrs.values[dcr];
    state->clock();
  }
  top.dcr_write_i = 0;

  top.region_table_i = memory.tableAddress();
  top.region_count_i = memory.tableEntries();
  top.start_i = 1;
  state->clock();
  top.start_i = 0;
  state->recordsLaunch = state->waveform && state->waveformOptions.covers(launch.kernelName);
}

bool Gpu::run(unsigned cycles, Dram &dram, Observers observers) {
  for (; cycles != 0 && state->top->busy_o; --cycles, ++state->cycle) {
    for (unsigned core = 0; core < kShape.cores; ++core) {
      if (observers.trace != nullptr)
        state->report(*observers.trace, core);
      if (observers.retirements != nullptr)
        state->report(*observers.retirements, core);
    }
    state->exchange(dram);
    state->clock();
  }
  if (state->top->busy_o)
    return false;
  state->recordsLaunch = false;
  return true;
}

void Gpu::stop() { state->top->stop_i = 1; }

isa::Fault Gpu::fault(const isa::Launch &launch) const {
  const Vgpu &top = *state->top;
  const auto kind = static_cast<isa::FaultKind>(top.fault_kind_o);
  if (kind == isa::FaultKind::None)
    return {};
  const unsigned thread = top.fault_thread_o;
  return {
      .kind = kind,
      .block = fromPort<model::Index3>(top.fault_block_o),
      .thread =
          model::Grid(kShape, launch).threadIndex(thread / model::kLanes, thread % model::kLanes),
      .pc = top.fault_pc_o,
      .address = top.fault_address_o};
}

uint64_t Gpu::cycle() const { return state->cycle; }

uint64_t Gpu::counter(unsigned index, unsigned core) {
  state->top->counter_i = index;
  state->clock();
  return state->top->counters_o[core];
}

} // namespace vx::rtl
