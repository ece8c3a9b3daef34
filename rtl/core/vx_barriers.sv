// The barriers of every block slot.
//
// A barrier opens at the arrival that it was told to expect. It also opens once every live warp of
// the block has arrived, if the warps that retired without arriving make up the number. So an
// arrival is followed by a check of its barrier, and a retirement by a check of each barrier in
// use, one a cycle. If after that every live warp of the block waits, none ever will go on.

`include "vx_assert.svh"

module vx_barriers
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  // A launch comes to an empty core.
  input  logic          start_i,

  // From the warp launcher.
  input  warp_mask_t    claimed_i,
  input  warp_t         claimed_slot_i,
  input  logic          slot_is_new_i,
  input  warp_mask_t    live_i,

  // A barrier instruction, or a warp that retires.
  output logic          ready_o,
  input  logic          barrier_i,
  input  logic          retires_i,
  input  warp_t         warp_i,
  input  warp_t         own_slot_i,
  input  control_op_t   op_i,
  input  barrier_name_t name_i,
  // The number of arrivals to expect or, for bar.wait, the phase to wait out.
  input  logic [31:0]   operand_i,
  output logic          phase_o,

  // To vx_global_barrier.
  output logic          all_at_global_o,
  output core_count_t   global_expected_o,
  input  logic          global_opens_i,

  output warp_mask_t    waiting_o,
  // The warps of a block that is stuck.
  output warp_mask_t    deadlocked_o
);

  typedef logic [$clog2(NumBarriers)-1:0] barrier_t;
  typedef logic [NumBarriers-1:0]         barrier_mask_t;
  // A warp can arrive more than once, through bar.arrive. Larger counts saturate.
  typedef logic [9:0]                     count_t;

  typedef struct packed {
    count_t     expected;
    count_t     arrivals;
    warp_mask_t arrived;
    warp_mask_t waiters;
  } state_t;

  // A state counts only while its barrier is in use, so a new block need not clear them all.
  state_t                       states_q[2**$bits(warp_t) * NumBarriers];
  barrier_mask_t [NumWarps-1:0] in_use_q, phases_q;
  warp_mask_t                   members_q[NumWarps];
  warp_mask_t                   at_local_q, at_global_q;

  // The block that is being checked, and its barriers. Programs of upstream's older model name
  // slots other than their own to get more barriers.
  logic          checking_q;
  warp_t         check_block_q, check_slot_q;
  barrier_mask_t unchecked_q;

  // One port serves the instructions and the checks.
  warp_t    slot;
  barrier_t barrier;
  state_t   state;

  assign ready_o = unchecked_q == '0;
  assign slot    = !ready_o ? check_slot_q :
                   op_i.fn == ControlBarrier ? warp_t'(name_i.slot) : own_slot_i;
  assign barrier = ready_o ? barrier_t'(name_i.number) : barrier_t'(lowest_one(32'(unchecked_q)));
  assign state   = in_use_q[slot][barrier] ? states_q[{slot, barrier}] : '0;
  assign phase_o = phases_q[slot][barrier];

  //////////////
  // Arrivals //
  //////////////

  logic       is_local, is_global;
  warp_mask_t caller, new_waiter;
  state_t     state_d;

  assign is_local   = barrier_i && !name_i.is_global;
  assign is_global  = barrier_i && name_i.is_global;
  assign caller     = warp_mask_t'(1) << warp_i;
  assign new_waiter = is_local && op_i.waits && (op_i.arrives || phase_o == operand_i[0])
                        ? caller : '0;

  always_comb begin
    state_d         = state;
    state_d.waiters = state.waiters | new_waiter;
    if (op_i.arrives) begin
      state_d.expected = operand_i[31:$bits(count_t)] != '0 ? '1 : count_t'(operand_i);
      state_d.arrivals = state.arrivals + 1'b1;
      state_d.arrived  = state.arrived | caller;
    end
  end

  ////////////
  // Checks //
  ////////////

  warp_mask_t members, live_members, absent;
  logic       opens;

  assign members      = members_q[check_block_q];
  assign live_members = members & live_i;
  assign absent       = members & ~state.arrived;

  always_comb begin
    opens = 1'b0;
    if (!ready_o && state.arrivals != '0) begin
      opens = state.arrivals >= state.expected ||
              ((absent & live_i) == '0 &&
               count_t'($countones(absent)) >= state.expected - state.arrivals);
    end
  end

  assign waiting_o       = at_local_q | at_global_q;
  assign all_at_global_o = at_global_q != '0 && at_global_q == live_i;
  assign deadlocked_o    = checking_q && ready_o && (live_members & ~waiting_o) == '0 &&
                           (live_members & at_local_q) != '0 ? live_members : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      checking_q  <= 1'b0;
      unchecked_q <= '0;
      at_local_q  <= '0;
      at_global_q <= '0;
    end else begin
      checking_q  <= barrier_i || retires_i || !ready_o;
      unchecked_q <= is_local  ? barrier_mask_t'(1) << barrier :
                     retires_i ? in_use_q[slot] : unchecked_q & (unchecked_q - 1'b1);
      at_local_q  <= opens ? at_local_q & ~state.waiters : at_local_q | new_waiter;
      at_global_q <= global_opens_i ? '0 : is_global ? at_global_q | caller : at_global_q;
    end
  end

  always_ff @(posedge clk_i) begin
    check_slot_q <= slot;
    if (ready_o) check_block_q <= own_slot_i;
    if (is_global) global_expected_o <= operand_i > NumCores ? '1 : core_count_t'(operand_i);
    if (is_local) states_q[{slot, barrier}] <= state_d;
    if (is_local || opens) in_use_q[slot][barrier] <= is_local;
    if (opens) phases_q[slot][barrier] <= !phase_o;

    if (start_i) begin
      in_use_q <= '0;
      phases_q <= '0;
    end else if (slot_is_new_i) begin
      in_use_q[claimed_slot_i] <= '0;
      phases_q[claimed_slot_i] <= '0;
    end
    if (claimed_i != '0) begin
      members_q[claimed_slot_i] <= slot_is_new_i ? claimed_i
                                                 : members_q[claimed_slot_i] | claimed_i;
    end
  end

  `VX_ASSERT(ChecksAreNotInterrupted, barrier_i || retires_i -> ready_o)
  `VX_ASSERT(OnlyLiveWarpsWait, (waiting_o & ~live_i) == '0)

endmodule
