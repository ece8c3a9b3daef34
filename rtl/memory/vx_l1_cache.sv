// A write-through cache that keeps many misses in flight and answers in order. It serves as the
// instruction cache and as the data cache.
//
// Tags and data are two stages with a queue between them. The tag stage decides at once where a
// missing line will go, and sends for it. The data stage works through the queue, and waits only
// when the line at its head has not come yet. As it sees every request in order, it needs no miss
// registers: a read that hits a line still on its way is simply behind the read that fills it.
//
// A write updates the line if it is present, and allocates nothing. An atomic is left to the next
// level and drops the line. A fence drops every line.

`include "vx_assert.svh"

module vx_l1_cache
  import vx_isa_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter int unsigned Bytes    = 1024,
  // How many requests may wait between the two stages, and for the next level.
  parameter int unsigned InFlight = 8
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  cache_size_t     size_i,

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
  // Always taken, so that this cache never holds up the other clients.
  input  logic            next_response_valid_i,
  input  line_t           next_response_i,

  // Another client of the next level has written this line.
  input  logic            snoop_i,
  input  line_address_t   snoop_line_i,
  input  logic            flush_i,

  output logic            idle_o,
  // It has work that does not wait for the next level.
  output logic            moves_o,
  output logic            read_hit_o,
  output logic            read_miss_o
);

  localparam int unsigned Lines = Bytes / LineBytes;

  typedef logic [$clog2(Lines)-1:0] slot_t;

  typedef enum logic [1:0] {
    ActionRead,    // Answer from the slot.
    ActionFill,    // Answer from the next level, and keep the line in the slot.
    ActionForward, // Answer from the next level.
    ActionUpdate   // Write into the slot.
  } action_e;

  typedef struct packed {
    action_e action;
    slot_t   slot;
  } job_t;

  ///////////////
  // Tag stage //
  ///////////////

  logic          accepts, hit, is_usable, updates, unused_is_taken;
  logic          has_job_room, has_update_room, has_next_room;
  line_address_t unused_occupant;
  job_t          new_job;

  assign request_ready_o = has_job_room && has_update_room && has_next_room;
  assign accepts         = request_valid_i && request_ready_o;
  assign is_usable       = hit && !request_i.is_fresh;
  assign read_hit_o      = accepts && request_i.op == MemoryRead && is_usable;
  assign read_miss_o     = accepts && request_i.op == MemoryRead && !is_usable;
  assign updates         = accepts && request_i.op == MemoryWrite && hit;

  vx_cache_tags #(.Lines(Lines)) u_tags (
    .clk_i, .rst_ni, .size_i,
    .line_i(request_i.line), .hit_o(hit), .slot_o(new_job.slot),
    .is_taken_o(unused_is_taken), .occupant_o(unused_occupant),
    .allocate_i(read_miss_o), .invalidate_i(accepts && request_i.op == MemoryAtomic),
    .snoop_i, .snoop_line_i,
    .flush_i(flush_i || (accepts && request_i.op == MemoryFence))
  );

  assign new_job.action = request_i.op == MemoryWrite  ? ActionUpdate :
                          request_i.op == MemoryAtomic ? ActionForward :
                          is_usable                    ? ActionRead : ActionFill;

  vx_fifo #(.data_t(memory_request_t), .Depth(InFlight)) u_next_requests (
    .clk_i, .rst_ni,
    .push_i(accepts && !read_hit_o), .data_i(request_i), .has_room_o(has_next_room),
    .pop_i(next_request_valid_o && next_request_ready_i), .data_o(next_request_o),
    .valid_o(next_request_valid_o)
  );

  ////////////////
  // Data stage //
  ////////////////

  job_t         job;
  marked_line_t update;
  logic         job_valid, update_valid, job_done;
  logic         needs_next, answers, can_answer, from_next;

  vx_fifo #(.data_t(job_t), .Depth(InFlight)) u_jobs (
    .clk_i, .rst_ni,
    .push_i(updates || (accepts && is_answered(request_i.op))), .data_i(new_job),
    .has_room_o(has_job_room),
    .pop_i(job_done), .data_o(job), .valid_o(job_valid)
  );

  vx_fifo #(.data_t(marked_line_t), .Depth(4)) u_updates (
    .clk_i, .rst_ni,
    .push_i(updates), .data_i({request_i.strobes, request_i.data}), .has_room_o(has_update_room),
    .pop_i(job_done && job.action == ActionUpdate), .data_o(update), .valid_o(update_valid)
  );

  line_t arrived;
  logic  has_arrived, unused_has_arrival_room;

  vx_fifo #(.data_t(line_t), .Depth(InFlight)) u_arrivals (
    .clk_i, .rst_ni,
    .push_i(next_response_valid_i), .data_i(next_response_i), .has_room_o(unused_has_arrival_room),
    .pop_i(job_done && needs_next), .data_o(arrived), .valid_o(has_arrived)
  );

  assign needs_next = job.action == ActionFill || job.action == ActionForward;
  assign answers    = job_valid && job.action != ActionUpdate && (!needs_next || has_arrived);
  assign job_done   = job_valid && (job.action == ActionUpdate || (answers && can_answer));

  line_t slot_data, next_data_q;

  vx_ram #(.Depth(Lines), .Parts(LineBytes)) u_data (
    .clk_i,
    .read_i(job_done && job.action == ActionRead), .read_index_i(job.slot),
    .read_data_o(slot_data),
    .write_i(job_done && (job.action == ActionFill || job.action == ActionUpdate)),
    .write_index_i(job.slot),
    .write_strobes_i(needs_next ? '1 : update.strobes),
    .write_data_i(needs_next ? arrived : update.data)
  );

  vx_pipe_stage u_response_stage (
    .clk_i, .rst_ni,
    .in_valid_i(answers), .in_ready_o(can_answer), .in_data_i(needs_next),
    .out_valid_o(response_valid_o), .out_ready_i(response_ready_i), .out_data_o(from_next)
  );

  always_ff @(posedge clk_i) begin
    if (job_done && needs_next) next_data_q <= arrived;
  end

  assign response_o = from_next ? next_data_q : slot_data;
  assign moves_o    = job_valid && (!needs_next || has_arrived);
  assign idle_o     = !job_valid && !update_valid && !next_request_valid_o && !response_valid_o;

  `VX_ASSERT(OnlyRequestsAreAnswered, next_response_valid_i -> job_valid)

endmodule
