// Carries out the atomics of all cores, in front of the second-level cache. Other requests pass
// straight through.
//
// An atomic reads its line, then answers with that line and writes the changed word in one step,
// while everything behind it waits. The unit keeps the line, so further atomics on it take one
// cycle each.

`include "vx_assert.svh"

module vx_atomic_unit
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
#(
  // The most requests that the client ever has waiting for a response.
  parameter int unsigned InFlight = 8
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  // From the client.
  input  logic            request_valid_i,
  output logic            request_ready_o,
  input  memory_request_t request_i,
  output logic            response_valid_o,
  input  logic            response_ready_i,
  output line_t           response_o,

  // To the next level.
  output logic            next_request_valid_o,
  input  logic            next_request_ready_i,
  output memory_request_t next_request_o,
  input  logic            next_response_valid_i,
  output logic            next_response_ready_o,
  input  line_t           next_response_i,

  input  logic            flush_i
);

  // Reads sent on and not yet answered. While fetching_q, the last of them is this unit's own.
  logic [$clog2(InFlight):0] reads_q;
  logic                      fetching_q;
  logic                      holds_line_q;
  line_address_t             line_q;
  line_t                     data_q;

  logic is_atomic, has_line, fetches, fetched, can_apply, applies, sends;

  assign is_atomic = request_valid_i && request_i.op == MemoryAtomic;
  assign has_line  = holds_line_q && line_q == request_i.line;
  assign fetches   = is_atomic && !has_line && !fetching_q;
  assign fetched   = next_response_valid_i && fetching_q && reads_q == 1;
  // Responses keep their order, so the answers to earlier reads go first.
  assign can_apply = is_atomic && has_line && reads_q == '0;
  assign applies   = can_apply && next_request_ready_i && response_ready_i;
  assign sends     = next_request_valid_o && next_request_ready_i;

  logic [OffsetBits-4:0] word;
  word_t                 new_word;

  assign word = request_i.atomic_offset[OffsetBits-1:3];

  always_comb begin
    new_word       = '0;
    next_request_o = request_i;
    if (can_apply) begin
      new_word = apply_atomic(request_i.atomic, request_i.atomic_size,
                              request_i.atomic_offset[2:0], data_q[word], request_i.data[0],
                              request_i.data[1]);
      next_request_o.op   = MemoryWrite;
      next_request_o.data = {LineWords{new_word}};
    end else if (is_atomic) begin
      next_request_o.op = MemoryRead;
    end
  end

  // An atomic that changes nothing, such as a failed attempt at a lock, writes nothing.
  assign next_request_valid_o  = is_atomic ? fetches || (applies && new_word != data_q[word])
                                           : request_valid_i;
  assign request_ready_o       = is_atomic ? applies : next_request_ready_i;
  assign response_valid_o      = can_apply ? next_request_ready_i
                                           : next_response_valid_i && !fetched;
  assign response_o            = can_apply ? data_q : next_response_i;
  assign next_response_ready_o = fetched || response_ready_i;

  logic reads, read_answered, goes_stale;

  assign reads         = sends && next_request_o.op == MemoryRead;
  assign read_answered = next_response_valid_i && next_response_ready_o;
  assign goes_stale    = flush_i || (sends && request_i.op == MemoryFence) ||
                         (sends && request_i.op == MemoryWrite && has_line);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      reads_q      <= '0;
      fetching_q   <= 1'b0;
      holds_line_q <= 1'b0;
    end else begin
      if (reads != read_answered) reads_q <= reads ? reads_q + 1'b1 : reads_q - 1'b1;
      fetching_q   <= (fetches && sends) || (fetching_q && !fetched);
      holds_line_q <= fetched || (holds_line_q && !goes_stale);
    end
  end

  always_ff @(posedge clk_i) begin
    if (fetched) begin
      line_q <= request_i.line;
      data_q <= next_response_i;
    end else if (applies) begin
      data_q[word] <= new_word;
    end
  end

  `VX_ASSERT(AtomicWaitsForItsLine, fetching_q -> is_atomic)

endmodule
