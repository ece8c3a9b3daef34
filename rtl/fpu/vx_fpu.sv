// The IEEE 754 floating-point unit. Three datapaths work side by side and share one rounding
// stage, so results may leave in another order than their operands came.
//
//   vx_fpu_fma       2 cycles, pipelined
//   vx_fpu_div_sqrt  15 cycles for singles, 30 for doubles
//   vx_fpu_misc      1 cycle

`include "vx_assert.svh"

module vx_fpu
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
#(
  parameter int unsigned Lanes = 1,
  // Passes through unchanged.
  parameter type         tag_t = logic
) (
  input  logic              clk_i,
  input  logic              rst_ni,

  input  logic              in_valid_i,
  output logic              in_ready_o,
  input  tag_t              in_tag_i,
  input  fpu_op_t           op_i,
  input  logic [Lanes-1:0]  lanes_i,
  input  word_t [Lanes-1:0] a_i,
  input  word_t [Lanes-1:0] b_i,
  input  word_t [Lanes-1:0] c_i,
  // A division or square root would have to wait.
  output logic              divider_busy_o,

  output logic              out_valid_o,
  input  logic              out_ready_i,
  output tag_t              out_tag_o,
  output word_t [Lanes-1:0] result_o,
  // Of all the active lanes together.
  output fflags_t           flags_o
);

  typedef struct packed {
    tag_t             tag;
    fpu_op_t          op;
    logic [Lanes-1:0] lanes;
  } job_t;

  typedef struct packed {
    fflags_t flags;
    word_t   bits;
  } result_t;

  ///////////////
  // Datapaths //
  ///////////////

  typedef enum logic [1:0] {PathFma, PathDivSqrt, PathMisc} path_e;
  localparam int unsigned NumPaths = 3;

  job_t                   in_job;
  path_e                  in_path;
  logic [NumPaths-1:0]    path_ready, path_done, path_taken;
  job_t                   path_job[NumPaths];
  unrounded_t [Lanes-1:0] fma_result, div_sqrt_result, misc_result;

  assign in_path        = op_i.fn inside {FpuAdd, FpuMultiply, FpuMultiplyAdd} ? PathFma :
                          divides(op_i) ? PathDivSqrt : PathMisc;
  assign in_job         = '{tag: in_tag_i, op: op_i, lanes: lanes_i};
  assign in_ready_o     = path_ready[in_path];
  assign divider_busy_o = !path_ready[PathDivSqrt];

  vx_fpu_fma #(.Lanes(Lanes), .job_t(job_t)) u_fma (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathFma), .in_ready_o(path_ready[PathFma]),
    .in_job_i(in_job), .a_i, .b_i, .c_i,
    .out_valid_o(path_done[PathFma]), .out_ready_i(path_taken[PathFma]),
    .out_job_o(path_job[PathFma]), .result_o(fma_result)
  );

  vx_fpu_div_sqrt #(.Lanes(Lanes), .job_t(job_t)) u_div_sqrt (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathDivSqrt), .in_ready_o(path_ready[PathDivSqrt]),
    .in_job_i(in_job), .a_i, .b_i,
    .out_valid_o(path_done[PathDivSqrt]), .out_ready_i(path_taken[PathDivSqrt]),
    .out_job_o(path_job[PathDivSqrt]), .result_o(div_sqrt_result)
  );

  vx_fpu_misc #(.Lanes(Lanes), .job_t(job_t)) u_misc (
    .clk_i, .rst_ni,
    .in_valid_i(in_valid_i && in_path == PathMisc), .in_ready_o(path_ready[PathMisc]),
    .in_job_i(in_job), .a_i, .b_i,
    .out_valid_o(path_done[PathMisc]), .out_ready_i(path_taken[PathMisc]),
    .out_job_o(path_job[PathMisc]), .result_o(misc_result)
  );

  //////////////
  // Rounding //
  //////////////

  // RISC-V detects tininess after rounding: a number just below the normal range is not tiny if,
  // rounded to full precision, it reaches that range.
  function automatic logic is_tiny(fpu_op_t op, unrounded_t number, exponent_t deficit);
    rounded_t full;
    if (deficit != 13'sd1) return deficit > 0;
    full = round_off(number.bits, 7'd63 - 7'(fraction_bits(op.format)), number.sign, op.rounding);
    return !full.value[fraction_bits(op.format) + 1'b1];
  endfunction

  function automatic result_t round(fpu_op_t op, unrounded_t number);
    exponent_t deficit = 13'sd1 - bias(op.format) - number.exponent;
    exponent_t dropped = 13'sd63 - exponent_t'(fraction_bits(op.format));
    word_t     magnitude = '0;
    fflags_t   flags = '0;
    rounded_t  rounded;
    logic      saturates;

    if (number.is_final) return '{flags: number.flags, bits: number.bits};

    // The exponent field is one short here: the significand's leading one is added to it.
    if (deficit > 0) dropped = dropped + deficit;
    else magnitude = -word_t'(deficit) << fraction_bits(op.format);
    rounded   = round_off(number.bits, limit_shift(dropped), number.sign, op.rounding);
    magnitude = magnitude + rounded.value;

    flags.overflow  = number.exponent > bias(op.format) || magnitude >= infinity(op.format);
    flags.underflow = is_tiny(op, number, deficit) && rounded.inexact;
    flags.inexact   = rounded.inexact || flags.overflow;
    saturates = op.rounding == RoundTowardZero ||
                op.rounding == (number.sign ? RoundUp : RoundDown);
    if (flags.overflow) magnitude = infinity(op.format) - word_t'(saturates);
    return '{flags: flags, bits: pack(op.format, number.sign, magnitude)};
  endfunction

  logic       round_valid, round_ready;
  logic [1:0] round_path;
  job_t       round_job;

  vx_arbiter #(.Count(NumPaths)) u_arbiter (
    .clk_i, .rst_ni,
    .request_i(path_done),
    .valid_o(round_valid), .ready_i(round_ready), .index_o(round_path), .grant_o(path_taken)
  );

  assign round_job = path_job[round_path];

  vx_pipe_stage #(.data_t(tag_t)) u_round_stage (
    .clk_i, .rst_ni,
    .in_valid_i(round_valid), .in_ready_o(round_ready), .in_data_i(round_job.tag),
    .out_valid_o, .out_ready_i, .out_data_o(out_tag_o)
  );

  always_ff @(posedge clk_i) begin
    if (round_valid && round_ready) begin
      automatic fflags_t flags = '0;
      for (int i = 0; i < Lanes; i++) begin
        if (round_job.lanes[i]) begin
          automatic unrounded_t number;
          automatic result_t    result;
          case (round_path)
            PathFma:     number = fma_result[i];
            PathDivSqrt: number = div_sqrt_result[i];
            default:     number = misc_result[i];
          endcase
          result = round(round_job.op, number);
          flags  = flags | result.flags;
          result_o[i] <= result.bits;
        end
      end
      flags_o <= flags;
    end
  end

  `VX_ASSERT(RoundingModeIsResolved, in_valid_i -> op_i.rounding <= RoundNearestAway)

endmodule
