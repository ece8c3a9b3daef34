// One SIMT core, with its first-level caches.
//
//   launcher -> scheduler -> fetch -> issue -> register file -> execute -> write-back
//
// It issues one warp instruction a cycle, in order within each warp. Results may come back out of
// order, which the scoreboard in vx_issue allows for.
//
// A core gets no clock while nothing in it can move, such as when all its warps wait for memory. An
// empty core is not woken for snoops either. It makes up for that with a launch's first block, at
// which it forgets all that its caches hold.
//
// Only counter_o depends on an input of the same cycle.

`include "vx_assert.svh"

module vx_core
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,

  input  core_t           core_i,
  input  settings_t       settings_i,

  // To vx_uncore. The command and the status say which of the others are valid.
  input  command_t        command_i,
  input  launch_t         offered_i,
  input  dim3_t           block_id_i,
  input  word_t           cycles_i,
  input  region_t         walk_region_i,
  input  line_t           response_i,
  input  line_address_t   snoop_line_i,
  output status_t         status_o,
  output fault_record_t   fault_o,
  output word_address_t   walk_word_o[2],
  output memory_request_t request_o[2],

  input  counter_e        counter_i,
  output word_t           counter_o,

  output trace_t          trace_o,
  // What is written, and the first operand of the instruction that retires.
  output warp_data_t      trace_data_o,
  output warp_data_t      trace_operand_o
);

  localparam int unsigned FetchesInFlight = 8;

  // What the uncore says to the whole core arrives through a register.
  logic  launch_comes, halt_q, deadlock_q, flush_q, refresh_q, tick_q, forget_regions_q;
  word_t cycles_q;

  assign launch_comes = command_i.block_valid && command_i.is_first_block;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      halt_q     <= 1'b0;
      deadlock_q <= 1'b0;
    end else begin
      halt_q     <= command_i.halt;
      deadlock_q <= command_i.global_deadlock;
    end
  end

  always_ff @(posedge clk_i) begin
    flush_q          <= launch_comes;
    refresh_q        <= command_i.refresh;
    tick_q           <= command_i.tick;
    forget_regions_q <= launch_comes || command_i.regions_changed;
    cycles_q         <= cycles_i;
  end

  // The instruction in the execute stage, and what the stage says about it.
  logic          executing, executed, barrier, spawns;
  issued_t       instruction;
  warp_context_t place;
  launch_t       launch;
  thread_ids_t   thread_ids;
  word_t         leader_a, leader_b;
  warp_update_t  update;

  // A bit for each port.
  logic [1:0] walk, request_valid, l1_moves;
  logic       launcher_moves, fetch_moves, issue_moves, execute_moves;

  ///////////
  // Warps //
  ///////////

  warp_mask_t    live, claimed, in_flight, unsent, at_barrier, at_spawn, deadlocked;
  warp_t         claimed_slot;
  logic          wants_block, is_settled, slot_is_new, barriers_ready, barrier_phase, all_at_global;
  logic          block_leaves;
  launch_mask_t  resident;
  core_count_t   global_expected;
  warp_start_t   warp_start;
  warp_context_t places_q[NumWarps];

  vx_warp_launcher u_launcher (
    .clk_i, .rst_ni, .command_i, .offered_i, .block_id_i, .wants_block_o(wants_block),
    .is_settled_o(is_settled), .request_waits_i(request_valid[DataPort]), .resident_o(resident),
    .block_leaves_o(block_leaves),
    .warp_i(instruction.warp), .place_i(place), .launch_o(launch), .thread_ids_o(thread_ids),
    .live_i(live), .in_flight_i(in_flight | unsent),
    .spawn_i(spawns), .spawn_count_i(leader_a), .spawn_pc_i(leader_b), .held_o(at_spawn),
    .claimed_o(claimed), .claimed_slot_o(claimed_slot), .slot_is_new_o(slot_is_new),
    .warp_start_o(warp_start), .moves_o(launcher_moves)
  );

  always_ff @(posedge clk_i) begin
    if (warp_start.valid) places_q[warp_start.warp] <= warp_start.place;
  end

  assign place = places_q[instruction.warp];

  vx_barriers u_barriers (
    .clk_i, .rst_ni, .start_i(launch_comes && resident == '0),
    .claimed_i(claimed), .claimed_slot_i(claimed_slot), .slot_is_new_i(slot_is_new), .live_i(live),
    .ready_o(barriers_ready), .barrier_i(barrier), .retires_i(update.valid && update.retires),
    .warp_i(instruction.warp), .own_slot_i(place.block_slot), .op_i(instruction.op.control),
    .name_i(leader_a[31:0]), .operand_i(leader_b[31:0]), .phase_o(barrier_phase),
    .all_at_global_o(all_at_global), .global_expected_o(global_expected),
    .global_opens_i(command_i.global_opens),
    .waiting_o(at_barrier), .deadlocked_o(deadlocked)
  );

  logic         fetch_valid, fetch_ready, issues, issues_last;
  warp_t        fetch_warp, stuck_warp;
  word_t        fetch_pc, stuck_pc;
  thread_mask_t stuck_threads;
  warp_t        issue_warp;
  word_t        issue_pc;
  thread_mask_t issue_threads;
  decoded_t     issue_op;

  vx_warp_scheduler u_scheduler (
    .clk_i, .rst_ni, .policy_i(settings_i.policy), .halt_i(halt_q),
    .claimed_i(claimed), .warp_start_i(warp_start), .live_o(live),
    .blocked_i(at_barrier | at_spawn),
    .fetch_valid_o(fetch_valid), .fetch_ready_i(fetch_ready), .fetch_warp_o(fetch_warp),
    .fetch_pc_o(fetch_pc),
    .issue_i(issues_last), .issue_is_control_i(issue_op.unit == UnitControl),
    .issue_warp_i(issue_warp), .issue_pc_o(issue_pc), .issue_threads_o(issue_threads),
    .update_i(update),
    .inspect_warp_i(stuck_warp), .inspect_pc_o(stuck_pc), .inspect_threads_o(stuck_threads)
  );

  ////////////
  // Caches //
  ////////////

  logic [1:0]      l1_request_valid, l1_request_ready, l1_response_valid, l1_response_ready;
  logic [1:0]      l1_idle, l1_hit, l1_miss;
  memory_request_t l1_request[2];
  line_t           l1_response[2];

  for (genvar port = 0; port < 2; port++) begin : gen_caches
    vx_l1_cache #(
      .Bytes(port == DataPort ? DCacheBytes : ICacheBytes),
      .InFlight(port == DataPort ? LoadsInFlight : FetchesInFlight)
    ) u_cache (
      .clk_i, .rst_ni, .size_i(port == DataPort ? settings_i.dcache : settings_i.icache),
      .request_valid_i(l1_request_valid[port]), .request_ready_o(l1_request_ready[port]),
      .request_i(l1_request[port]),
      .response_valid_o(l1_response_valid[port]), .response_ready_i(l1_response_ready[port]),
      .response_o(l1_response[port]),
      .next_request_valid_o(request_valid[port]),
      .next_request_ready_i(command_i.request_ready[port]), .next_request_o(request_o[port]),
      .next_response_valid_i(command_i.response_valid[port]), .next_response_i(response_i),
      .snoop_i(port == DataPort && command_i.snoop[port]), .snoop_line_i,
      .flush_i(flush_q || (port == DataPort && refresh_q)),
      .idle_o(l1_idle[port]), .moves_o(l1_moves[port]),
      .read_hit_o(l1_hit[port]), .read_miss_o(l1_miss[port])
    );
  end

  //////////////
  // Pipeline //
  //////////////

  logic     decoded_valid, fetch_idle;
  warp_t    decoded_warp;
  decoded_t decoded;

  vx_fetch #(.InFlight(FetchesInFlight)) u_fetch (
    .clk_i, .rst_ni, .forget_regions_i(forget_regions_q),
    .valid_i(fetch_valid), .ready_o(fetch_ready), .warp_i(fetch_warp), .pc_i(fetch_pc),
    .walk_o(walk[InstructionPort]), .walk_word_o(walk_word_o[InstructionPort]),
    .walk_done_i(command_i.walk_done[InstructionPort]), .walk_region_i,
    .request_valid_o(l1_request_valid[InstructionPort]),
    .request_ready_i(l1_request_ready[InstructionPort]), .request_o(l1_request[InstructionPort]),
    .response_valid_i(l1_response_valid[InstructionPort]),
    .response_ready_o(l1_response_ready[InstructionPort]),
    .response_i(l1_response[InstructionPort]),
    .decoded_valid_o(decoded_valid), .decoded_warp_o(decoded_warp), .decoded_o(decoded),
    .idle_o(fetch_idle), .moves_o(fetch_moves)
  );

  logic         can_issue, execute_ready, writes;
  logic [1:0]   divider_busy;
  warp_mask_t   buffered, has_operands;
  destination_t write_destination;
  warp_data_t   operand_a, operand_b, operand_c, write_data;

  vx_issue u_issue (
    .clk_i, .rst_ni, .policy_i(settings_i.policy),
    .decoded_valid_i(decoded_valid), .decoded_warp_i(decoded_warp), .decoded_i(decoded),
    .divider_busy_i(divider_busy),
    .valid_o(can_issue), .ready_i(execute_ready), .warp_o(issue_warp), .op_o(issue_op),
    .write_i(writes), .write_destination_i(write_destination),
    .buffered_o(buffered), .has_operands_o(has_operands), .in_flight_o(in_flight),
    .moves_o(issue_moves)
  );

  issued_t issued;

  assign issued      = '{op: issue_op, warp: issue_warp, threads: issue_threads, pc: issue_pc,
                         first_thread: lowest_one(issue_threads),
                         leader: highest_one(issue_threads)};
  assign issues      = can_issue && execute_ready;
  assign issues_last = issues && is_last_step(issued.op.unit, issued.op.tensor.step);

  vx_pipe_stage #(.data_t(issued_t)) u_execute_stage (
    .clk_i, .rst_ni,
    .in_valid_i(can_issue), .in_ready_o(execute_ready), .in_data_i(issued),
    .out_valid_o(executing), .out_ready_i(executed), .out_data_o(instruction)
  );

  vx_register_file u_register_file (
    .clk_i,
    .read_i(issues), .read_warp_i(issued.warp), .sources_i(issued.op.registers.sources),
    .a_o(operand_a), .b_o(operand_b), .c_o(operand_c),
    .write_i(writes), .destination_i(write_destination), .data_i(write_data)
  );

  request_t request;

  assign leader_a = operand_a[instruction.leader];
  assign leader_b = operand_b[instruction.leader];

  always_comb begin
    request.place       = place;
    request.instruction = instruction;
    request.leader_a    = leader_a;
    request.leader_b    = leader_b;
    request.a           = operand_a;
    request.b           = operand_b;
    request.c           = operand_c;
  end

  word_t   instructions;
  fault_t  execute_fault;
  events_t execute_events;
  logic    memory_idle;

  vx_execute u_execute (
    .clk_i, .rst_ni, .core_i, .forget_regions_i(forget_regions_q), .tick_i(tick_q),
    .halt_i(halt_q), .warp_start_i(warp_start), .live_i(live),
    .cycles_i(cycles_q), .instructions_i(instructions),
    .valid_i(executing), .done_o(executed), .request_i(request), .launch_i(launch),
    .thread_ids_i(thread_ids), .divider_busy_o(divider_busy), .fault_o(execute_fault),
    .update_o(update),
    .barriers_ready_i(barriers_ready), .barrier_phase_i(barrier_phase), .barrier_o(barrier),
    .spawn_is_pending_i(at_spawn != '0), .spawns_o(spawns),
    .unsent_o(unsent),
    .walk_o(walk[DataPort]), .walk_word_o(walk_word_o[DataPort]),
    .walk_done_i(command_i.walk_done[DataPort]), .walk_region_i,
    .cache_request_valid_o(l1_request_valid[DataPort]),
    .cache_request_ready_i(l1_request_ready[DataPort]), .cache_request_o(l1_request[DataPort]),
    .cache_response_valid_i(l1_response_valid[DataPort]),
    .cache_response_ready_o(l1_response_ready[DataPort]),
    .cache_response_i(l1_response[DataPort]),
    .write_o(writes), .write_destination_o(write_destination), .write_data_o(write_data),
    .memory_idle_o(memory_idle), .moves_o(execute_moves), .events_o(execute_events)
  );

  ////////////
  // Faults //
  ////////////

  logic       spawn_is_stuck;
  warp_mask_t stuck;
  fault_t     fault;

  // A wspawn waits for all other warps to retire, which those at a barrier then never do.
  assign spawn_is_stuck = at_spawn != '0 && at_barrier != '0 && barriers_ready &&
                          live == (at_spawn | at_barrier);
  assign stuck          = spawn_is_stuck || deadlock_q ? live : deadlocked;
  assign stuck_warp     = warp_t'(lowest_one(32'(stuck)));

  always_comb begin
    fault = execute_fault;
    if (stuck != '0 && execute_fault.kind == FaultNone) begin
      fault = '{kind: FaultBarrierDeadlock, warp: stuck_warp, thread: lowest_one(stuck_threads),
                pc: stuck_pc - 4, address: stuck_pc - 4};
    end
  end

  always_comb begin
    fault_o = '0;
    if (fault.kind != FaultNone) begin
      fault_o = '{kind: fault.kind, launch: places_q[fault.warp].launch, core: core_i,
                  thread: 10'({places_q[fault.warp].rank, fault.thread}),
                  block_id: places_q[fault.warp].block_id, pc: fault.pc, address: fault.address};
    end
  end

  ////////////
  // Status //
  ////////////

  logic is_quiet, moves, moved_q;

  // Every change of state that can lead to another must show here.
  assign moves = launcher_moves || !barriers_ready || fetch_moves || issue_moves ||
                 execute_moves || l1_moves != '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      moved_q <= 1'b0;
    end else begin
      moved_q <= moves || command_i.has_news;
    end
  end

  `VX_ASSERT(NothingMovesWithoutCause, moves -> moved_q)

  assign is_quiet = fetch_idle && memory_idle && &l1_idle;
  assign status_o = '{is_active: !is_quiet || resident != '0,
                      is_busy: !is_quiet || (resident != '0 && !halt_q), has_moved: moved_q,
                      wants_block: wants_block, block_leaves: block_leaves,
                      has_fault: fault.kind != FaultNone,
                      at_global_barrier: is_quiet && all_at_global && is_settled,
                      global_expected: global_expected, walk: walk, request_valid: request_valid,
                      resident: resident};

  ///////////////
  // Observers //
  ///////////////

  counter_e stall;
  events_t  events;

  always_comb begin
    if (issues) stall = CounterStallTensor;
    else if (can_issue && instruction.op.unit == UnitLoadStore) stall = CounterStallLoadStore;
    else if (can_issue) stall = CounterStallOtherUnit;
    else if (has_operands != '0) stall = CounterStallDivider;
    else if (buffered != '0) stall = CounterStallScoreboard;
    else if (at_barrier != '0) stall = CounterStallBarrier;
    else if (live != '0) stall = CounterStallFetch;
    else stall = CounterStallNoWarp;

    events                      = execute_events;
    events[stall]               = !issues_last;
    events[CounterCycles]       = 1'b1;
    events[CounterICacheHits]   = l1_hit[InstructionPort];
    events[CounterICacheMisses] = l1_miss[InstructionPort];
    events[CounterDCacheHits]   = l1_hit[DataPort];
    events[CounterDCacheMisses] = l1_miss[DataPort];
  end

  word_t unused_cycles;

  vx_counters u_counters (
    .clk_i, .rst_ni, .enable_i(command_i.running), .now_i(cycles_i), .events_i(events),
    .threads_i(instruction.threads), .select_i(counter_i), .value_o(counter_o),
    .cycles_o(unused_cycles), .instructions_o(instructions)
  );

  assign trace_o = '{start: warp_start, issues: issues, issue_warp: issued.warp,
                     issue_threads: issued.threads, issue_pc: issued.pc,
                     issue_writes_rd: issued.op.registers.writes_rd,
                     issue_rd: issued.op.registers.rd, issue_step: issued.op.tensor.step,
                     writes: writes, write: write_destination,
                     retires: events[CounterInstructions], retire_launch: place.launch,
                     retire_threads: instruction.threads, retire_pc: instruction.pc};
  assign trace_data_o    = write_data;
  assign trace_operand_o = operand_a;

endmodule
