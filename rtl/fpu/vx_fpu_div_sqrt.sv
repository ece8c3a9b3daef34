// Division and square root by restoring digit recurrence, two bits a cycle, one job at a time.
//
// The two differ only in what each step tries to subtract from the remainder: the divisor, or
// twice the root so far plus the new bit.

module vx_fpu_div_sqrt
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

  // Fixed point, in which bit UnitBit has the weight 1.
  localparam int unsigned UnitBit = 55;
  typedef logic [UnitBit+3:0] fixed_t;

  // Each gives the format's precision, a guard bit, and a leading bit that may be zero.
  localparam logic [4:0] DoubleCycles = 5'd28;
  localparam logic [4:0] SingleCycles = 5'd13;

  typedef struct packed {
    fixed_t remainder;
    fixed_t digits;
  } progress_t;

  typedef struct packed {
    unrounded_t result;  // Lacks its bits, unless it is final.
    fixed_t     divisor;
    progress_t  progress;
  } lane_t;

  function automatic unrounded_t classify_quotient(format_e format, unpacked_t a, unpacked_t b);
    logic       sign = a.sign ^ b.sign;
    logic       invalid = a.is_signalling || b.is_signalling || (a.is_zero && b.is_zero) ||
                          (a.is_infinite && b.is_infinite);
    unrounded_t result = finite_result(sign, a.exponent - b.exponent, '0);
    if (invalid || a.is_nan || b.is_nan) begin
      result = final_result(canonical_nan(format), invalid);
    end else if (a.is_infinite || b.is_zero) begin
      result = final_result(pack(format, sign, infinity(format)), 1'b0);
      result.flags.divide_by_zero = !a.is_infinite;
    end else if (a.is_zero || b.is_infinite) begin
      result = final_result(pack(format, sign, '0), 1'b0);
    end
    return result;
  endfunction

  function automatic unrounded_t classify_root(format_e format, unpacked_t a);
    if (a.is_nan) return final_result(canonical_nan(format), a.is_signalling);
    if (a.is_zero) return final_result(pack(format, a.sign, '0), 1'b0);
    if (a.sign) return final_result(canonical_nan(format), 1'b1);
    if (a.is_infinite) return final_result(pack(format, 1'b0, infinity(format)), 1'b0);
    return finite_result(1'b0, a.exponent >>> 1, '0);
  endfunction

  function automatic lane_t start(fpu_op_t op, word_t a_bits, word_t b_bits);
    unpacked_t a = unpack(op.format, a_bits);
    unpacked_t b = unpack(op.format, b_bits);
    lane_t     lane;
    lane.divisor            = {3'b0, b.significand, 3'b0};
    lane.progress.digits    = '0;
    lane.progress.remainder = {3'b0, a.significand, 3'b0};
    if (op.fn == FpuDivide) begin
      lane.result = classify_quotient(op.format, a, b);
    end else begin
      lane.result = classify_root(op.format, a);
      if (a.exponent[0]) lane.progress.remainder = lane.progress.remainder << 1;
    end
    return lane;
  endfunction

  function automatic progress_t step(logic is_root, fixed_t digit, fixed_t divisor, progress_t now);
    fixed_t trial = is_root ? now.digits << 1 | digit : divisor;
    if (now.remainder < trial) return '{remainder: now.remainder << 1, digits: now.digits};
    return '{remainder: (now.remainder - trial) << 1, digits: now.digits | digit};
  endfunction

  function automatic progress_t two_steps(logic is_root, fixed_t digit, lane_t lane);
    progress_t halfway = step(is_root, digit, lane.divisor, lane.progress);
    return step(is_root, digit >> 1, lane.divisor, halfway);
  endfunction

  function automatic unrounded_t finish(lane_t lane);
    word_t bits = {lane.progress.digits[UnitBit:0], 7'b0, lane.progress.remainder != '0};
    if (lane.result.is_final) return lane.result;
    if (bits[63]) return finite_result(lane.result.sign, lane.result.exponent, bits);
    return finite_result(lane.result.sign, lane.result.exponent - 13'sd1, bits << 1);
  endfunction

  logic              starts, steps, finishes;
  logic              busy_q;
  logic [4:0]        cycles_left_q;
  fixed_t            digit_q;
  job_t              job_q;
  lane_t [Lanes-1:0] lanes_q;
  logic              result_ready;

  assign in_ready_o = !busy_q;
  assign starts     = in_valid_i && !busy_q;
  assign steps      = busy_q && cycles_left_q != '0;
  assign finishes   = busy_q && cycles_left_q == '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      busy_q <= 1'b0;
    end else begin
      busy_q <= starts || (busy_q && !(finishes && result_ready));
    end
  end

  always_ff @(posedge clk_i) begin
    if (starts) begin
      job_q         <= in_job_i;
      cycles_left_q <= in_job_i.op.format == FormatDouble ? DoubleCycles : SingleCycles;
      digit_q       <= fixed_t'(1) << UnitBit;
      for (int i = 0; i < Lanes; i++) begin
        if (in_job_i.lanes[i]) lanes_q[i] <= start(in_job_i.op, a_i[i], b_i[i]);
      end
    end else if (steps) begin
      cycles_left_q <= cycles_left_q - 1'b1;
      digit_q       <= digit_q >> 2;
      for (int i = 0; i < Lanes; i++) begin
        if (job_q.lanes[i]) begin
          lanes_q[i].progress <= two_steps(job_q.op.fn == FpuSquareRoot, digit_q, lanes_q[i]);
        end
      end
    end
  end

  vx_pipe_stage #(.data_t(job_t)) u_result_stage (
    .clk_i, .rst_ni,
    .in_valid_i(finishes), .in_ready_o(result_ready), .in_data_i(job_q),
    .out_valid_o, .out_ready_i, .out_data_o(out_job_o)
  );

  always_ff @(posedge clk_i) begin
    if (finishes && result_ready) begin
      for (int i = 0; i < Lanes; i++) begin
        if (job_q.lanes[i]) result_o[i] <= finish(lanes_q[i]);
      end
    end
  end

endmodule
