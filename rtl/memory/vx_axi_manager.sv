// Turns line requests into AXI4 transactions: one beat of a whole line each, all with one ID.
//
// AXI keeps reads in order and writes in order, but not the one against the other. So a request
// waits while one of the other kind is in flight for its line, and a fence waits for all of them.
// Every output is registered, and no input reaches an output in the same cycle.

module vx_axi_manager
  import vx_memory_pkg::*;
#(
  // For reads, and as many again for writes.
  parameter int unsigned InFlight = 8
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            request_valid_i,
  output logic            request_ready_o,
  input  port_request_t   request_i,
  // The data of the writes, in their order. They may come long after the request.
  input  logic            write_valid_i,
  output logic            write_ready_o,
  input  marked_line_t    write_i,
  output logic            response_valid_o,
  input  logic            response_ready_i,
  output line_t           response_o,

  output logic            awvalid_o,
  input  logic            awready_i,
  output address_t        awaddr_o,
  output logic            wvalid_o,
  input  logic            wready_i,
  output line_t           wdata_o,
  output strobes_t        wstrb_o,
  input  logic            bvalid_i,
  output logic            bready_o,
  output logic            arvalid_o,
  input  logic            arready_i,
  output address_t        araddr_o,
  input  logic            rvalid_i,
  output logic            rready_o,
  input  line_t           rdata_i,

  output logic            idle_o,
  // An awaited fence passes, so all earlier writes are in memory.
  output logic            fenced_o,
  output logic            reads_o,
  output logic            writes_o
);

  logic     is_read, is_write;
  logic     line_is_being_read, line_is_being_written, no_reads, no_writes;
  logic     may_read, may_write, has_ar_room, has_aw_room;
  address_t address;

  assign is_read  = request_valid_i && request_i.op == MemoryRead;
  assign is_write = request_valid_i && request_i.op == MemoryWrite;
  assign address  = {request_i.line, offset_t'(0)};
  assign reads_o  = is_read && may_read && has_ar_room && !line_is_being_written;
  assign writes_o = is_write && may_write && has_aw_room && !line_is_being_read;
  assign idle_o   = no_reads && no_writes;
  assign fenced_o = request_valid_i && request_i.is_awaited && idle_o;
  assign bready_o = 1'b1;

  assign request_ready_o = request_i.op == MemoryFence ? idle_o : reads_o || writes_o;

  vx_line_tracker #(.Depth(InFlight)) u_reads (
    .clk_i, .rst_ni,
    .line_i(request_i.line), .search_i(is_write), .found_o(line_is_being_read),
    .begin_i(reads_o), .end_i(rvalid_i && rready_o), .has_room_o(may_read), .empty_o(no_reads)
  );

  vx_line_tracker #(.Depth(InFlight)) u_writes (
    .clk_i, .rst_ni,
    .line_i(request_i.line), .search_i(is_read), .found_o(line_is_being_written),
    .begin_i(writes_o), .end_i(bvalid_i), .has_room_o(may_write), .empty_o(no_writes)
  );

  vx_fifo #(.data_t(address_t)) u_ar (
    .clk_i, .rst_ni,
    .push_i(reads_o), .data_i(address), .has_room_o(has_ar_room),
    .pop_i(arvalid_o && arready_i), .data_o(araddr_o), .valid_o(arvalid_o)
  );

  vx_fifo #(.data_t(line_t)) u_r (
    .clk_i, .rst_ni,
    .push_i(rvalid_i && rready_o), .data_i(rdata_i), .has_room_o(rready_o),
    .pop_i(response_valid_o && response_ready_i), .data_o(response_o), .valid_o(response_valid_o)
  );

  vx_fifo #(.data_t(address_t), .Depth(InFlight)) u_aw (
    .clk_i, .rst_ni,
    .push_i(writes_o), .data_i(address), .has_room_o(has_aw_room),
    .pop_i(awvalid_o && awready_i), .data_o(awaddr_o), .valid_o(awvalid_o)
  );

  vx_fifo #(.data_t(marked_line_t)) u_w (
    .clk_i, .rst_ni,
    .push_i(write_valid_i && write_ready_o), .data_i(write_i), .has_room_o(write_ready_o),
    .pop_i(wvalid_o && wready_i), .data_o({wstrb_o, wdata_o}), .valid_o(wvalid_o)
  );

endmodule
