// The regions of global memory that one port has used lately. Like a TLB, it asks the walker about
// an address that none of them holds; the client keeps its address steady until then.

module vx_region_cache
  import vx_memory_pkg::*;
#(
  // A power of two, at least 2.
  parameter int unsigned Entries = 2
) (
  input  logic          clk_i,
  input  logic          rst_ni,

  input  logic          lookup_i,
  input  word_address_t word_i,
  output logic          hit_o,
  output region_t       region_o,

  // To vx_region_walker, which takes the address from word_i.
  output logic          walk_o,
  input  logic          walk_done_i,
  input  region_t       walk_region_i,

  input  logic          flush_i
);

  region_t                    regions_q[Entries];
  logic [Entries-1:0]         valid_q;
  logic [$clog2(Entries)-1:0] victim_q;

  always_comb begin
    hit_o    = 1'b0;
    region_o = '0;
    if (lookup_i) begin
      for (int i = 0; i < Entries; i++) begin
        if (valid_q[i] && region_holds(regions_q[i], word_i)) begin
          hit_o    = 1'b1;
          region_o = regions_q[i];
        end
      end
    end
  end

  assign walk_o = lookup_i && !hit_o;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q  <= '0;
      victim_q <= '0;
    end else if (flush_i) begin
      valid_q <= '0;
    end else if (walk_done_i) begin
      valid_q[victim_q] <= 1'b1;
      victim_q          <= victim_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (walk_done_i) regions_q[victim_q] <= walk_region_i;
  end

endmodule
