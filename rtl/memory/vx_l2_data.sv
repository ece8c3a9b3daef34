// The data of the second-level cache, with a mark on each dirty byte. A job reads its slot in one
// cycle. In the next it answers, or hands the line to memory, and writes the slot again.

module vx_l2_data
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter  int unsigned Lines    = 8,
  parameter  type         client_t = logic,
  localparam type         slot_t   = logic [$clog2(Lines)-1:0]
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            in_valid_i,
  output logic            in_ready_o,
  input  l2_action_t      action_i,
  input  slot_t           slot_i,
  input  client_t         client_i,
  // The write or the atomic, and the line from memory, if the action has them.
  input  memory_request_t operands_i,
  input  line_t           fill_i,

  // As on vx_l2_cache.
  output logic            response_valid_o,
  output line_t           response_o,
  output client_t         response_client_o,
  output logic            write_valid_o,
  input  logic            write_ready_i,
  output marked_line_t    write_o,
  output logic            host_wrote_o,
  output logic            idle_o
);

  l2_action_t      action;
  slot_t           slot;
  logic            valid, is_taken, starts, stores;
  memory_request_t operands_q;
  line_t           fill_q;

  assign is_taken = !action.writes_back || write_ready_i;
  assign starts   = in_valid_i && in_ready_o;
  assign stores   = valid && is_taken && (action.fills || action.modifies || action.writes_back);

  typedef struct packed {
    l2_action_t action;
    slot_t      slot;
    client_t    client;
  } job_t;

  vx_pipe_stage #(.data_t(job_t)) u_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i({action_i, slot_i, client_i}),
    .out_valid_o(valid), .out_ready_i(is_taken), .out_data_o({action, slot, response_client_o})
  );

  // The slot as it is read, as the job finds it once filled, and as the job leaves it.
  marked_line_t read, found, left;
  // The job before has written the slot while it was being read.
  logic         is_overtaken_q;
  marked_line_t last_q;
  logic         differs;

  vx_ram #(.Depth(Lines), .Parts(1), .PartBits($bits(marked_line_t))) u_lines (
    .clk_i,
    .read_i(starts), .read_index_i(slot_i), .read_data_o(read),
    .write_i(stores), .write_index_i(slot), .write_strobes_i(1'b1), .write_data_i(left)
  );

  always_ff @(posedge clk_i) begin
    if (starts) begin
      is_overtaken_q <= stores && slot == slot_i;
      last_q         <= left;
      operands_q     <= operands_i;
      fill_q         <= fill_i;
    end
    host_wrote_o <= stores && differs;
  end

  always_comb begin
    line_t cached;

    found   = is_overtaken_q ? last_q : read;
    cached  = found.data;
    differs = 1'b0;
    if (action.is_new) found.strobes = '0;
    if (valid && action.fills) begin
      found.data = merge_bytes(fill_q, cached, found.strobes);
      differs    = action.compares && found.data != cached;
    end
  end

  logic [OffsetBits-4:0] word;

  assign word = operands_q.atomic_offset[OffsetBits-1:3];

  always_comb begin
    word_t result;

    result = '0;
    left   = found;
    if (action.writes_back) begin
      left.strobes = '0;
    end else if (valid && action.modifies && operands_q.op == MemoryWrite) begin
      left.data    = merge_bytes(found.data, operands_q.data, operands_q.strobes);
      left.strobes = found.strobes | operands_q.strobes;
    end else if (valid && action.modifies) begin
      result = apply_atomic(operands_q.atomic, operands_q.atomic_size,
                            operands_q.atomic_offset[2:0], found.data[word], operands_q.data[0],
                            operands_q.data[1]);
      left.data[word] = result;
      // One that changes nothing, such as a failed attempt at a lock, must not undo a host's write.
      if (result != found.data[word]) left.strobes = found.strobes | operands_q.strobes;
    end
  end

  assign response_valid_o = valid && action.answers;
  assign response_o       = found.data;
  assign write_valid_o    = valid && action.writes_back;
  assign write_o          = found;
  assign idle_o           = !valid;

endmodule
