// The tags of a set-associative cache, looked up in the cycle that names a line. The ways take
// turns to be replaced.

module vx_cache_tags
  import vx_memory_pkg::*;
#(
  // Both are powers of two, and there are at least two ways and two sets.
  parameter  int unsigned Lines    = 8,
  parameter  int unsigned Ways     = 4,
  localparam int unsigned SlotBits = $clog2(Lines)
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  line_address_t       line_i,
  output logic                hit_o,
  // Where the line's data are, or where allocate_i will put them.
  output logic [SlotBits-1:0] slot_o,
  input  logic                allocate_i,
  input  logic                invalidate_i,

  // A second port, which only invalidates.
  input  logic                snoop_i,
  input  line_address_t       snoop_line_i,

  input  logic                flush_i
);

  localparam int unsigned Sets = Lines / Ways;

  typedef logic [$clog2(Ways)-1:0]                      way_t;
  typedef logic [$clog2(Sets)-1:0]                      set_t;
  typedef logic [$bits(line_address_t)-$bits(set_t)-1:0] tag_t;

  set_t set, snoop_set;
  tag_t tag, snoop_tag;

  assign {tag, set}             = line_i;
  assign {snoop_tag, snoop_set} = snoop_line_i;

  logic [Sets-1:0][Ways-1:0] valid_q;
  way_t                      victim_q;
  logic [Ways-1:0]           hits, snoop_hits;

  for (genvar way = 0; way < Ways; way++) begin : gen_ways
    tag_t tags_q[Sets];

    assign hits[way]       = valid_q[set][way] && tags_q[set] == tag;
    assign snoop_hits[way] = snoop_i && tags_q[snoop_set] == snoop_tag;

    always_ff @(posedge clk_i) begin
      if (allocate_i && victim_q == way) tags_q[set] <= tag;
    end
  end

  assign hit_o  = |hits;
  assign slot_o = {set, hit_o ? way_t'(vx_bits_pkg::lowest_one(32'(hits))) : victim_q};

  // A line allocated in the cycle of a snoop or a flush is fetched after it, so either may win.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      valid_q  <= '0;
      victim_q <= '0;
    end else begin
      if (allocate_i) victim_q <= victim_q + 1'b1;
      if (allocate_i || (invalidate_i && hit_o)) begin
        valid_q[set][way_t'(slot_o)] <= allocate_i;
      end
      for (int way = 0; way < Ways; way++) begin
        if (snoop_hits[way]) valid_q[snoop_set][way] <= 1'b0;
      end
      if (flush_i) valid_q <= '0;
    end
  end

endmodule
