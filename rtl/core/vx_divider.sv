// Integer division by restoring subtraction on magnitudes, two bits a cycle, one job at a time.
// It takes 16 cycles if every lane's dividend fits in 32 bits, and 32 otherwise.

module vx_divider
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  beat_t        beat_i,

  output logic         out_valid_o,
  input  logic         out_ready_i,
  output destination_t destination_o,
  output lane_data_t   result_o
);

  typedef enum logic [1:0] {Idle, Measure, Divide, Finish} state_e;

  // The dividend leaves `quotient` at the top as the quotient enters it at the bottom.
  typedef struct packed {
    word_t remainder;
    word_t quotient;
  } progress_t;

  function automatic word_t widen(integer_op_t op, word_t register);
    return op.is_32 ? extend_32(register[31:0], op.a_is_signed) : register;
  endfunction

  function automatic logic is_negative(integer_op_t op, word_t register);
    return op.a_is_signed && (op.is_32 ? register[31] : register[63]);
  endfunction

  function automatic word_t magnitude(integer_op_t op, word_t register);
    return is_negative(op, register) ? -widen(op, register) : widen(op, register);
  endfunction

  function automatic progress_t step(progress_t now, word_t divisor);
    word_t shifted = {now.remainder[62:0], now.quotient[63]};
    logic  fits = now.remainder[63] || shifted >= divisor;
    return '{remainder: fits ? shifted - divisor : shifted, quotient: {now.quotient[62:0], fits}};
  endfunction

  function automatic word_t finish(integer_op_t op, progress_t done, word_t divisor, logic negate);
    word_t result = op.takes_other_half ? done.remainder : done.quotient;
    if (!op.takes_other_half && divisor == '0) return '1;
    if (negate) result = -result;
    return op.is_32 ? extend_32(result[31:0], 1'b1) : result;
  endfunction

  integer_op_t new_op;

  assign new_op = beat_i.instruction.op.arithmetic;

  state_e                   state_d, state_q;
  logic [4:0]               cycles_left_q;
  integer_op_t              op_q;
  destination_t             destination_q;
  lane_mask_t               lanes_q, negate_q;
  lane_data_t               divisors_q;
  progress_t [NumLanes-1:0] progress_q;
  logic                     is_short, result_ready;

  always_comb begin
    is_short = 1'b1;
    if (state_q == Measure) begin
      for (int i = 0; i < NumLanes; i++) begin
        if (lanes_q[i] && progress_q[i].quotient[63:32] != '0) is_short = 1'b0;
      end
    end
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Idle:    if (in_valid_i) state_d = Measure;
      Measure: state_d = Divide;
      Divide:  if (cycles_left_q == '0) state_d = Finish;
      Finish:  if (result_ready) state_d = Idle;
    endcase
  end

  assign in_ready_o = state_q == Idle;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      state_q <= state_d;
    end
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      op_q          <= new_op;
      destination_q <= beat_i.destination;
      lanes_q       <= beat_i.lanes;
      for (int i = 0; i < NumLanes; i++) begin
        progress_q[i] <= '{remainder: '0, quotient: magnitude(new_op, beat_i.a[i])};
        divisors_q[i] <= magnitude(new_op, beat_i.b[i]);
        negate_q[i]   <= is_negative(new_op, beat_i.a[i]) ^
                         (is_negative(new_op, beat_i.b[i]) && !new_op.takes_other_half);
      end
    end else if (state_q == Measure) begin
      cycles_left_q <= is_short ? 5'd15 : 5'd31;
      for (int i = 0; i < NumLanes; i++) begin
        if (is_short) progress_q[i].quotient <= progress_q[i].quotient << 32;
      end
    end else if (state_q == Divide) begin
      cycles_left_q <= cycles_left_q - 1'b1;
      for (int i = 0; i < NumLanes; i++) begin
        if (lanes_q[i]) progress_q[i] <= step(step(progress_q[i], divisors_q[i]), divisors_q[i]);
      end
    end
  end

  vx_pipe_stage #(.data_t(destination_t)) u_result_stage (
    .clk_i, .rst_ni,
    .in_valid_i(state_q == Finish), .in_ready_o(result_ready), .in_data_i(destination_q),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (state_q == Finish && result_ready) begin
      for (int i = 0; i < NumLanes; i++) begin
        result_o[i] <= finish(op_q, progress_q[i], divisors_q[i], negate_q[i]);
      end
    end
  end

endmodule
