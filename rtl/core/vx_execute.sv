// The execute stage: hands each issued instruction to its unit, and writes one unit's result back
// in each cycle.
//
// Faults are precise. An instruction that faults stays in this stage, or in the load/store unit's
// first stage, and the older of the two is the one reported.

module vx_execute
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,

  input  core_t           core_i,
  input  logic            forget_regions_i,
  input  logic            tick_i,
  input  logic            halt_i,
  input  warp_start_t     warp_start_i,
  input  warp_mask_t      live_i,
  input  word_t           cycles_i,
  input  word_t           instructions_i,

  input  logic            valid_i,
  output logic            done_o,
  input  request_t        request_i,
  input  launch_t         launch_i,
  input  thread_ids_t     thread_ids_i,
  output logic [1:0]      divider_busy_o,
  output fault_t          fault_o,

  // From the control unit, to the scheduler, the barriers and the launcher.
  output warp_update_t    update_o,
  input  logic            barriers_ready_i,
  input  logic            barrier_phase_i,
  output logic            barrier_o,
  input  logic            spawn_is_pending_i,
  output logic            spawns_o,

  // From the load/store unit, to the region walker and the data cache.
  output warp_mask_t      unsent_o,
  output logic            walk_o,
  output word_address_t   walk_word_o,
  input  logic            walk_done_i,
  input  region_t         walk_region_i,
  output logic            cache_request_valid_o,
  input  logic            cache_request_ready_i,
  output memory_request_t cache_request_o,
  input  logic            cache_response_valid_i,
  output logic            cache_response_ready_o,
  input  line_t           cache_response_i,

  output logic            write_o,
  output destination_t    write_destination_o,
  output warp_data_t      write_data_o,

  output logic            memory_idle_o,
  output logic            moves_o,
  output events_t         events_o
);

  //////////////
  // Dispatch //
  //////////////

  issued_t             instruction;
  unit_e               unit;
  logic [2:0]          dynamic_rounding;
  rounding_e           rounding;
  logic                is_illegal;
  logic [NumUnits-1:0] in_valid;
  logic                control_ready, csr_ready, load_store_ready, lanes_done;

  assign instruction = request_i.instruction;
  assign unit        = instruction.op.unit;

  assign rounding   = instruction.op.fpu.rounding == RoundDynamic
                        ? rounding_e'(dynamic_rounding) : instruction.op.fpu.rounding;
  assign is_illegal = (unit == UnitFpu && rounding > RoundNearestAway) ||
                      (unit == UnitTensor && instruction.threads != '1);

  assign in_valid = NumUnits'(valid_i && !halt_i && !is_illegal) << unit;
  assign done_o   = (in_valid[UnitControl] && control_ready) || (in_valid[UnitCsr] && csr_ready) ||
                    (in_valid[UnitLoadStore] && load_store_ready) || lanes_done;

  ///////////
  // Units //
  ///////////

  logic [NumUnits-1:0] out_valid, out_taken;
  destination_t        destinations[NumUnits];
  unit_e               write_unit;
  word_t               control_result, trap_vector;
  warp_data_t          csr_result, load_result;
  lane_data_t          lane_result;
  resume_point_t       trap_return;
  fflags_t             flags;
  fault_e              control_fault;
  fault_t              memory_fault;
  logic                traps, csr_is_illegal, diverges, shared_pass, global_pass;
  logic                memory_moves, lanes_busy;

  vx_control_unit u_control_unit (
    .clk_i, .rst_ni, .warp_start_i,
    .in_valid_i(in_valid[UnitControl]), .in_ready_o(control_ready), .request_i,
    .fault_o(control_fault), .update_o, .diverges_o(diverges),
    .trap_vector_i(trap_vector), .trap_return_i(trap_return), .traps_o(traps),
    .barriers_ready_i, .barrier_phase_i, .barrier_o, .spawn_is_pending_i, .spawns_o,
    .out_valid_o(out_valid[UnitControl]), .out_ready_i(out_taken[UnitControl]),
    .destination_o(destinations[UnitControl]), .result_o(control_result)
  );

  vx_csr_unit u_csr_unit (
    .clk_i, .rst_ni, .core_i, .launch_i, .warp_start_i, .live_i, .cycles_i, .instructions_i,
    .in_valid_i(in_valid[UnitCsr]), .in_ready_o(csr_ready), .request_i,
    .thread_ids_i, .is_illegal_o(csr_is_illegal),
    .rounding_o(dynamic_rounding), .trap_vector_o(trap_vector), .trap_return_o(trap_return),
    .traps_i(traps),
    .raise_flags_i(out_taken[UnitFpu]), .flags_warp_i(write_destination_o.warp), .flags_i(flags),
    .out_valid_o(out_valid[UnitCsr]), .out_ready_i(out_taken[UnitCsr]),
    .destination_o(destinations[UnitCsr]), .result_o(csr_result)
  );

  vx_load_store_unit u_load_store_unit (
    .clk_i, .rst_ni, .core_i, .forget_regions_i, .tick_i, .launch_i, .warp_start_i,
    .in_valid_i(in_valid[UnitLoadStore]), .in_ready_o(load_store_ready), .request_i,
    .unsent_o, .fault_o(memory_fault),
    .walk_o, .walk_word_o, .walk_done_i, .walk_region_i,
    .cache_request_valid_o, .cache_request_ready_i, .cache_request_o,
    .cache_response_valid_i, .cache_response_ready_o, .cache_response_i,
    .out_valid_o(out_valid[UnitLoadStore]), .out_ready_i(out_taken[UnitLoadStore]),
    .destination_o(destinations[UnitLoadStore]), .result_o(load_result),
    .idle_o(memory_idle_o), .moves_o(memory_moves),
    .shared_pass_o(shared_pass), .global_pass_o(global_pass)
  );

  vx_lane_units u_lane_units (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid[UnitCrossLane:UnitAlu]), .done_o(lanes_done), .request_i,
    .rounding_i(rounding), .divider_busy_o, .busy_o(lanes_busy),
    .out_valid_o(out_valid[UnitCrossLane:UnitAlu]), .out_ready_i(out_taken[UnitCrossLane:UnitAlu]),
    .destinations_o(destinations[UnitAlu:UnitCrossLane]),
    .result_unit_i(write_unit), .result_o(lane_result), .flags_o(flags)
  );

  ////////////////
  // Write-back //
  ////////////////

  // The unit that is being fed goes first, since only its wait would hold up the core. The results
  // of the others keep in their pipelines, until a free cycle or one of the regular turns.
  logic [5:0]          writes_q;
  logic [3:0]          next_in_turn;
  logic                feeds_writer;
  logic [NumUnits-1:0] in_turn;

  assign feeds_writer = valid_i && out_valid[unit] && writes_q != '0;
  assign write_unit   = feeds_writer ? unit : unit_e'(next_in_turn);
  assign out_taken    = feeds_writer ? NumUnits'(1) << unit : in_turn;

  vx_arbiter #(.Count(NumUnits)) u_write_arbiter (
    .clk_i, .rst_ni,
    .request_i(out_valid), .valid_o(write_o), .ready_i(!feeds_writer), .index_o(next_in_turn),
    .grant_o(in_turn)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      writes_q <= '0;
    end else if (write_o) begin
      writes_q <= writes_q + 1'b1;
    end
  end

  assign write_destination_o = destinations[write_unit];
  assign moves_o             = done_o || write_o || memory_moves || lanes_busy;

  // The lanes' result goes to every beat's threads, and the mask picks the right ones.
  always_comb begin
    if (out_taken[UnitControl]) write_data_o = {WarpThreads{control_result}};
    else if (out_taken[UnitCsr]) write_data_o = csr_result;
    else if (out_taken[UnitLoadStore]) write_data_o = load_result;
    else write_data_o = {(WarpThreads / NumLanes){lane_result}};
  end

  ///////////////////////
  // Faults and events //
  ///////////////////////

  always_comb begin
    fault_o = '{kind: FaultNone, warp: instruction.warp, thread: instruction.first_thread,
                pc: instruction.pc, address: instruction.pc};
    if (unsent_o != '0) begin
      fault_o = memory_fault;
    end else if (in_valid[UnitControl]) begin
      fault_o.kind = control_fault;
    end else if ((in_valid[UnitCsr] && csr_is_illegal) || (valid_i && is_illegal)) begin
      fault_o.kind = FaultIllegalInstruction;
    end
  end

  logic retires;

  assign retires = done_o && is_last_step(unit, instruction.op.tensor.step);

  always_comb begin
    events_o                            = '0;
    events_o[CounterInstructions]       = retires;
    events_o[CounterThreadInstructions] = retires;
    events_o[CounterDivergentSplits]    = diverges;
    events_o[CounterMemoryInstructions] = done_o && unit == UnitLoadStore;
    events_o[CounterSharedPasses]       = shared_pass;
    events_o[CounterGlobalPasses]       = global_pass;
  end

endmodule
