// Rounds the numbers of all datapaths, to a float or to an integer, in two stages: cut off the
// bits that do not fit, then increment and see if the result is in range.

module vx_fpu_rounder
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
  // Which of the three has the job's numbers.
  input  path_e                  path_i,
  input  unrounded_t [Lanes-1:0] fma_i,
  input  unrounded_t [Lanes-1:0] div_sqrt_i,
  input  unrounded_t [Lanes-1:0] misc_i,

  output logic                   out_valid_o,
  input  logic                   out_ready_i,
  output job_t                   out_job_o,
  output word_t [Lanes-1:0]      result_o,
  // Of all the active lanes together.
  output fflags_t                flags_o
);

  typedef struct packed {
    logic  inexact;
    logic  increments;
    word_t kept;
  } cut_t;

  // If is_final, the result is `magnitude` as it stands.
  typedef struct packed {
    logic    is_final;
    fflags_t flags;
    logic    sign;
    logic    is_too_large;
    logic    increments;
    word_t   magnitude;
  } truncated_t;

  typedef struct packed {
    fflags_t flags;
    word_t   bits;
  } result_t;

  // Drops the lowest `count` bits of a magnitude.
  function automatic cut_t cut(word_t bits, exponent_t count, logic sign, rounding_e rounding);
    logic  drops_all = count > 13'sd63;
    word_t kept = drops_all ? '0 : bits >> count[5:0];
    word_t dropped = drops_all ? '1 : low_ones({1'b0, count[5:0]});
    word_t below_guard = count > 13'sd64 ? '1 : dropped >> 1;
    logic  guard = (bits & dropped & ~below_guard) != '0;
    logic  sticky = (bits & below_guard) != '0;
    logic  increments;
    case (rounding)
      RoundNearestEven: increments = guard && (sticky || kept[0]);
      RoundNearestAway: increments = guard;
      RoundDown:        increments = (guard || sticky) && sign;
      RoundUp:          increments = (guard || sticky) && !sign;
      default:          increments = 1'b0;
    endcase
    return '{inexact: guard || sticky, increments: increments, kept: kept};
  endfunction

  // RISC-V detects tininess after rounding: a number just below the normal range is not tiny if,
  // rounded to full precision, it reaches that range.
  function automatic logic is_tiny(fpu_op_t op, unrounded_t number, exponent_t field);
    logic [5:0] fraction = fraction_bits(op.format);
    cut_t       full;
    if (field != '0) return field < 0;
    full = cut(number.bits, {7'b0, ~fraction}, number.sign, op.rounding);
    return !full.increments || (~full.kept & low_ones({1'b0, fraction})) != '0;
  endfunction

  function automatic truncated_t truncate(fpu_op_t op, unrounded_t number);
    logic       is_integer = op.fn == FpuToInteger;
    logic [5:0] fraction = fraction_bits(op.format);
    exponent_t  field = number.exponent + bias(op.format);
    logic       is_normal = !is_integer && field > 0;
    // Integers and subnormals have a fixed last place. A number whose top bit has this exponent
    // keeps all its bits.
    exponent_t  exact_exponent = is_integer ? 13'sd63
                                            : 13'sd64 - bias(op.format) - exponent_t'(fraction);
    truncated_t result = '{is_final: number.is_final, flags: number.flags, sign: number.sign,
                           magnitude: number.bits, default: 1'b0};
    cut_t       short;

    if (number.is_final) return result;
    short = cut(number.bits, is_normal ? {7'b0, ~fraction} : exact_exponent - number.exponent,
                number.sign, op.rounding);
    result.magnitude       = !is_normal ? short.kept :
        word_t'(field[10:0]) << fraction | short.kept & low_ones({1'b0, fraction});
    result.increments      = short.increments;
    result.is_too_large    = number.exponent > (is_integer ? 13'sd63 : bias(op.format));
    result.flags.inexact   = short.inexact;
    result.flags.underflow = short.inexact && !is_integer && is_tiny(op, number, field);
    return result;
  endfunction

  // A carry out of the fraction raises the exponent, as far as infinity.
  function automatic result_t finish_float(fpu_op_t op, truncated_t number);
    word_t   magnitude = number.magnitude + word_t'(number.increments);
    fflags_t flags = number.flags;
    logic    saturates = op.rounding == RoundTowardZero ||
                         op.rounding == (number.sign ? RoundUp : RoundDown);
    flags.overflow = number.is_too_large || magnitude == infinity(op.format);
    flags.inexact  = flags.inexact || flags.overflow;
    if (flags.overflow) magnitude = infinity(op.format) - word_t'(saturates);
    return '{flags: flags, bits: pack(op.format, number.sign, magnitude)};
  endfunction

  function automatic result_t finish_integer(fpu_op_t op, truncated_t number);
    word_t   magnitude = number.magnitude + word_t'(number.increments);
    word_t   largest = low_ones((op.integer_is_64 ? 7'd64 : 7'd32) - 7'(op.integer_is_signed));
    word_t   least = op.integer_is_signed ? ~largest : '0;
    word_t   value = number.sign ? -magnitude : magnitude;
    fflags_t flags = '0;
    flags.invalid = number.is_too_large || magnitude > (number.sign ? -least : largest);
    flags.inexact = number.flags.inexact && !flags.invalid;
    if (flags.invalid) value = number.sign ? least : largest;
    return '{flags: flags, bits: op.integer_is_64 ? value : extend_32(value[31:0], 1'b1)};
  endfunction

  function automatic result_t finish(fpu_op_t op, truncated_t number);
    if (number.is_final) return '{flags: number.flags, bits: number.magnitude};
    if (op.fn == FpuToInteger) return finish_integer(op, number);
    return finish_float(op, number);
  endfunction

  logic [1:0]             loads;
  job_t                   jobs[2];
  truncated_t [Lanes-1:0] truncated_q;

  vx_pipeline #(.Stages(2), .data_t(job_t)) u_pipeline (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(in_job_i),
    .loads_o(loads), .data_o(jobs), .out_valid_o, .out_ready_i
  );

  assign out_job_o = jobs[1];

  always_ff @(posedge clk_i) begin
    if (loads[0]) begin
      for (int i = 0; i < Lanes; i++) begin
        if (in_job_i.lanes[i]) begin
          automatic unrounded_t number;
          case (path_i)
            PathFma:     number = fma_i[i];
            PathDivSqrt: number = div_sqrt_i[i];
            default:     number = misc_i[i];
          endcase
          truncated_q[i] <= truncate(in_job_i.op, number);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[1]) begin
      automatic fflags_t flags = '0;
      for (int i = 0; i < Lanes; i++) begin
        automatic result_t result = '0;
        if (jobs[0].lanes[i]) result = finish(jobs[0].op, truncated_q[i]);
        flags = flags | result.flags;
        result_o[i] <= result.bits;
      end
      flags_o <= flags;
    end
  end

endmodule
