// The one-cycle floating-point operations: signs, comparisons, moves and conversions.

module vx_fpu_misc
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
#(
  parameter int unsigned Lanes = 1,
  // Has the fields `op` and `lanes`, and passes through unchanged.
  parameter type         job_t = struct packed {fpu_op_t op; logic [Lanes-1:0] lanes;}
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  logic                   in_valid_i,
  output logic                   in_ready_o,
  input  job_t                   in_job_i,
  input  word_t [Lanes-1:0]      a_i,
  input  word_t [Lanes-1:0]      b_i,

  output logic                   out_valid_o,
  input  logic                   out_ready_i,
  output job_t                   out_job_o,
  output unrounded_t [Lanes-1:0] result_o
);

  function automatic word_t inject_sign(fpu_op_t op, word_t a, word_t b);
    logic sign = b[sign_position(op.format)];
    if (op.fn == FpuCopyOppositeSign) sign = !sign;
    if (op.fn == FpuXorSign) sign = sign ^ a[sign_position(op.format)];
    return pack(op.format, sign, a & magnitude_mask(op.format));
  endfunction

  function automatic unrounded_t compare(fpu_op_t op, word_t a_bits, word_t b_bits, unpacked_t a);
    unpacked_t b = unpack(op.format, b_bits);
    logic      unordered = a.is_nan || b.is_nan;
    logic      signals = a.is_signalling || b.is_signalling;
    logic      equal = a_bits == b_bits || (a.is_zero && b.is_zero);
    // In this order, -0 comes before +0.
    logic      precedes = a.sign != b.sign ? a.sign : (a_bits < b_bits) != a.sign;
    logic      picks_a = b.is_nan || (!a.is_nan && precedes == (op.fn == FpuMin));

    case (op.fn)
      FpuEqual:       return final_result(word_t'(!unordered && equal), signals);
      FpuLess:        return final_result(word_t'(!unordered && !equal && precedes), unordered);
      FpuLessOrEqual: return final_result(word_t'(!unordered && (equal || precedes)), unordered);
      default: begin
        if (a.is_nan && b.is_nan) return final_result(canonical_nan(op.format), signals);
        return final_result(picks_a ? a_bits : b_bits, signals);
      end
    endcase
  endfunction

  function automatic word_t classify(unpacked_t a);
    logic [2:0] positive_class = a.is_zero ? 3'd4 : a.is_subnormal ? 3'd5 :
                                 a.is_infinite ? 3'd7 : 3'd6;
    if (a.is_nan) return a.is_signalling ? 64'h100 : 64'h200;
    return 64'b1 << (a.sign ? ~positive_class : positive_class);
  endfunction

  // The rounder does the rest. A NaN counts as too large.
  function automatic unrounded_t to_integer(unpacked_t a);
    return finite_result(a.sign && !a.is_nan, a.is_nan || a.is_infinite ? 13'sd64 : a.exponent,
                         {a.significand, 11'b0});
  endfunction

  function automatic unrounded_t from_integer(fpu_op_t op, word_t register);
    word_t      value = op.integer_is_64 ? register
                                         : extend_32(register[31:0], op.integer_is_signed);
    logic       negative = op.integer_is_signed && value[63];
    word_t      magnitude = negative ? -value : value;
    logic [5:0] zeros = leading_zeros(magnitude);
    if (value == '0) return final_result(box(op.format), 1'b0);
    return finite_result(negative, 13'sd63 - exponent_t'(zeros), magnitude << zeros);
  endfunction

  function automatic unrounded_t convert(format_e format, unpacked_t a);
    if (a.is_nan) return final_result(canonical_nan(format), a.is_signalling);
    if (a.is_infinite) return final_result(pack(format, a.sign, infinity(format)), 1'b0);
    if (a.is_zero) return final_result(pack(format, a.sign, '0), 1'b0);
    return finite_result(a.sign, a.exponent, {a.significand, 11'b0});
  endfunction

  function automatic word_t sign_extend(format_e format, word_t register);
    return register[sign_position(format)] ? register | box(format) : register & ~box(format);
  endfunction

  function automatic unrounded_t operate(fpu_op_t op, word_t a_register, word_t b_register);
    word_t     a_bits = unbox(op.format, a_register);
    word_t     b_bits = unbox(op.format, b_register);
    unpacked_t a = unpack(op.fn == FpuConvert ? op.source_format : op.format, a_register);
    case (op.fn)
      FpuCopySign, FpuCopyOppositeSign, FpuXorSign:
                          return final_result(inject_sign(op, a_bits, b_bits), 1'b0);
      FpuClassify:        return final_result(classify(a), 1'b0);
      FpuToInteger:       return to_integer(a);
      FpuFromInteger:     return from_integer(op, a_register);
      FpuConvert:         return convert(op.format, a);
      FpuMoveToInteger:   return final_result(sign_extend(op.format, a_register), 1'b0);
      FpuMoveFromInteger: return final_result(a_register | box(op.format), 1'b0);
      default:            return compare(op, a_bits, b_bits, a);
    endcase
  endfunction

  vx_pipe_stage #(.data_t(job_t)) u_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(in_job_i),
    .out_valid_o, .out_ready_i, .out_data_o(out_job_o)
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      for (int i = 0; i < Lanes; i++) begin
        if (in_job_i.lanes[i]) result_o[i] <= operate(in_job_i.op, a_i[i], b_i[i]);
      end
    end
  end

endmodule
