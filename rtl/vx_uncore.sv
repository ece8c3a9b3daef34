// All of the GPU but its cores: launch control, the dispatcher, the barrier across cores and the
// memory system. It also decides which cores get a clock.

`include "vx_assert.svh"

module vx_uncore
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,

  // As on vx_gpu.
  input  settings_t           settings_i,
  input  logic                dcr_write_i,
  input  logic [11:0]         dcr_address_i,
  input  logic [31:0]         dcr_data_i,
  input  logic                start_i,
  input  launch_id_t          start_launch_i,
  input  logic                stop_i,
  output logic                ready_o,
  output launch_mask_t        running_o,
  output logic                busy_o,
  input  address_t            region_table_i,
  input  logic [31:0]         region_count_i,
  input  logic                regions_changed_i,
  output address_t            region_table_in_use_o,
  output fault_e              fault_kind_o,
  output launch_id_t          fault_launch_o,
  output core_t               fault_core_o,
  output dim3_t               fault_block_o,
  output logic [9:0]          fault_thread_o,
  output word_t               fault_pc_o,
  output word_t               fault_address_o,
  output logic                axi_awvalid_o,
  input  logic                axi_awready_i,
  output address_t            axi_awaddr_o,
  output logic [7:0]          axi_awlen_o,
  output logic [2:0]          axi_awsize_o,
  output logic [1:0]          axi_awburst_o,
  output logic [2:0]          axi_awprot_o,
  output logic                axi_wvalid_o,
  input  logic                axi_wready_i,
  output line_t               axi_wdata_o,
  output strobes_t            axi_wstrb_o,
  output logic                axi_wlast_o,
  input  logic                axi_bvalid_i,
  output logic                axi_bready_o,
  output logic                axi_arvalid_o,
  input  logic                axi_arready_i,
  output address_t            axi_araddr_o,
  output logic [7:0]          axi_arlen_o,
  output logic [2:0]          axi_arsize_o,
  output logic [1:0]          axi_arburst_o,
  output logic [2:0]          axi_arprot_o,
  input  logic                axi_rvalid_i,
  output logic                axi_rready_o,
  input  line_t               axi_rdata_i,

  // The counters of the memory system.
  input  counter_e            counter_i,
  output word_t               counter_o,

  // To the cores. Port p of core c has the index 2c + p.
  output logic [NumCores-1:0] awake_o,
  output command_t            commands_o[NumCores],
  output launch_t             offered_o,
  output dim3_t               block_id_o,
  output word_t               cycles_o,
  output region_t             walk_region_o,
  output line_t               response_o,
  output line_address_t       snoop_line_o,
  input  status_t             statuses_i[NumCores],
  input  fault_records_t      faults_i,
  input  word_address_t       walk_words_i[2*NumCores],
  input  memory_requests_t    requests_i
);

  localparam int unsigned Ports = 2 * NumCores;

  ////////////////////////
  // What the cores say //
  ////////////////////////

  logic [NumCores-1:0] is_active, is_busy, has_moved, wants_block, has_fault, at_global_barrier;
  core_count_t         global_expected[NumCores];
  launch_mask_t        resident;
  logic                block_leaves;
  logic [Ports-1:0]    walk, request_valid;

  always_comb begin
    {is_active, is_busy, has_moved, wants_block, has_fault, at_global_barrier} = '0;
    {walk, request_valid, resident, block_leaves}                              = '0;
    for (int core = 0; core < NumCores; core++) begin
      global_expected[core] = statuses_i[core].global_expected;
      if (statuses_i[core].is_active) begin
        is_active[core]          = 1'b1;
        is_busy[core]            = statuses_i[core].is_busy;
        has_moved[core]          = statuses_i[core].has_moved;
        wants_block[core]        = statuses_i[core].wants_block;
        has_fault[core]          = statuses_i[core].has_fault;
        at_global_barrier[core]  = statuses_i[core].at_global_barrier;
        walk[2*core+:2]          = statuses_i[core].walk;
        request_valid[2*core+:2] = statuses_i[core].request_valid;
        block_leaves             = block_leaves || statuses_i[core].block_leaves;
        resident                 = resident | statuses_i[core].resident;
      end
    end
  end

  //////////////
  // Launches //
  //////////////

  logic                start, halt, tick, blocks_remain, memory_idle;
  logic                fence_valid, fence_ready, fence_is_awaited, fenced;
  logic [NumCores-1:0] block_valid, visited;
  launch_id_t          launch;
  fault_record_t       fault;

  vx_launch_control u_launch_control (
    .clk_i, .rst_ni, .dcr_write_i, .dcr_address_i, .dcr_data_i, .start_i, .start_launch_i, .stop_i,
    .ready_o, .running_o, .busy_o, .fault_o(fault),
    .launch_o(offered_o), .launch_id_o(launch), .start_o(start), .blocks_remain_i(blocks_remain),
    .fence_valid_o(fence_valid), .fence_ready_i(fence_ready),
    .fence_is_awaited_o(fence_is_awaited), .fenced_i(fenced),
    .halt_o(halt), .tick_o(tick), .resident_i(resident),
    .idle_i(is_busy == '0 && memory_idle), .has_fault_i(has_fault), .faults_i
  );

  assign fault_kind_o    = fault.kind;
  assign fault_launch_o  = fault.launch;
  assign fault_core_o    = fault.core;
  assign fault_block_o   = fault.block_id;
  assign fault_thread_o  = fault.thread;
  assign fault_pc_o      = fault.pc;
  assign fault_address_o = fault.address;

  vx_block_dispatcher u_dispatcher (
    .clk_i, .rst_ni, .start_i(start), .halt_i(halt), .launch_i(offered_o),
    .blocks_remain_o(blocks_remain), .is_empty_i(~is_active), .wants_block_i(wants_block),
    .block_valid_o(block_valid), .block_id_o, .visited_o(visited)
  );

  logic [NumCores-1:0] global_opens;
  logic                global_deadlock;

  vx_global_barrier u_global_barrier (
    .clk_i, .rst_ni, .arrived_i(at_global_barrier), .expected_i(global_expected),
    .finished_i(blocks_remain ? '0 : ~is_busy), .opens_o(global_opens),
    .deadlock_o(global_deadlock)
  );

  ////////////
  // Memory //
  ////////////

  logic [Ports-1:0] walk_done, request_ready, response_valid, snoop;
  logic             refresh, offered_q, winds_down;
  events_t          memory_events;

  always_ff @(posedge clk_i) offered_q <= blocks_remain;

  // A launch ends when its stores are in memory. They set out while its last blocks still run.
  assign winds_down = !blocks_remain && (offered_q || block_leaves);

  vx_memory_system #(.Ports(Ports)) u_memory_system (
    .clk_i, .rst_ni, .region_table_i, .region_count_i, .region_table_in_use_o,
    .l2_size_i(settings_i.l2_cache), .clean_i(halt || winds_down), .host_wrote_o(refresh),
    .idle_o(memory_idle), .events_o(memory_events),
    .fence_valid_i(fence_valid), .fence_ready_o(fence_ready),
    .fence_is_awaited_i(fence_is_awaited), .fenced_o(fenced),
    .walk_i(walk), .walk_word_i(walk_words_i), .walk_done_o(walk_done), .walk_region_o,
    .request_valid_i(request_valid), .request_ready_o(request_ready), .request_i(requests_i),
    .response_valid_o(response_valid), .response_o,
    .snoop_o(snoop), .snoop_line_o,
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

  word_t count, unused_instructions;

  vx_counters u_counters (
    .clk_i, .rst_ni, .enable_i(busy_o), .now_i(cycles_o),
    .events_i(memory_events | events_t'(1) << CounterCycles), .threads_i('0),
    .select_i(counter_i), .value_o(count), .cycles_o, .instructions_o(unused_instructions)
  );

  // Each core gives the cycles itself.
  assign counter_o = counter_i == CounterCycles ? '0 : count;

  /////////////////////////
  // What the cores hear //
  /////////////////////////

  logic                all_have_news;
  logic [NumCores-1:0] listening;

  // Between two blocks of a launch an empty core listens too, so that its caches stay true.
  assign listening     = is_active | block_valid | (blocks_remain ? visited : '0);
  assign all_have_news = halt || refresh || tick || regions_changed_i || global_deadlock ||
                         blocks_remain != offered_q;

  always_comb begin
    logic has_news;

    has_news = 1'b0;
    awake_o  = '0;
    for (int core = 0; core < NumCores; core++) begin
      commands_o[core] = '0;
      if (listening[core]) begin
        has_news = all_have_news || block_valid[core] || global_opens[core] ||
                   (walk_done[2*core+:2] | request_ready[2*core+:2] |
                    response_valid[2*core+:2]) != '0;
        awake_o[core]    = has_moved[core] || has_news || snoop[2*core+DataPort];
        commands_o[core] = '{
          running: busy_o, has_news: has_news, halt: halt, refresh: refresh,
          regions_changed: regions_changed_i, tick: tick,
          offers: blocks_remain, block_valid: block_valid[core], is_first_block: !visited[core],
          launch: launch, global_opens: global_opens[core], global_deadlock: global_deadlock,
          walk_done: walk_done[2*core+:2], request_ready: request_ready[2*core+:2],
          response_valid: response_valid[2*core+:2], snoop: snoop[2*core+:2]};
      end
    end
  end

  `VX_ASSERT(MemoryIsQuietBetweenLaunches, !busy_o -> !axi_awvalid_o && !axi_arvalid_o)
  `VX_ASSERT(CoresAreEmptyBetweenLaunches, running_o == '0 -> resident == '0)

endmodule
