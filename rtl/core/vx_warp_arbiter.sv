// Picks one of the warps that are ready, by the scheduling policy. Fetch and issue have one each.
//
// The greedy policy keeps one order of preference for many picks, so a few warps run ahead until
// they stall. Then the order moves on, or warps that spin could shut out the one they wait for.

module vx_warp_arbiter
  import vx_config_pkg::*;
  import vx_core_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,

  input  policy_e    policy_i,
  input  warp_mask_t request_i,

  output logic       valid_o,
  input  logic       ready_i,
  output warp_t      warp_o,
  // One-hot, and zero unless the warp is taken.
  output warp_mask_t grant_o
);

  localparam int unsigned GreedyPicks = 256;

  logic [$clog2(GreedyPicks)-1:0] picks_q;
  warp_mask_t                     unused_grant;

  vx_arbiter #(.Count(NumWarps)) u_arbiter (
    .clk_i, .rst_ni, .request_i, .valid_o,
    .ready_i(ready_i && (policy_i == PolicyRoundRobin || &picks_q)), .index_o(warp_o),
    .grant_o(unused_grant)
  );

  assign grant_o = mask_if(valid_o && ready_i, warp_o);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      picks_q <= '0;
    end else if (valid_o && ready_i) begin
      picks_q <= picks_q + 1'b1;
    end
  end

endmodule
