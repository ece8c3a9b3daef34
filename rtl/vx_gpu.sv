// The top of the Vortex GPU: NumCores cores, each behind a clock gate, and the uncore.
//
// To start a launch, the host waits for ready_o, writes the configuration registers, and raises
// start_i for a cycle. The launch's bit of running_o falls when all its stores are in memory. A
// launch without private harts must be the only one that runs.
//
// A fault halts all launches. Once busy_o has fallen, their stores are in memory, and the GPU must
// be reset.
//
// This module only makes connections. rtl/sim/Chip.cpp makes the same ones between separate models
// of the parts, so that it can skip a core whose clock is off.

module vx_gpu
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // They must not change between resets.
  input  settings_t     settings_i,

  // Launches. isa/backend/Dcr.h lists the registers. stop_i causes FaultInterrupted.
  input  logic          dcr_write_i,
  input  logic [11:0]   dcr_address_i,
  input  logic [31:0]   dcr_data_i,
  input  logic          start_i,
  input  launch_id_t    start_launch_i,
  input  logic          stop_i,
  output logic          ready_o,
  output launch_mask_t  running_o,
  output logic          busy_o,

  // vx_region_walker describes the table. The host names a new one, and raises regions_changed_i
  // for a cycle, before a kernel can learn of a new region. It leaves the one in use as it is.
  input  address_t      region_table_i,
  input  logic [31:0]   region_count_i,
  input  logic          regions_changed_i,
  output address_t      region_table_in_use_o,

  // The first fault. The thread counts from the start of its block, x first.
  output fault_e        fault_kind_o,
  output launch_id_t    fault_launch_o,
  output core_t         fault_core_o,
  output dim3_t         fault_block_o,
  output logic [9:0]    fault_thread_o,
  output word_t         fault_pc_o,
  output word_t         fault_address_o,

  // Each core's value of a performance counter, a cycle after it is named.
  input  counter_e      counter_i,
  output word_t         counters_o[NumCores],

  // An AXI4 manager with one ID. Every transaction is one beat of a whole line.
  output logic          axi_awvalid_o,
  input  logic          axi_awready_i,
  output address_t      axi_awaddr_o,
  output logic [7:0]    axi_awlen_o,
  output logic [2:0]    axi_awsize_o,
  output logic [1:0]    axi_awburst_o,
  output logic [2:0]    axi_awprot_o,
  output logic          axi_wvalid_o,
  input  logic          axi_wready_i,
  output line_t         axi_wdata_o,
  output strobes_t      axi_wstrb_o,
  output logic          axi_wlast_o,
  input  logic          axi_bvalid_i,
  output logic          axi_bready_o,
  output logic          axi_arvalid_o,
  input  logic          axi_arready_i,
  output address_t      axi_araddr_o,
  output logic [7:0]    axi_arlen_o,
  output logic [2:0]    axi_arsize_o,
  output logic [1:0]    axi_arburst_o,
  output logic [2:0]    axi_arprot_o,
  input  logic          axi_rvalid_i,
  output logic          axi_rready_o,
  input  line_t         axi_rdata_i,

  // For co-simulation and profiling; leave these open otherwise.
  output trace_t        trace_o[NumCores],
  output warp_data_t    trace_data_o[NumCores],
  output warp_data_t    trace_operand_o[NumCores]
);

  logic [NumCores-1:0] awake;
  command_t            commands[NumCores];
  launch_t             offered;
  dim3_t               block_id;
  word_t               cycles, uncore_counter;
  region_t             walk_region;
  line_t               response;
  line_address_t       snoop_line;
  status_t             statuses[NumCores];
  fault_records_t      faults;
  word_address_t       walk_words[2*NumCores];
  memory_requests_t    requests;
  counter_e            counter_q;

  always_ff @(posedge clk_i) counter_q <= counter_i;

  vx_uncore u_uncore (
    .*, .counter_i(counter_q), .counter_o(uncore_counter),
    .awake_o(awake), .commands_o(commands), .offered_o(offered), .block_id_o(block_id),
    .cycles_o(cycles), .walk_region_o(walk_region), .response_o(response),
    .snoop_line_o(snoop_line),
    .statuses_i(statuses), .faults_i(faults), .walk_words_i(walk_words), .requests_i(requests)
  );

  for (genvar core = 0; core < NumCores; core++) begin : gen_cores
    logic            clk;
    word_t           counter;
    memory_request_t request[2];

    vx_clock_gate u_clock_gate (.clk_i, .enable_i(awake[core]), .clk_o(clk));

    vx_core u_core (
      .clk_i(clk), .rst_ni, .core_i(core_t'(core)), .settings_i,
      .command_i(commands[core]), .offered_i(offered), .block_id_i(block_id), .cycles_i(cycles),
      .walk_region_i(walk_region), .response_i(response), .snoop_line_i(snoop_line),
      .status_o(statuses[core]), .fault_o(faults[core]),
      .walk_word_o(walk_words[2*core:2*core+1]), .request_o(request),
      .counter_i(counter_q), .counter_o(counter),
      .trace_o(trace_o[core]), .trace_data_o(trace_data_o[core]),
      .trace_operand_o(trace_operand_o[core])
    );

    assign requests[2*core+:2] = {request[1], request[0]};
    // No counter counts in both a core and the uncore.
    assign counters_o[core] = core == 0 ? counter | uncore_counter : counter;
  end

endmodule
