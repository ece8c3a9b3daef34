#include "rtl/sim/Gpu.h"

#include "rtl/sim/Chip.h"

#include <bitset>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <unordered_map>
#include <verilated_fst_c.h>

namespace vx::rtl {
namespace {

static_assert(sizeof(Vuncore::running_o) * CHAR_BIT == kLaunchNumbers);

template <class To, class Port> To fromPort(const Port &port) {
  To value;
  copyPort(value, port);
  return value;
}

void report(TraceObserver &observer, uint64_t cycle, unsigned core, const Vcore &trace) {
  if (trace.write_valid_o)
    observer.written({.core = core,
                      .warp = trace.write_warp_o,
                      .rd = trace.write_rd_o,
                      .mask = trace.write_threads_o,
                      .isLast = trace.write_is_last_o != 0,
                      .values = fromPort<model::Lanes<uint64_t>>(trace.write_data_o)});

  const auto when = [](bool condition, unsigned value) {
    return condition ? std::optional(value) : std::nullopt;
  };
  if (trace.start_valid_o)
    observer.started(cycle, {.launch = trace.start_launch_o,
                             .placement = {.core = core,
                                           .warpSlot = trace.start_warp_o,
                                           .blockSlot = trace.start_slot_o,
                                           .rank = trace.start_rank_o,
                                           .sharedOffset = trace.start_shared_base_o},
                             .block = fromPort<model::Index3>(trace.start_block_o),
                             .parent = when(trace.start_is_spawned_o, trace.start_parent_o),
                             .spawnPc = trace.start_pc_o});
  if (trace.issue_valid_o)
    observer.issued(cycle, {.core = core,
                            .warp = trace.issue_warp_o,
                            .pc = trace.issue_pc_o,
                            .mask = trace.issue_threads_o,
                            .rd = when(trace.issue_writes_rd_o, trace.issue_rd_o),
                            .step = trace.issue_step_o});
}

void report(RetirementObserver &observer, uint64_t cycle, unsigned core, const Vcore &trace) {
  if (trace.retire_valid_o)
    observer.retired(cycle,
                     {.launch = trace.retire_launch_o,
                      .core = core,
                      .pc = trace.retire_pc_o,
                      .mask = trace.retire_threads_o,
                      .firstOperand = fromPort<model::Lanes<uint64_t>>(trace.retire_operand_o)});
}

} // namespace

struct Gpu::State {
  State(const Options &options, DeviceMemory &memory, Dram &dram)
      : options(options), memory(memory), dram(dram) {}

  void configure();
  void nameRegionTable();
  void exchange();
  void watchAtomics();
  void step(Observers observers);

  Vuncore &top() const { return chip->uncore(); }
  bool hasFault() const {
    return static_cast<isa::FaultKind>(top().fault_kind_o) != isa::FaultKind::None;
  }

  const Options options;
  DeviceMemory &memory;
  Dram &dram;
  std::unique_ptr<Chip> chip;
  std::unique_ptr<VerilatedFstC> waveform;
  std::bitset<kLaunchNumbers> recorded;
  std::array<isa::DcrFile, kLaunchNumbers> registers;
  uint64_t cycle = 0;
  /// By slot of the second-level cache: the bytes that atomics have made dirty, as they were
  /// before.
  std::unordered_map<unsigned, MarkedLine> foundByAtomics;

