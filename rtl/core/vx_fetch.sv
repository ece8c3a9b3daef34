// Checks a program counter against the region table, reads its instruction from the cache and
// decodes it. A fetch that is not allowed goes down the pipeline as an instruction that faults.

module vx_fetch
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
#(
  parameter int unsigned InFlight = 8
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            forget_regions_i,

  input  logic            valid_i,
  output logic            ready_o,
  input  warp_t           warp_i,
  input  word_t           pc_i,

  // To the region walker.
  output logic            walk_o,
  output word_address_t   walk_word_o,
  input  logic            walk_done_i,
  input  region_t         walk_region_i,

  // To the instruction cache.
  output logic            request_valid_o,
  input  logic            request_ready_i,
  output memory_request_t request_o,
  input  logic            response_valid_i,
  output logic            response_ready_o,
  input  line_t           response_i,

  // Always taken, since the warp's buffer is empty.
  output logic            decoded_valid_o,
  output warp_t           decoded_warp_o,
  output decoded_t        decoded_o,

  output logic            idle_o,
  output logic            moves_o
);

  typedef struct packed {
    warp_t warp;
    word_t pc;
  } fetch_t;

  typedef struct packed {
    logic                  is_allowed;
    warp_t                 warp;
    logic [OffsetBits-3:0] index;
  } awaited_t;

  fetch_t  fetch;
  region_t region;
  logic    fetch_valid, fetch_done, is_plausible, region_hit, is_decided, is_allowed, has_room;
  logic    unused_has_line;

  vx_pipe_stage #(.data_t(fetch_t)) u_address_stage (
    .clk_i, .rst_ni,
    .in_valid_i(valid_i), .in_ready_o(ready_o), .in_data_i({warp_i, pc_i}),
    .out_valid_o(fetch_valid), .out_ready_i(fetch_done), .out_data_o(fetch)
  );

  assign is_plausible = fetch.pc[1:0] == '0 && fetch.pc >> AddressBits == '0;
  assign walk_word_o  = fetch.pc[AddressBits-1:3];

  vx_region_cache u_regions (
    .clk_i, .rst_ni,
    .lookup_i(fetch_valid && is_plausible), .word_i(walk_word_o),
    .hit_o(region_hit), .region_o(region), .has_line_o(unused_has_line),
    .walk_o, .walk_done_i, .walk_region_i, .flush_i(forget_regions_i)
  );

  assign is_decided      = fetch_valid && (region_hit || !is_plausible);
  assign is_allowed      = region.readable;
  assign request_valid_o = is_decided && is_allowed && has_room;
  assign request_o       = read_request(line_of(fetch.pc));
  assign fetch_done      = is_decided && has_room && (request_ready_i || !is_allowed);

  awaited_t awaited;
  logic     awaits;
  decoded_t decoded;

  vx_fifo #(.data_t(awaited_t), .Depth(InFlight)) u_awaited (
    .clk_i, .rst_ni,
    .push_i(fetch_done), .data_i({is_allowed, fetch.warp, fetch.pc[OffsetBits-1:2]}),
    .has_room_o(has_room),
    .pop_i(decoded_valid_o), .data_o(awaited), .valid_o(awaits)
  );

  assign response_ready_o = awaits && awaited.is_allowed;
  assign decoded_valid_o  = awaits && (response_valid_i || !awaited.is_allowed);
  assign decoded_warp_o   = awaited.warp;
  assign idle_o           = !fetch_valid && !awaits;
  assign moves_o          = (valid_i && ready_o) || fetch_done || decoded_valid_o;

  logic [LineBytes/4-1:0][31:0] instructions;
  assign instructions = response_i;

  vx_decoder u_decoder (
    .valid_i(response_valid_i && response_ready_o), .word_i(instructions[awaited.index]),
    .decoded_o(decoded)
  );

  always_comb begin
    decoded_o = decoded;
    if (!awaited.is_allowed) decoded_o.control.fn = ControlBadFetch;
  end

endmodule
