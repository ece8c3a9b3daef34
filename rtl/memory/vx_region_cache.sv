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
  // The region has all of the word's line.
  output logic          has_line_o,

  // To vx_region_walker, which takes the address from word_i.
  output logic          walk_o,
  input  logic          walk_done_i,
  input  region_t       walk_region_i,

  input  logic          flush_i
);

  region_t                    regions_q[Entries];
  logic [Entries-1:0]         valid_q;
  logic [$clog2(Entries)-1:0] victim_q;

  function automatic logic overlap(region_t a, region_t b);
    return a.first <= b.last && b.first <= a.last;
  endfunction

  function automatic logic has_line(region_t region, word_address_t word);
    word_address_t within_line = word_address_t'(LineWords) - 1'b1;
    return region.first <= (word & ~within_line) && region.last >= (word | within_line);
  endfunction

  always_comb begin
    hit_o      = 1'b0;
    region_o   = '0;
    has_line_o = 1'b0;
    if (lookup_i) begin
      for (int i = 0; i < Entries; i++) begin
        hit_o      |= valid_q[i] && region_holds(regions_q[i], word_i);
        region_o   |= valid_q[i] && region_holds(regions_q[i], word_i) ? regions_q[i] : '0;
        has_line_o |= valid_q[i] && has_line(regions_q[i], word_i);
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
      // At most one entry may hold a word, and one from an older table could overlap the new one.
      for (int i = 0; i < Entries; i++) begin
        if (overlap(regions_q[i], walk_region_i)) valid_q[i] <= 1'b0;
      end
      valid_q[victim_q] <= 1'b1;
      victim_q          <= victim_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (walk_done_i) regions_q[victim_q] <= walk_region_i;
  end

endmodule
