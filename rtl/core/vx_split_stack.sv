// Each warp's divergence stack. A split that diverges pushes an entry; the first join marks it and
// sends the other threads back to it, and the second pops it.

`include "vx_assert.svh"

module vx_split_stack
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_core_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  warp_start_t   warp_start_i,

  input  warp_t         warp_i,
  output thread_t       depth_o,
  output logic          is_full_o,
  output resume_point_t top_o,
  // The top entry's second group of threads is the one running.
  output logic          top_is_marked_o,

  input  logic          push_i,
  input  resume_point_t entry_i,
  input  logic          join_i
);

  // Each entry leaves fewer threads running, so properly nested code needs no more than this.
  localparam thread_t MaxDepth = thread_t'(WarpThreads - 1);

  resume_point_t entries_q[2**$bits(warp_t) * WarpThreads];
  thread_mask_t  marks_q[NumWarps];
  thread_t       depths_q[NumWarps];
  thread_t       top;

  assign depth_o         = depths_q[warp_i];
  assign top             = depth_o - 1'b1;
  assign is_full_o       = depth_o == MaxDepth;
  assign top_o           = entries_q[{warp_i, top}];
  assign top_is_marked_o = marks_q[warp_i][top];

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      entries_q[{warp_i, depth_o}] <= entry_i;
      marks_q[warp_i][depth_o]     <= 1'b0;
      depths_q[warp_i]             <= depth_o + 1'b1;
    end else if (join_i) begin
      marks_q[warp_i][top] <= 1'b1;
      if (top_is_marked_o) depths_q[warp_i] <= top;
    end
    if (warp_start_i.valid) depths_q[warp_start_i.warp] <= '0;
  end

  `VX_ASSERT(SplitNeverOverflows, push_i -> !is_full_o)
  `VX_ASSERT(JoinNeverPopsAnEmptyStack, join_i -> depth_o != '0)

endmodule
