// The top of the Vortex GPU: NumCores cores, the block dispatcher and the memory system.
//
// To run a launch, the host writes the configuration registers and the region table, raises
// start_i for a cycle, and waits for busy_o to fall. All the launch's stores are in memory by then.
// If fault_kind_o is not FaultNone, the GPU must be reset before the next launch.

`include "vx_assert.svh"

module vx_gpu
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // The launch. isa/backend/Dcr.h lists the registers, and vx_region_walker describes the table, whose
  // address and length are taken at the start. stop_i ends a launch with FaultInterrupted.
  input  logic          dcr_write_i,
  input  logic [11:0]   dcr_address_i,
  input  logic [31:0]   dcr_data_i,
  input  address_t      region_table_i,
  input  logic [31:0]   region_count_i,
  input  logic          start_i,
  input  logic          stop_i,
  output logic          busy_o,

  // The launch's first fault. The thread counts from the start of its block, x first.
  output fault_e        fault_kind_o,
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

  localparam int unsigned Ports = 2 * NumCores;

  ////////////////
  // The launch //
  ////////////////

  launch_t             launch;
  logic                start, halt, refresh, blocks_remain, memory_idle;
  logic [NumCores-1:0] core_idle, wants_block, block_valid;
  dim3_t               block_id;
  fault_record_t       faults[NumCores], fault;

  vx_launch_control u_launch_control (
    .clk_i, .rst_ni, .dcr_write_i, .dcr_address_i, .dcr_data_i, .start_i, .stop_i, .busy_o,
    .fault_o(fault), .launch_o(launch), .start_o(start), .halt_o(halt), .refresh_o(refresh),
    .blocks_remain_i(blocks_remain), .idle_i(&core_idle && memory_idle), .faults_i(faults)
  );

  assign fault_kind_o    = fault.kind;
  assign fault_block_o   = fault.block_id;
  assign fault_thread_o  = fault.thread;
  assign fault_pc_o      = fault.pc;
  assign fault_address_o = fault.address;

  vx_block_dispatcher u_dispatcher (
    .clk_i, .rst_ni, .start_i(start), .launch_i(launch), .blocks_remain_o(blocks_remain),
    .wants_block_i(wants_block), .block_valid_o(block_valid), .block_id_o(block_id)
  );

  logic [NumCores-1:0] at_global_barrier, global_opens;
  core_count_t         global_expected[NumCores];
  logic                global_deadlock;

  vx_global_barrier u_global_barrier (
    .clk_i, .rst_ni, .arrived_i(at_global_barrier), .expected_i(global_expected),
    .finished_i(blocks_remain ? '0 : core_idle), .opens_o(global_opens),
    .deadlock_o(global_deadlock)
  );

  address_t    region_table_q;
  logic [31:0] region_count_q;
  counter_e    counter_q;

  always_ff @(posedge clk_i) begin
    counter_q <= counter_i;
    if (start_i) begin
      region_table_q <= region_table_i;
      region_count_q <= region_count_i;
    end
  end

  ///////////
  // Cores //
  ///////////

  logic [Ports-1:0] walk, walk_done, request_valid, request_ready;
  logic [Ports-1:0] response_valid, response_ready, snoop;
  word_address_t    walk_words[Ports];
  region_t          walk_region;
  memory_request_t  requests[Ports];
  line_t            response;
  line_address_t    snoop_line;
  events_t          memory_events;

  for (genvar core = 0; core < NumCores; core++) begin : gen_cores
    localparam int unsigned Port = 2 * core;

    vx_core u_core (
      .clk_i, .rst_ni,
      .core_i(core_t'(core)), .launch_i(launch), .start_i(start), .running_i(busy_o),
      .halt_i(halt), .refresh_i(refresh), .idle_o(core_idle[core]), .fault_o(faults[core]),
      .blocks_remain_i(blocks_remain), .wants_block_o(wants_block[core]),
      .block_valid_i(block_valid[core]), .block_id_i(block_id),
      .at_global_barrier_o(at_global_barrier[core]), .global_expected_o(global_expected[core]),
      .global_opens_i(global_opens[core]), .global_deadlock_i(global_deadlock),
      .walk_o(walk[Port+:2]), .walk_word_o(walk_words[Port:Port+1]),
      .walk_done_i(walk_done[Port+:2]), .walk_region_i(walk_region),
      .request_valid_o(request_valid[Port+:2]), .request_ready_i(request_ready[Port+:2]),
      .request_o(requests[Port:Port+1]),
      .response_valid_i(response_valid[Port+:2]), .response_ready_o(response_ready[Port+:2]),
      .response_i(response), .snoop_i(snoop[Port+:2]), .snoop_line_i(snoop_line),
      .memory_events_i(core == 0 ? memory_events : '0),
      .counter_i(counter_q), .counter_o(counters_o[core]),
      .trace_o(trace_o[core]), .trace_data_o(trace_data_o[core]),
      .trace_operand_o(trace_operand_o[core])
    );
  end

  ////////////
  // Memory //
  ////////////

  vx_memory_system #(.Ports(Ports)) u_memory_system (
    .clk_i, .rst_ni, .region_table_i(region_table_q), .region_count_i(region_count_q),
    .flush_i(start || refresh), .idle_o(memory_idle), .events_o(memory_events),
    .walk_i(walk), .walk_word_i(walk_words), .walk_done_o(walk_done), .walk_region_o(walk_region),
    .request_valid_i(request_valid), .request_ready_o(request_ready), .request_i(requests),
    .response_valid_o(response_valid), .response_ready_i(response_ready), .response_o(response),
    .snoop_o(snoop), .snoop_line_o(snoop_line),
    .awvalid_o(axi_awvalid_o), .awready_i(axi_awready_i), .awaddr_o(axi_awaddr_o),
    .wvalid_o(axi_wvalid_o), .wready_i(axi_wready_i), .wdata_o(axi_wdata_o), .wstrb_o(axi_wstrb_o),
    .bvalid_i(axi_bvalid_i), .bready_o(axi_bready_o),
    .arvalid_o(axi_arvalid_o), .arready_i(axi_arready_i), .araddr_o(axi_araddr_o),
    .rvalid_i(axi_rvalid_i), .rready_o(axi_rready_o), .rdata_i(axi_rdata_i)
  );

  localparam logic [1:0] BurstIncrement = 2'b01;

  assign {axi_awlen_o, axi_arlen_o}     = '0;
  assign {axi_awsize_o, axi_arsize_o}   = {2{3'(OffsetBits)}};
  assign {axi_awburst_o, axi_arburst_o} = {2{BurstIncrement}};
  assign {axi_awprot_o, axi_arprot_o}   = '0;
  assign axi_wlast_o                    = 1'b1;

  `VX_ASSERT(MemoryIsQuietBetweenLaunches, !busy_o |-> !axi_awvalid_o && !axi_arvalid_o)

endmodule
