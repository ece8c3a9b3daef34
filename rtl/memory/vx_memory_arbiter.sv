// Merges the requests of several clients into one stream, and returns each response to its client.
// The order of that stream is the order of memory. Each line that it changes is announced, so that
// the other clients can drop their copies.

module vx_memory_arbiter
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter  int unsigned Clients  = 2,
  localparam type         client_t = logic [index_bits(Clients)-1:0]
) (
  input  logic               clk_i,
  input  logic               rst_ni,

  // From the clients. All of them see a response's line, and take theirs at once.
  input  logic [Clients-1:0] request_valid_i,
  output logic [Clients-1:0] request_ready_o,
  // The request of the client that winner_o names.
  output client_t            winner_o,
  input  memory_request_t    request_i,
  output logic [Clients-1:0] response_valid_o,
  output logic [Clients-1:0] snoop_o,
  output line_address_t      snoop_line_o,

  // To the next level.
  output logic               next_request_valid_o,
  input  logic               next_request_ready_i,
  output memory_request_t    next_request_o,
  output client_t            next_request_client_o,
  input  logic               next_response_valid_i,
  input  client_t            next_response_client_i
);

  typedef struct packed {
    client_t         client;
    memory_request_t request;
  } entry_t;

  logic has_winner, has_room, accepts;

  vx_arbiter #(.Count(Clients)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(request_valid_i),
    .valid_o(has_winner), .ready_i(has_room), .index_o(winner_o), .grant_o(request_ready_o)
  );

  assign accepts = has_winner && has_room;

  vx_fifo #(.data_t(entry_t)) u_requests (
    .clk_i, .rst_ni,
    .push_i(accepts), .data_i({winner_o, request_i}), .has_room_o(has_room),
    .pop_i(next_request_valid_o && next_request_ready_i),
    .data_o({next_request_client_o, next_request_o}), .valid_o(next_request_valid_o)
  );

  assign response_valid_o = Clients'(next_response_valid_i) << next_response_client_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      snoop_o <= '0;
    end else begin
      snoop_o <= accepts && request_i.op inside {MemoryWrite, MemoryAtomic} ? ~request_ready_o : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    snoop_line_o <= request_i.line;
  end

endmodule
