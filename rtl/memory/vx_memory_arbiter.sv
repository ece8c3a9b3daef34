// Merges the requests of several clients into one stream, and returns each response to its client.
// The order of that stream is the order of memory. Each line that it changes is announced, so that
// the other clients can drop their copies.

module vx_memory_arbiter
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter  int unsigned Clients  = 2,
  parameter  int unsigned InFlight = 8,
  localparam type         client_t = logic [index_bits(Clients)-1:0]
) (
  input  logic               clk_i,
  input  logic               rst_ni,

  // From the clients. All of them see next_response_i itself.
  input  logic [Clients-1:0] request_valid_i,
  output logic [Clients-1:0] request_ready_o,
  // The request of the client that winner_o names.
  output client_t            winner_o,
  input  memory_request_t    request_i,
  output logic [Clients-1:0] response_valid_o,
  input  logic [Clients-1:0] response_ready_i,
  output logic [Clients-1:0] snoop_o,
  output line_address_t      snoop_line_o,

  // To the next level.
  output logic               next_request_valid_o,
  input  logic               next_request_ready_i,
  output memory_request_t    next_request_o,
  input  logic               next_response_valid_i,
  output logic               next_response_ready_o,

  output logic               idle_o
);

  logic has_winner, has_request_room, has_client_room, accepts;

  vx_arbiter #(.Count(Clients)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(request_valid_i),
    .valid_o(has_winner), .ready_i(has_request_room && has_client_room), .index_o(winner_o),
    .grant_o(request_ready_o)
  );

  assign accepts = has_winner && has_request_room && has_client_room;

  vx_fifo #(.data_t(memory_request_t)) u_requests (
    .clk_i, .rst_ni,
    .push_i(accepts), .data_i(request_i), .has_room_o(has_request_room),
    .pop_i(next_request_valid_o && next_request_ready_i), .data_o(next_request_o),
    .valid_o(next_request_valid_o)
  );

  logic    awaits_response;
  client_t waiting_client;

  vx_fifo #(.data_t(client_t), .Depth(InFlight)) u_waiting_clients (
    .clk_i, .rst_ni,
    .push_i(accepts && is_answered(request_i.op)), .data_i(winner_o),
    .has_room_o(has_client_room),
    .pop_i(next_response_valid_i && next_response_ready_o), .data_o(waiting_client),
    .valid_o(awaits_response)
  );

  assign response_valid_o      = Clients'(next_response_valid_i) << waiting_client;
  assign next_response_ready_o = response_ready_i[waiting_client];
  assign idle_o                = !next_request_valid_o && !awaits_response;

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
