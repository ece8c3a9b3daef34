// The tags of a set-associative cache, looked up in the cycle that names a line. A new line takes
// an empty way of its set or, failing that, the way after the one that was taken last.

module vx_cache_tags
  import vx_memory_pkg::*;
#(
  // A power of two, for at least two sets.
  parameter  int unsigned Lines    = 8,
  localparam int unsigned SlotBits = $clog2(Lines)
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  cache_size_t         size_i,

  input  line_address_t       line_i,
  output logic                hit_o,
  // Where the line's data are, or where allocate_i will put them, and what is there now.
  output logic [SlotBits-1:0] slot_o,
  output logic                is_taken_o,
  output line_address_t       occupant_o,
  input  logic                allocate_i,
  input  logic                invalidate_i,

  // A second port, which only invalidates.
  input  logic                snoop_i,
  input  line_address_t       snoop_line_i,

  input  logic                flush_i
);

  localparam int unsigned Sets = Lines / CacheWays;

  typedef logic [$clog2(CacheWays)-1:0] way_t;
  typedef logic [$clog2(Sets)-1:0]      set_t;

  set_t sets_in_use, set, snoop_set;

  assign sets_in_use = ~(set_t'('1) << (size_i - cache_size_t'(OffsetBits + $bits(way_t))));
  assign set         = set_t'(line_i) & sets_in_use;
  assign snoop_set   = set_t'(snoop_line_i) & sets_in_use;

  logic [Sets-1:0][CacheWays-1:0] valid_q;
  way_t                           victims_q[Sets];
  logic [CacheWays-1:0]           taken, hits, snoop_hits;
  line_address_t                  occupants[CacheWays];
  way_t                           own_way;

  assign taken = valid_q[set];

  // A tag is the whole address, as the number of sets is not fixed.
  for (genvar way = 0; way < CacheWays; way++) begin : gen_ways
    line_address_t tags_q[Sets];

    assign occupants[way]  = tags_q[set];
    assign hits[way]       = taken[way] && occupants[way] == line_i;
    assign snoop_hits[way] = snoop_i && tags_q[snoop_set] == snoop_line_i;

    always_ff @(posedge clk_i) begin
      if (allocate_i && own_way == way) tags_q[set] <= line_i;
    end
  end

  function automatic way_t lowest_way(logic [CacheWays-1:0] ways);
    way_t lowest = '0;
    for (int way = CacheWays - 1; way >= 0; way--) begin
      if (ways[way]) lowest = way_t'(way);
    end
    return lowest;
  endfunction

  assign hit_o      = |hits;
  assign own_way    = hit_o ? lowest_way(hits) : &taken ? victims_q[set] : lowest_way(~taken);
  assign slot_o     = {set, own_way};
  assign is_taken_o = hit_o || &taken;
  assign occupant_o = occupants[own_way];

  always_ff @(posedge clk_i) begin
    if (allocate_i) victims_q[set] <= own_way + 1'b1;
  end

  // A line allocated in the cycle of a snoop or a flush is fetched after it, so either may win.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q <= '0;
    end else begin
      if (allocate_i || (invalidate_i && hit_o)) valid_q[set][own_way] <= allocate_i;
      for (int way = 0; way < CacheWays; way++) begin
        if (snoop_hits[way]) valid_q[snoop_set][way] <= 1'b0;
      end
      if (flush_i) valid_q <= '0;
    end
  end

endmodule
