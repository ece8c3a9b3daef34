// The second-level cache, which writes back, carries out atomics and serves hits under misses.
//
// This is its tag stage, which takes requests in order and turns them into jobs for vx_l2_data. A
// job that needs memory waits in a queue. So does one that must follow a job there, because it has
// the same slot or answers the same client. Any other goes past the queue.
//
// A write allocates its line without fetching it. Such a line is incomplete until a read fills in
// the bytes that are not dirty. Only dirty bytes are written back, so the host's writes to the
// others survive.
//
// Lines are listed as they become dirty. A fence writes back all of them and empties the cache.
// Without one, the oldest is written back now and then, so that the host sees every store in the
// end. If a read that asks to be fresh finds that the host has changed its line, all lines become
// incomplete.

`include "vx_assert.svh"

module vx_l2_cache
  import vx_isa_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter  int unsigned Bytes    = 1024,
  parameter  int unsigned Clients  = 2,
  // How many jobs may wait.
  parameter  int unsigned InFlight = 8,
  localparam type         client_t = logic [$clog2(Clients)-1:0]
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  cache_size_t     size_i,
  // Write back dirty lines between requests, until none is left.
  input  logic            clean_i,
  output logic            host_wrote_o,

  // From the clients. Each gets its own answers in order.
  input  logic            request_valid_i,
  output logic            request_ready_o,
  input  memory_request_t request_i,
  input  client_t         request_client_i,
  output logic            response_valid_o,
  output line_t           response_o,
  output client_t         response_client_o,

  // To vx_axi_manager.
  output logic            port_valid_o,
  input  logic            port_ready_i,
  output port_request_t   port_request_o,
  output logic            write_valid_o,
  input  logic            write_ready_i,
  output marked_line_t    write_o,
  input  logic            fill_valid_i,
  output logic            fill_ready_o,
  input  line_t           fill_i,

  // It has no job, and no line is dirty.
  output logic            idle_o,
  output logic            read_hit_o,
  output logic            read_miss_o
);

  localparam int unsigned Lines       = Bytes / LineBytes;
  localparam int unsigned Sets        = Lines / CacheWays;
  localparam int unsigned CleanCycles = 256;

  typedef struct packed {
    logic [$clog2(Sets)-1:0]      index;
    logic [$clog2(CacheWays)-1:0] way;
  } slot_t;

  typedef struct packed {
    l2_action_t action;
    slot_t      slot;
    client_t    client;
  } job_t;

  // What the tag stage does in this cycle, if `advances`.
  logic advances, cleans, serves, fences, writes_back, fetches, dirties;

  /////////////////
  // Dirty lines //
  /////////////////

  logic                           is_fence, list_has_room, list_valid, oldest_valid, oldest_is_free;
  line_address_t                  listed, oldest;
  logic                           is_cleaning_q;
  logic [$clog2(CleanCycles)-1:0] age_q;

  // A line that has been evicted since stays in the list.
  vx_fifo #(.data_t(line_address_t), .Depth(Lines)) u_dirty_lines (
    .clk_i, .rst_ni,
    .push_i(advances && dirties), .data_i(request_i.line), .has_room_o(list_has_room),
    .pop_i(list_valid && oldest_is_free), .data_o(listed), .valid_o(list_valid)
  );

  vx_pipe_stage #(.data_t(line_address_t)) u_oldest_stage (
    .clk_i, .rst_ni,
    .in_valid_i(list_valid), .in_ready_o(oldest_is_free), .in_data_i(listed),
    .out_valid_o(oldest_valid), .out_ready_i(advances && cleans), .out_data_o(oldest)
  );

  assign is_fence = request_valid_i && request_i.op == MemoryFence;
  assign cleans   = oldest_valid &&
                    (is_fence || !list_has_room || &age_q || (is_cleaning_q && !request_valid_i));
  assign fences   = is_fence && !oldest_valid && !list_valid;
  assign serves   = request_valid_i && !is_fence && !cleans;

  always_ff @(posedge clk_i) begin
    is_cleaning_q <= clean_i || (is_cleaning_q && (oldest_valid || list_valid));
    if (!oldest_valid || (advances && cleans)) age_q <= '0;
    else if (!(&age_q)) age_q <= age_q + 1'b1;
  end

  //////////
  // Tags //
  //////////

  logic          hit, is_taken, is_dirty, is_complete, is_present, finishes;
  slot_t         slot;
  line_address_t occupant;

  // Both count only for slots that are taken.
  logic [CacheWays-1:0]           dirty_q[Sets];
  logic [Sets-1:0][CacheWays-1:0] complete_q;
  // An atomic that misses takes two jobs, and the first has been made.
  logic                           has_fetched_q;

  vx_cache_tags #(.Lines(Lines)) u_tags (
    .clk_i, .rst_ni, .size_i,
    .line_i(cleans ? oldest : request_i.line), .hit_o(hit), .slot_o(slot),
    .is_taken_o(is_taken), .occupant_o(occupant),
    .allocate_i(advances && serves && !hit && !is_dirty), .invalidate_i(1'b0),
    .snoop_i(1'b0), .snoop_line_i('0), .flush_i(advances && fences)
  );

  assign is_dirty    = is_taken && dirty_q[slot.index][slot.way];
  assign is_complete = hit && complete_q[slot.index][slot.way];
  assign is_present  = has_fetched_q || (is_complete && !request_i.is_fresh);
  assign writes_back = is_dirty && (cleans ? hit : serves && !hit);
  assign fetches     = serves && !writes_back && request_i.op != MemoryWrite && !is_present;
  assign finishes    = serves && !writes_back && !(fetches && request_i.op == MemoryAtomic);
  assign dirties     = finishes && request_i.op != MemoryRead && !is_dirty;

  assign request_ready_o = advances && (finishes || fences);
  assign read_hit_o      = request_ready_o && request_i.op == MemoryRead && !fetches;
  assign read_miss_o     = request_ready_o && request_i.op == MemoryRead && fetches;

  always_ff @(posedge clk_i) begin
    if (advances && (serves || writes_back)) begin
      dirty_q[slot.index][slot.way] <= dirties || (is_dirty && !writes_back);
    end
    if (advances && serves && !writes_back) begin
      complete_q[slot.index][slot.way] <= is_complete || fetches ||
                                        (request_i.op == MemoryWrite && &request_i.strobes);
    end
    if (host_wrote_o) complete_q <= '0;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      has_fetched_q <= 1'b0;
    end else if (advances && serves) begin
      has_fetched_q <= fetches && !finishes;
    end
  end

  //////////
  // Jobs //
  //////////

  job_t            new_job, queued_job, job;
  memory_request_t queued_operands;
  logic            slot_is_busy, client_is_busy, must_queue, goes_past, queues, uses_port;
  logic            has_job_room, has_operand_room, has_port_room, unused_operands_valid;
  logic            queue_valid, queue_is_ready, dequeues, data_ready, data_idle;

  assign new_job.slot   = slot;
  assign new_job.client = request_client_i;
  assign new_job.action = '{is_new: !hit && !writes_back, fills: fetches,
                            compares: fetches && is_complete, writes_back: writes_back,
                            answers: finishes && is_answered(request_i.op),
                            modifies: finishes && request_i.op != MemoryRead};

  assign must_queue = slot_is_busy || (is_answered(request_i.op) && client_is_busy);
  assign goes_past  = serves && !writes_back && !fetches && !must_queue;
  assign queues     = (serves || writes_back) && !goes_past;
  assign uses_port  = fences || writes_back || fetches;
  assign advances   = goes_past ? data_ready && !queue_is_ready
                                : has_job_room && (has_operand_room || !new_job.action.modifies) &&
                                  (has_port_room || !uses_port);

  vx_fifo #(.data_t(port_request_t)) u_port_requests (
    .clk_i, .rst_ni,
    .push_i(advances && uses_port), .has_room_o(has_port_room),
    .data_i({fences ? MemoryFence : writes_back ? MemoryWrite : MemoryRead,
             fences && request_i.is_awaited, writes_back ? occupant : request_i.line}),
    .pop_i(port_valid_o && port_ready_i), .data_o(port_request_o), .valid_o(port_valid_o)
  );

  vx_fifo #(.data_t(job_t), .Depth(InFlight)) u_jobs (
    .clk_i, .rst_ni,
    .push_i(advances && queues), .data_i(new_job), .has_room_o(has_job_room),
    .pop_i(dequeues), .data_o(queued_job), .valid_o(queue_valid)
  );

  vx_fifo #(.data_t(memory_request_t), .Depth(InFlight / 4)) u_operands (
    .clk_i, .rst_ni,
    .push_i(advances && queues && new_job.action.modifies), .data_i(request_i),
    .has_room_o(has_operand_room),
    .pop_i(dequeues && queued_job.action.modifies), .data_o(queued_operands),
    .valid_o(unused_operands_valid)
  );

  vx_queue_marks #(.Keys(Lines), .Depth(InFlight)) u_busy_slots (
    .clk_i, .rst_ni,
    .key_i(slot), .is_queued_o(slot_is_busy), .push_i(advances && queues),
    .pop_i(dequeues), .popped_key_i(queued_job.slot)
  );

  vx_queue_marks #(.Keys(Clients), .Depth(InFlight)) u_busy_clients (
    .clk_i, .rst_ni,
    .key_i(request_client_i), .is_queued_o(client_is_busy),
    .push_i(advances && queues && new_job.action.answers),
    .pop_i(dequeues && queued_job.action.answers), .popped_key_i(queued_job.client)
  );

  assign queue_is_ready = queue_valid && (!queued_job.action.fills || fill_valid_i);
  assign dequeues       = queue_is_ready && data_ready;
  assign fill_ready_o   = dequeues && queued_job.action.fills;
  assign job            = queue_is_ready ? queued_job : new_job;

  vx_l2_data #(.Lines(Lines), .client_t(client_t)) u_data (
    .clk_i, .rst_ni,
    .in_valid_i(queue_is_ready || goes_past), .in_ready_o(data_ready),
    .action_i(job.action), .slot_i(job.slot), .client_i(job.client),
    .operands_i(queue_is_ready ? queued_operands : request_i), .fill_i,
    .response_valid_o, .response_o, .response_client_o,
    .write_valid_o, .write_ready_i, .write_o, .host_wrote_o, .idle_o(data_idle)
  );

  assign idle_o = !list_valid && !oldest_valid && !queue_valid && !port_valid_o && data_idle;

  `VX_ASSERT(FetchedLineStays, has_fetched_q && serves -> hit)
  `VX_ASSERT(OnlyFetchesAreAnswered, fill_valid_i -> queue_valid)

endmodule
