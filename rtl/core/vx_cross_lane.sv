// Votes and shuffles. The lanes write one beat's results, but read from the whole warp.

module vx_cross_lane
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  request_t     request_i,
  input  beat_t        beat_i,

  output logic         out_valid_o,
  input  logic         out_ready_i,
  output destination_t destination_o,
  output lane_data_t   result_o
);

  function automatic word_t vote(cross_lane_e op, thread_mask_t threads, thread_mask_t ayes);
    case (op)
      VoteAll:     return word_t'(ayes == threads);
      VoteAny:     return word_t'(ayes != '0);
      VoteUniform: return word_t'(ayes == threads || ayes == '0);
      default:     return word_t'(ayes);
    endcase
  endfunction

  // A thread reads its own value if its source is out of range or inactive.
  function automatic thread_t source_of(cross_lane_e op, thread_mask_t threads, thread_t thread,
                                        logic [17:0] control);
    int   operand = int'(control[5:0]);
    int   segment = int'(control[17:12]);
    int   lowest = int'(thread) & segment;
    int   highest = lowest | int'(control[11:6]) & ~segment;
    int   source;
    logic is_in_range;
    case (op)
      ShuffleUp:   source = int'(thread) - operand;
      ShuffleDown: source = int'(thread) + operand;
      ShuffleXor:  source = int'(thread) ^ operand;
      default:     source = lowest | operand & ~segment;
    endcase
    is_in_range = op == ShuffleUp ? source >= lowest : source <= highest && source < WarpThreads;
    return is_in_range && threads[thread_t'(source)] ? thread_t'(source) : thread;
  endfunction

  cross_lane_e  kind;
  thread_mask_t active;
  logic         is_vote;
  word_t        verdict;

  assign kind    = request_i.instruction.op.cross_lane;
  assign active  = request_i.instruction.threads;
  assign is_vote = kind inside {VoteAll, VoteAny, VoteUniform, VoteBallot};

  always_comb begin
    verdict = '0;
    if (in_valid_i) verdict = vote(kind, active, conditions_of(request_i.a) & active);
  end

  vx_pipe_stage #(.data_t(destination_t)) u_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(beat_i.destination),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      for (int i = 0; i < NumLanes; i++) begin
        automatic thread_t thread = beat_i.first_thread | thread_t'(i);
        result_o[i] <= is_vote ? verdict
                               : request_i.a[source_of(kind, active, thread, beat_i.b[i][17:0])];
      end
    end
  end

endmodule