  /// The launch whose registers are being written.
  struct Starting {
    unsigned number;
    uint32_t nextDcr = static_cast<uint32_t>(isa::Dcr::StartAddressLow);
  };
  std::optional<Starting> starting;
};

/// One cycle on the host's port: a register is written, or the launch starts.
void Gpu::State::configure() {
  Vuncore &port = top();
  port.dcr_write_i = port.start_i = 0;
  if (!starting || hasFault())
    return;
  if (starting->nextDcr < isa::kDcrCount) {
    port.dcr_write_i = 1;
    port.dcr_address_i = starting->nextDcr;
    port.dcr_data_i = registers[starting->number].values[starting->nextDcr++];
  } else {
    port.start_i = 1;
    port.start_launch_i = starting->number;
    starting.reset();
  }
}

void Gpu::State::nameRegionTable() {
  Vuncore &port = top();
  port.regions_changed_i = port.region_table_i != memory.tableAddress();
  if (port.regions_changed_i)
    memory.dropOldTablesBut(port.region_table_in_use_o);
  port.region_table_i = memory.tableAddress();
  port.region_count_i = memory.tableEntries();
}

/// One cycle on the memory port. None of its outputs depends on an input of the same cycle, so
/// every handshake is known before the clock's edge.
void Gpu::State::exchange() {
  Vuncore &port = top();
  port.axi_arready_i = dram.hasRoom();
  port.axi_awready_i = dram.hasRoom() && port.axi_awvalid_o && port.axi_wvalid_o;
  port.axi_wready_i = port.axi_awready_i;
  port.axi_bvalid_i = dram.hasWriteResponse();
  port.axi_rvalid_i = dram.readResponse() != nullptr;

  if (port.axi_arvalid_o && port.axi_arready_i)
    dram.read(port.axi_araddr_o);
  if (port.axi_awready_i)
    dram.write(port.axi_awaddr_o, {fromPort<Line>(port.axi_wdata_o), port.axi_wstrb_o});
  if (port.axi_bvalid_i && port.axi_bready_o)
    dram.takeWriteResponse();
  if (port.axi_rvalid_i) {
    copyPort(port.axi_rdata_i, *dram.readResponse());
    if (port.axi_rready_o)
      dram.takeReadResponse();
  }
  dram.tick();
}

void Gpu::State::watchAtomics() {
  const Vuncore &view = top();
  if (view.l2_atomic_strobes_o != 0) {
    MarkedLine &found = foundByAtomics[view.l2_slot_o];
    mergeBytes(found.data, fromPort<Line>(view.response_o), view.l2_atomic_strobes_o);
    found.strobes |= view.l2_atomic_strobes_o;
  } else if (view.l2_writes_back_o) {
    const auto found = foundByAtomics.extract(view.l2_slot_o);
    dram.announceWrite(found ? found.mapped() : MarkedLine{});
  }
}

void Gpu::State::step(Observers observers) {
  configure();
  exchange();
  nameRegionTable();
  chip->beginCycle();
  watchAtomics();
  for (const unsigned core : chip->clockedCores()) {
    if (observers.trace != nullptr)
      report(*observers.trace, cycle, core, chip->core(core));
    if (observers.retirements != nullptr)
      report(*observers.retirements, cycle, core, chip->core(core));
  }

  const bool isBusy = top().busy_o;
  const bool records =
      waveform && (top().running_o & recorded.to_ulong()) != 0 && options.waveform.covers(cycle);
  chip->endCycle(records ? std::optional(cycle) : std::nullopt);
  cycle += isBusy ? 1 : 0;
}

isa::DeviceShape Gpu::shape() { return kShape; }

unsigned Gpu::sharedBanks() { return kSharedBanks; }

CacheSizes Gpu::builtCaches() { return kBuiltCaches; }

Gpu::Gpu(const Options &options, DeviceMemory &memory, Dram &dram)
    : state(std::make_unique<State>(options, memory, dram)) {
  const std::string &path = options.waveform.path;
  if (!path.empty()) {
    // Verilator does not say when it cannot open the file.
    if (!std::ofstream(path))
      throw std::runtime_error("cannot write the waveform '" + path + "': " + std::strerror(errno));
    state->waveform = std::make_unique<VerilatedFstC>();
    state->waveform->set_time_unit("1ps");
    state->waveform->set_time_resolution("1ps");
  }
  state->chip = std::make_unique<Chip>(options, state->waveform.get());
  if (state->waveform)
    state->waveform->open(path.c_str());
}

Gpu::~Gpu() { closeWaveform(); }

void Gpu::closeWaveform() {
  state->chip->enter();
  state->waveform.reset();
}

void Gpu::reset() {
  state->starting.reset();
  state->chip->enter();
  state->chip->reset();
}

void Gpu::powerCycle() {
  closeWaveform();
  state->starting.reset();
  state->chip.reset();
  state->chip = std::make_unique<Chip>(state->options, nullptr);
}

bool Gpu::canStart() const {
  return !state->starting && state->top().ready_o && !state->hasFault();
}

void Gpu::start(unsigned number, const isa::Launch &launch) {
  state->starting = {.number = number};
  state->registers[number] = launch.dcrs;
  state->recorded[number] = state->options.waveform.covers(launch.kernelName);
}

bool Gpu::isRunning(unsigned number) const {
  return (state->top().running_o >> number & 1) != 0 ||
         (state->starting && state->starting->number == number);
}

void Gpu::run(unsigned cycles, Observers observers) {
  state->chip->enter();
  const Vuncore &top = state->top();
  const auto progress = [&] { return std::tuple(top.running_o, top.busy_o, canStart()); };
  for (const auto before = progress(); cycles != 0 && progress() == before; --cycles)
    state->step(observers);
}

void Gpu::setStop(bool stop) { state->top().stop_i = stop; }

std::optional<Halt> Gpu::halt() const {
  const Vuncore &top = state->top();
  if (!state->hasFault() || top.busy_o)
    return std::nullopt;
  const auto kind = static_cast<isa::FaultKind>(top.fault_kind_o);
  if (kind == isa::FaultKind::Interrupted)
    return Halt{.fault = {.kind = kind}};

  const isa::FixedRegions noMemory;
  const model::Grid grid(kShape,
                         {.dcrs = state->registers[top.fault_launch_o], .memory = &noMemory});
  const unsigned thread = top.fault_thread_o;
  return Halt{.fault = {.kind = kind,
                        .block = fromPort<model::Index3>(top.fault_block_o),
                        .thread = grid.threadIndex(thread / model::kLanes, thread % model::kLanes),
                        .pc = top.fault_pc_o,
                        .address = top.fault_address_o},
              .launch = top.fault_launch_o,
              .core = top.fault_core_o};
}

uint64_t Gpu::cycle() const { return state->cycle; }

uint64_t Gpu::counter(unsigned index, unsigned core) {
  state->chip->enter();
  return state->chip->counter(index, core);
}

} // namespace vx::rtl
