// The host writes memory behind the caches' backs, and a kernel may wait for that in a loop of
// plain loads. So after each tick, one of a core's next reads or atomics is made fresh: it goes all
// the way to memory. Which one is pseudo-random, so that no loop can keep in step with it.

module vx_poll_sampler (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic tick_i,
  input  logic read_i,
  output logic is_fresh_o
);

  logic        is_armed_q;
  logic [3:0]  reads_left_q;
  logic [14:0] noise_q;

  assign is_fresh_o = is_armed_q && reads_left_q == '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      is_armed_q   <= 1'b0;
      reads_left_q <= '0;
      noise_q      <= 15'h2A73;
    end else if (is_armed_q && read_i) begin
      is_armed_q   <= !is_fresh_o;
      reads_left_q <= reads_left_q - 1'b1;
    end else if (!is_armed_q && tick_i) begin
      is_armed_q   <= 1'b1;
      reads_left_q <= noise_q[3:0];
      // Four steps of the shift register x^15 + x^14 + 1.
      noise_q      <= {noise_q[10:0], noise_q[14:11] ^ noise_q[13:10]};
    end
  end

endmodule
