// A round-robin arbiter for up to 32 requesters. The turn moves on only when a grant is taken.

module vx_arbiter
  import vx_bits_pkg::*;
#(
  parameter  int unsigned Count     = 2,
  localparam int unsigned IndexBits = index_bits(Count)
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,

  input  logic [Count-1:0]     request_i,

  output logic                 valid_o,
  input  logic                 ready_i,
  output logic [IndexBits-1:0] index_o,
  // One-hot, and zero unless the grant is taken.
  output logic [Count-1:0]     grant_o
);

  // The requesters above the last winner.
  logic [Count-1:0] favoured_q;
  logic [Count-1:0] candidates;

  assign candidates = |(request_i & favoured_q) ? request_i & favoured_q : request_i;
  assign valid_o    = |request_i;
  assign index_o    = IndexBits'(lowest_one(32'(candidates)));
  assign grant_o    = ready_i ? candidates & -candidates : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      favoured_q <= '1;
    end else if (valid_o && ready_i) begin
      favoured_q <= candidates ^ -candidates;
    end
  end

endmodule
