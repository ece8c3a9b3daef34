// The barrier across cores. A core arrives once all its live warps wait there, and names the
// number of cores to expect.

module vx_global_barrier
  import vx_config_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic [NumCores-1:0] arrived_i,
  input  core_count_t         expected_i[NumCores],
  // The core has no warps, and is about to get none.
  input  logic [NumCores-1:0] finished_i,

  output logic [NumCores-1:0] opens_o,
  output logic                deadlock_o
);

  logic opens;

  always_comb begin
    opens = 1'b0;
    for (int core = 0; core < NumCores; core++) begin
      opens |= arrived_i[core] && $countones(arrived_i) >= 32'(expected_i[core]);
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      opens_o    <= '0;
      deadlock_o <= 1'b0;
    end else begin
      opens_o    <= opens ? arrived_i & ~opens_o : '0;
      deadlock_o <= !opens && arrived_i != '0 && &(arrived_i | finished_i);
    end
  end

endmodule
