// The one-cycle integer operations.

module vx_alu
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

  function automatic word_t operate(integer_op_t op, word_t a, word_t b);
    logic [5:0] count = {b[5] && !op.is_32, b[4:0]};
    word_t      shifted = op.is_32 ? extend_32(a[31:0], op.fn == AluShiftRightSigned) : a;
    word_t      result;
    case (op.fn)
      AluSubtract:         result = a - b;
      AluShiftLeft:        result = shifted << count;
      AluShiftRight:       result = shifted >> count;
      AluShiftRightSigned: result = $signed(shifted) >>> count;
      AluLess:             result = word_t'($signed(a) < $signed(b));
      AluLessUnsigned:     result = word_t'(a < b);
      AluXor:              result = a ^ b;
      AluOr:               result = a | b;
      AluAnd:              result = a & b;
      AluZeroIfZero:       result = b == '0 ? '0 : a;
      AluZeroIfNotZero:    result = b == '0 ? a : '0;
      default:             result = a + b;
    endcase
    return op.is_32 ? extend_32(result[31:0], 1'b1) : result;
  endfunction

  issued_t instruction;
  word_t   immediate;

  assign instruction = beat_i.instruction;
  assign immediate   = immediate_of(instruction) +
                       (instruction.op.arithmetic.adds_pc ? instruction.pc : '0);

  vx_pipe_stage #(.data_t(destination_t)) u_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(beat_i.destination),
    .out_valid_o, .out_ready_i, .out_data_o(destination_o)
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      for (int i = 0; i < NumLanes; i++) begin
        if (beat_i.lanes[i]) begin
          result_o[i] <= operate(instruction.op.arithmetic, beat_i.a[i],
                                 instruction.op.has_immediate ? immediate : beat_i.b[i]);
        end
      end
    end
  end

endmodule
