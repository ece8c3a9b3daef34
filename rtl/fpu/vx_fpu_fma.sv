// Fused multiply-add in two stages: unpack and multiply, then align, add and normalise.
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

  typedef struct packed {
    logic         is_invalid;
    logic         is_nan;
    logic         is_infinite;  // Then product_sign is the result's.
    logic         product_sign;
    logic         addend_sign;
    exponent_t    product_exponent;
    exponent_t    addend_exponent;
    logic [52:0]  addend;
    logic [105:0] product;
  } terms_t;

  localparam unpacked_t One = '{significand: 53'b1 << 52, exponent: '0, default: 1'b0};

  function automatic terms_t multiply(fpu_op_t op, word_t a_bits, word_t b_bits, word_t c_bits);
    unpacked_t a = unpack(op.format, a_bits);
    unpacked_t b = unpack(op.format, b_bits);
    unpacked_t c;
    logic      product_is_infinite, has_nan_factor;
    terms_t    terms;

    if (op.fn == FpuMultiplyAdd) begin
      c = unpack(op.format, c_bits);
    end else if (op.fn == FpuAdd) begin
      c = b;
      b = One;
    end else begin
      c         = '0;
      c.is_zero = 1'b1;
      c.sign    = a.sign ^ b.sign;
    end

    terms.product_sign     = a.sign ^ b.sign ^ op.negate_product;
    terms.addend_sign      = c.sign ^ op.negate_addend;
    terms.product          = a.significand * b.significand;
    terms.addend           = c.significand;
    // A zero takes the other term's exponent, so that it never pushes that term aside.
    terms.product_exponent = a.is_zero || b.is_zero ? c.exponent : a.exponent + b.exponent;
    terms.addend_exponent  = c.is_zero ? terms.product_exponent : c.exponent;

    has_nan_factor      = a.is_nan || b.is_nan;
    product_is_infinite = (a.is_infinite || b.is_infinite) && !has_nan_factor;
    terms.is_invalid    = a.is_signalling || b.is_signalling || c.is_signalling ||
        (product_is_infinite && (a.is_zero || b.is_zero)) ||
        (product_is_infinite && c.is_infinite && terms.product_sign != terms.addend_sign);
    terms.is_nan        = terms.is_invalid || has_nan_factor || c.is_nan;
    terms.is_infinite   = product_is_infinite || c.is_infinite;
    if (c.is_infinite) terms.product_sign = terms.addend_sign;
    return terms;
  endfunction

  function automatic sum_t shift_right_sticky(sum_t term, exponent_t distance);
    logic [6:0] count = distance > 13'sd127 ? 7'd127 : 7'(distance);
    return term >> count | sum_t'((term & ~({SumBits{1'b1}} << count)) != '0);
  endfunction

  // `exponent` is that of the sum's top bit.
  function automatic unrounded_t normalise(logic sign, exponent_t exponent, sum_t sum);
    logic       is_low = sum[SumBits-1-:64] == '0;
    sum_t       coarse = is_low ? sum << 64 : sum;
    logic [5:0] zeros = leading_zeros(coarse[SumBits-1-:64]);
    sum_t       fine = coarse << zeros;
    return finite_result(sign, exponent - exponent_t'({is_low, zeros}),
                         fine[SumBits-1-:64] | word_t'(fine[SumBits-65:0] != '0));
  endfunction

  function automatic unrounded_t add(fpu_op_t op, terms_t terms);
    exponent_t distance = terms.product_exponent - terms.addend_exponent;
    logic      product_leads = distance >= 0;
    logic      subtracts = terms.product_sign != terms.addend_sign;
    sum_t      product = {1'b0, terms.product, 3'b0};
    sum_t      addend = {2'b0, terms.addend, 55'b0};
    sum_t      leader = product_leads ? product : addend;
    sum_t      follower = product_leads ? addend : product;
    logic      sign = product_leads ? terms.product_sign : terms.addend_sign;
    exponent_t exponent = product_leads ? terms.product_exponent : terms.addend_exponent;
    sum_t      sum;

    if (terms.is_nan) return final_result(canonical_nan(op.format), terms.is_invalid);
    if (terms.is_infinite) begin
      return final_result(pack(op.format, terms.product_sign, infinity(op.format)), 1'b0);
    end

    follower = shift_right_sticky(follower, product_leads ? distance : -distance);
    sum = subtracts ? leader - follower : leader + follower;
    if (subtracts && sum[SumBits-1]) begin
      sum  = -sum;
      sign = !sign;
    end
    if (sum == '0) begin
      return final_result(pack(op.format, subtracts ? op.rounding == RoundDown : sign, '0), 1'b0);
    end
    return normalise(sign, exponent + 13'sd2, sum);
  endfunction

  logic               terms_valid, terms_ready;
  job_t               terms_job;
  terms_t [Lanes-1:0] terms_q;

  vx_pipe_stage #(.data_t(job_t)) u_multiply_stage (
    .clk_i, .rst_ni,
    .in_valid_i, .in_ready_o, .in_data_i(in_job_i),
    .out_valid_o(terms_valid), .out_ready_i(terms_ready), .out_data_o(terms_job)
  );

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      for (int i = 0; i < Lanes; i++) begin
        if (in_job_i.lanes[i]) terms_q[i] <= multiply(in_job_i.op, a_i[i], b_i[i], c_i[i]);
      end
    end
  end

  vx_pipe_stage #(.data_t(job_t)) u_add_stage (
    .clk_i, .rst_ni,
    .in_valid_i(terms_valid), .in_ready_o(terms_ready), .in_data_i(terms_job),
    .out_valid_o, .out_ready_i, .out_data_o(out_job_o)
  );

  always_ff @(posedge clk_i) begin
    if (terms_valid && terms_ready) begin
      for (int i = 0; i < Lanes; i++) begin
        if (terms_job.lanes[i]) result_o[i] <= add(terms_job.op, terms_q[i]);
      end
    end
  end

endmodule
