// Finds the region that holds an address, for all the region caches, by binary search in the table
// that the host keeps in memory.
//
// The table is sorted by address and aligned to a line. An entry is two 64-bit words: the region's
// first address, with bit 0 set if it is writable, and its last address. An address in no region
// is answered with a region of one word that allows nothing. That ends in a fault, so no cache
// keeps such an answer past the making of a new region.
//
// The host may name a new table at any time. A search goes on in the table in which it began, so
// that the host cannot hold it up by allocating.

module vx_region_walker
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter int unsigned Clients = 2
) (
  input  logic               clk_i,
  input  logic               rst_ni,

  input  address_t           table_i,
  input  logic [31:0]        table_entries_i,
  output address_t           table_in_use_o,

  // From the region caches.
  input  logic [Clients-1:0] walk_i,
  input  word_address_t      word_i[Clients],
  output logic [Clients-1:0] done_o,
  output region_t            region_o,

  // To memory.
  output logic               request_valid_o,
  input  logic               request_ready_i,
  output memory_request_t    request_o,
  input  logic               response_valid_i,
  input  line_t              response_i,

  output logic               idle_o
);

  typedef enum logic [1:0] {Idle, Probe, AwaitEntry, Done} state_e;

  state_e             state_d, state_q;
  // A miss is known late in its cycle, and so arrives through a register.
  logic [Clients-1:0] walks_q, client_q;
  word_address_t      word_q;
  // The entries from low_q up to, but not including, high_q may still hold the address.
  logic [31:0]        low_d, low_q, high_d, high_q;
  region_t            region_d, region_q;

  logic                           has_client;
  logic [index_bits(Clients)-1:0] client;
  logic [Clients-1:0]             grant;

  vx_arbiter #(.Count(Clients)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(walks_q), .valid_o(has_client), .ready_i(idle_o), .index_o(client), .grant_o(grant)
  );

  logic [31:0]           middle;
  line_address_t         entry_line;
  logic [OffsetBits-5:0] entry_in_line;

  assign middle                      = low_q + ((high_q - low_q) >> 1);
  assign {entry_line, entry_in_line} = $bits({entry_line, entry_in_line})'(table_in_use_o >> 4) +
                                       $bits({entry_line, entry_in_line})'(middle);

  function automatic region_t parse_entry(word_t first, word_t last);
    return '{readable: 1'b1, writable: first[0], first: word_address_t'(first >> 3),
             last: word_address_t'(last >> 3)};
  endfunction

  always_comb begin
    state_d  = state_q;
    low_d    = low_q;
    high_d   = high_q;
    region_d = region_q;
    unique case (state_q)
      Idle: begin
        low_d  = '0;
        high_d = table_entries_i;
        if (has_client) state_d = Probe;
      end
      Probe: begin
        region_d = '{readable: 1'b0, writable: 1'b0, first: word_q, last: word_q};
        if (low_q == high_q) state_d = Done;
        else if (request_ready_i) state_d = AwaitEntry;
      end
      AwaitEntry: begin
        region_d = parse_entry(response_i[{entry_in_line, 1'b0}],
                               response_i[{entry_in_line, 1'b1}]);
        if (response_valid_i) begin
          state_d = Probe;
          if (word_q < region_d.first) high_d = middle;
          else if (word_q > region_d.last) low_d = middle + 1'b1;
          else state_d = Done;
        end
      end
      Done: state_d = Idle;
    endcase
  end

  assign request_valid_o = state_q == Probe && low_q != high_q;
  assign request_o       = read_request(entry_line);
  assign done_o          = state_q == Done ? client_q : '0;
  assign region_o        = region_q;
  assign idle_o          = state_q == Idle;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      walks_q <= '0;
    end else begin
      state_q <= state_d;
      walks_q <= walk_i & ~done_o;
    end
  end

  always_ff @(posedge clk_i) begin
    low_q    <= low_d;
    high_q   <= high_d;
    region_q <= region_d;
    if (idle_o) begin
      client_q       <= grant;
      word_q         <= word_i[client];
      table_in_use_o <= table_i;
    end
  end

endmodule
