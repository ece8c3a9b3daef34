// Keeps each warp's program counter and thread mask, and picks the next warp to fetch for.
//
// A warp has at most one instruction between here and issue, so nothing is ever fetched in vain and
// no stage needs a flush. It comes back when that instruction issues or, if it is a control
// instruction, when it has executed.

`include "vx_assert.svh"

module vx_warp_scheduler
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  policy_e      policy_i,
  input  logic         halt_i,
  input  warp_mask_t   claimed_i,
  input  warp_start_t  warp_start_i,
  // Claimed, and not retired since.
  output warp_mask_t   live_o,
  // At a barrier or a wspawn.
  input  warp_mask_t   blocked_i,

  output logic         fetch_valid_o,
  input  logic         fetch_ready_i,
  output warp_t        fetch_warp_o,
  output word_t        fetch_pc_o,

  input  logic         issue_i,
  input  logic         issue_is_control_i,
  input  warp_t        issue_warp_i,
  output word_t        issue_pc_o,
  output thread_mask_t issue_threads_o,

  input  warp_update_t update_i,

  // A third read port, for a fault's record.
  input  warp_t        inspect_warp_i,
  output word_t        inspect_pc_o,
  output thread_mask_t inspect_threads_o
);

  // A warp that is used again in a launch resumes this far before the end of the instruction that
  // retired it, as upstream's start-up code expects.
  localparam word_t DispatchWindowBytes = 20;

  word_t        pc_q[NumWarps];
  thread_mask_t threads_q[NumWarps];
  warp_mask_t   fetchable_q;
  warp_mask_t   picked, started, continued, retired;

  vx_warp_arbiter u_arbiter (
    .clk_i, .rst_ni, .policy_i,
    .request_i(halt_i ? '0 : fetchable_q & ~blocked_i),
    .valid_o(fetch_valid_o), .ready_i(fetch_ready_i), .warp_o(fetch_warp_o), .grant_o(picked)
  );

  assign fetch_pc_o        = pc_q[fetch_warp_o];
  assign issue_pc_o        = pc_q[issue_warp_i];
  assign issue_threads_o   = threads_q[issue_warp_i];
  assign inspect_pc_o      = pc_q[inspect_warp_i];
  assign inspect_threads_o = threads_q[inspect_warp_i];

  assign started   = mask_if(warp_start_i.valid, warp_start_i.warp);
  assign retired   = mask_if(update_i.valid && update_i.retires, update_i.warp);
  assign continued = mask_if(update_i.valid && !update_i.retires, update_i.warp) |
                     mask_if(issue_i && !issue_is_control_i, issue_warp_i);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      live_o      <= '0;
      fetchable_q <= '0;
    end else begin
      live_o      <= live_o & ~retired | claimed_i;
      fetchable_q <= fetchable_q & ~picked | started | continued;
    end
  end

  // The three writes are always for different warps.
  always_ff @(posedge clk_i) begin
    if (issue_i) pc_q[issue_warp_i] <= issue_pc_o + 4;
    if (update_i.valid) begin
      pc_q[update_i.warp]      <= update_i.pc;
      threads_q[update_i.warp] <= update_i.threads;
    end
    if (warp_start_i.valid) begin
      pc_q[warp_start_i.warp]      <= warp_start_i.is_first_use || warp_start_i.is_spawned
                                        ? warp_start_i.pc
                                        : pc_q[warp_start_i.warp] - DispatchWindowBytes;
      threads_q[warp_start_i.warp] <= warp_start_i.threads;
    end
  end

  `VX_ASSERT(OnlyLiveWarpsRun, (fetchable_q & ~live_o) == '0)
  `VX_ASSERT(OneInstructionAWarp, (fetchable_q & (started | continued | retired)) == '0)

endmodule
