// Fused multiply-add in four stages: unpack; multiply; align and add; normalise.
// An addition is a * 1 + b, and a multiplication adds a zero of the product's sign.

module vx_fpu_fma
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
  input  word_t [Lanes-1:0]      c_i,

  output logic                   out_valid_o,
  input  logic                   out_ready_i,
  output job_t                   out_job_o,
  output unrounded_t [Lanes-1:0] result_o
);

  // The adder holds a carry, the 106 bits of the product and three guard bits. A term loses bits in
  // alignment only when it is too small to cancel much of the other, so a sticky bit is enough.
  localparam int unsigned SumBits = 110;
  typedef logic [SumBits-1:0] sum_t;

  // What passes through all stages. The leader is the term with the larger exponent.
  typedef struct packed {
    logic       is_invalid;
    logic       is_nan;
    logic       is_infinite;
    logic       subtracts;
    logic       product_leads;
    logic       sign;      // The leader's, or that of an infinite result.
    exponent_t  exponent;  // The leader's.
    logic [6:0] distance;  // From there down to the other's, or as much of it as fits.
  } plan_t;

  typedef struct packed {
    unpacked_t a;
    unpacked_t b;
    unpacked_t c;
  } operands_t;

  typedef struct packed {
    plan_t        plan;
    logic [52:0]  addend;
    logic [105:0] product;
  } terms_t;

  // In two's complement, if the plan subtracts.
  typedef struct packed {
    plan_t plan;
    sum_t  sum;
  } total_t;

  localparam unpacked_t One = '{significand: 53'b1 << 52, exponent: '0, default: 1'b0};

  function automatic operands_t select(fpu_op_t op, word_t a_bits, word_t b_bits, word_t c_bits);
    unpacked_t a = unpack(op.format, a_bits);
    unpacked_t b = One;
    unpacked_t c = '0;

    if (op.fn != FpuAdd) b = unpack(op.format, b_bits);
    if (op.fn == FpuMultiply) begin
      c.is_zero = 1'b1;
      c.sign    = a.sign ^ b.sign;
    end else begin
      c = unpack(op.format, op.fn == FpuAdd ? b_bits : c_bits);
    end
    return '{a: a, b: b, c: c};
  endfunction

  function automatic terms_t multiply(fpu_op_t op, operands_t operands);
    unpacked_t a = operands.a;
    unpacked_t b = operands.b;
    unpacked_t c = operands.c;
    logic      product_sign = a.sign ^ b.sign ^ op.negate_product;
    logic      addend_sign = c.sign ^ op.negate_addend;
    logic      has_zero_factor = a.is_zero || b.is_zero;
    logic      has_nan_factor = a.is_nan || b.is_nan;
    logic      product_is_infinite = (a.is_infinite || b.is_infinite) && !has_nan_factor;
    exponent_t lead = a.exponent + b.exponent - c.exponent;
    exponent_t distance = lead < 0 ? -lead : lead;
    plan_t     plan;

    plan.subtracts   = product_sign != addend_sign;
    plan.is_invalid  = a.is_signalling || b.is_signalling || c.is_signalling ||
        (product_is_infinite && (has_zero_factor || (c.is_infinite && plan.subtracts)));
    plan.is_nan      = plan.is_invalid || has_nan_factor || c.is_nan;
    plan.is_infinite = product_is_infinite || c.is_infinite;
    // A zero never leads, which would push the other term aside, and an infinity always does.
    plan.product_leads = plan.is_infinite ? product_is_infinite
                                          : c.is_zero || (!has_zero_factor && lead >= 0);
    plan.sign          = plan.product_leads ? product_sign : addend_sign;
    plan.exponent      = plan.product_leads ? a.exponent + b.exponent : c.exponent;
    plan.distance      = distance > 13'sd127 ? 7'd127 : 7'(distance);
    return '{plan: plan, addend: c.significand, product: a.significand * b.significand};
  endfunction

  function automatic total_t add(terms_t terms);
    plan_t plan = terms.plan;
    sum_t  product = {1'b0, terms.product, 3'b0};
    sum_t  addend = {2'b0, terms.addend, 55'b0};
    sum_t  leader = plan.product_leads ? product : addend;
    sum_t  follower = plan.product_leads ? addend : product;
    logic  loses_bits = (follower & ~({SumBits{1'b1}} << plan.distance)) != '0;
    sum_t  aligned = follower >> plan.distance | sum_t'(loses_bits);
    return '{plan: plan, sum: plan.subtracts ? leader - aligned : leader + aligned};
  endfunction

  function automatic unrounded_t normalise(fpu_op_t op, total_t total);
    plan_t      plan = total.plan;
    logic       is_negative = plan.subtracts && total.sum[SumBits-1];
    sum_t       sum = is_negative ? -total.sum : total.sum;
    logic       is_low = sum[SumBits-1-:64] == '0;
    sum_t       coarse = is_low ? sum << 64 : sum;
    logic [5:0] zeros = leading_zeros(coarse[SumBits-1-:64]);
    sum_t       fine = coarse << zeros;

    if (plan.is_nan) return final_result(canonical_nan(op.format), plan.is_invalid);
    if (plan.is_infinite) begin
      return final_result(pack(op.format, plan.sign, infinity(op.format)), 1'b0);
    end
    if (total.sum == '0) begin
      return final_result(
          pack(op.format, plan.subtracts ? op.rounding == RoundDown : plan.sign, '0), 1'b0);
    end
    // The sum's top bit is two places above the leader's unit.
    return finite_result(plan.sign ^ is_negative,
                         plan.exponent + 13'sd2 - exponent_t'({is_low, zeros}),
                         fine[SumBits-1-:64] | word_t'(fine[SumBits-65:0] != '0));
  endfunction

  localparam int unsigned Stages = 4;

  logic [Stages-1:0]     loads;
  job_t                  jobs[Stages];
  operands_t [Lanes-1:0] operands_q;
  terms_t [Lanes-1:0]    terms_q;
  total_t [Lanes-1:0]    totals_q;

  vx_pipeline #(.Stages(Stages), .data_t(job_t)) u_pipeline (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(in_job_i),
    .loads_o(loads), .data_o(jobs), .out_valid_o, .out_ready_i
  );

  assign out_job_o = jobs[Stages-1];

  always_ff @(posedge clk_i) begin
    if (loads[0]) begin
      for (int i = 0; i < Lanes; i++) begin
        if (in_job_i.lanes[i]) operands_q[i] <= select(in_job_i.op, a_i[i], b_i[i], c_i[i]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[1]) begin
      for (int i = 0; i < Lanes; i++) begin
        if (jobs[0].lanes[i]) terms_q[i] <= multiply(jobs[0].op, operands_q[i]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[2]) begin
      for (int i = 0; i < Lanes; i++) begin
        if (jobs[1].lanes[i]) totals_q[i] <= add(terms_q[i]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (loads[3]) begin
      for (int i = 0; i < Lanes; i++) begin
        if (jobs[2].lanes[i]) result_o[i] <= normalise(jobs[2].op, totals_q[i]);
      end
    end
  end

endmodule
