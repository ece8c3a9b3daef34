// The tensor unit's types and arithmetic. Each function fills one stage.
//
// Products and sums are singles, rounded to nearest even. As every sum starts from +0, no result is
// -0, and so the sign of a zero is not kept. Integers take the same path, and wrap.

package vx_tensor_pkg;
  import vx_bits_pkg::*;

  typedef enum logic [2:0] {
    FactorTf32, FactorHalf, FactorBfloat, FactorS8, FactorU8, FactorS4, FactorU4
  } factor_e;

  // A warp product is issued as 32 steps, in the order of this number. Each adds 4 words of K to
  // the register of C that has these 8 rows and 4 columns.
  typedef struct packed {
    logic [1:0] words;
    logic       rows;
    logic [1:0] columns;
  } tile_step_t;

  typedef struct packed {
    factor_e    factor;
    tile_step_t step;
  } tensor_op_t;

  // A single or an integer, or a word of factors.
  typedef logic [31:0] term_t;

  // If is_final, `bits` are the result as they stand. Otherwise it is bits / 2^31 with a biased
  // exponent of at least 1, and any lost bits are ORed into bit 0.
  typedef struct packed {
    logic [20:0] padding;  // Arrays of whole words are much faster to simulate.
    logic        is_final;
    logic        sign;
    logic [8:0]  exponent;
    term_t       bits;
  } exact_t;

  // Any float factor, with a single's bias. It is not normalised.
  typedef struct packed {
    logic        is_special;  // An infinity, or a NaN if it has a fraction.
    logic        sign;
    logic [7:0]  exponent;
    logic [10:0] significand;
  } factor_t;

  localparam logic [30:0] SingleInfinity = 31'h7F80_0000;
  localparam term_t       SingleNan      = 32'h7FC0_0000;

  function automatic logic is_integer(factor_e factor);
    return factor >= FactorS8;
  endfunction

  function automatic exact_t final_term(term_t bits);
    return '{is_final: 1'b1, bits: bits, default: '0};
  endfunction

  function automatic term_t shift_right_sticky(term_t bits, logic [8:0] count);
    if (count > 9'd31) return term_t'(bits != '0);
    return bits >> count[4:0] | term_t'((bits & ~('1 << count[4:0])) != '0);
  endfunction

  //////////////
  // Products //
  //////////////

  // A word has two factors of 16 bits, or one tf32 and a zero.
  function automatic factor_t factor_in(factor_e factor, term_t word, logic is_second);
    logic [15:0] narrow = is_second ? word[31:16] : word[15:0];
    logic [18:0] tf32 = factor == FactorBfloat ? {narrow, 3'b0} : is_second ? '0 : word[18:0];
    logic [4:0]  half_field = narrow[14:10];
    if (factor == FactorHalf) begin
      return '{is_special: &half_field, sign: narrow[15],
               exponent: {3'b0, half_field | 5'(half_field == '0)} + 8'd112,
               significand: {half_field != '0, narrow[9:0]}};
    end
    return '{is_special: &tf32[17:10], sign: tf32[18],
             exponent: tf32[17:10] | 8'(tf32[17:10] == '0),
             significand: {tf32[17:10] != '0, tf32[9:0]}};
  endfunction

  // Times `other`, it gives a NaN.
  function automatic logic spoils(factor_t factor, factor_t other);
    return factor.is_special && (factor.significand[9:0] != '0 || other.significand == '0);
  endfunction

  function automatic exact_t multiply_floats(factor_t a, factor_t b);
    localparam logic [8:0] Bias = 9'd127;
    logic [8:0]  exponents = 9'(a.exponent) + 9'(b.exponent);
    logic [21:0] significand = a.significand * b.significand;
    exact_t      product = '{sign: a.sign ^ b.sign, exponent: exponents - (Bias - 1'b1),
                             bits: {significand, 10'b0}, default: '0};
    if (a.is_special || b.is_special) begin
      return final_term(spoils(a, b) || spoils(b, a) ? SingleNan : {product.sign, SingleInfinity});
    end
    if (exponents < Bias) begin
      product.bits     = shift_right_sticky(product.bits, Bias - exponents);
      product.exponent = 9'd1;
    end
    return product;
  endfunction

  // The sum of the products in half a word.
  function automatic exact_t multiply_integers(factor_e factor, logic [15:0] a, logic [15:0] b);
    logic               is_signed = factor == FactorS8 || factor == FactorS4;
    logic signed [17:0] of_bytes = '0;
    logic signed [17:0] of_nibbles = '0;
    for (int top = 7; top < 16; top += 8) begin
      of_bytes += 18'($signed({is_signed && a[top], a[top-:8]})) *
                  18'($signed({is_signed && b[top], b[top-:8]}));
    end
    for (int top = 3; top < 16; top += 4) begin
      of_nibbles += 18'($signed({is_signed && a[top], a[top-:4]})) *
                    18'($signed({is_signed && b[top], b[top-:4]}));
    end
    return final_term(factor >= FactorS4 ? 32'(of_nibbles) : 32'(of_bytes));
  endfunction

  // One of the two terms that a word of A and a word of B give.
  function automatic exact_t multiply_words(factor_e factor, term_t a, term_t b, logic is_second);
    if (is_integer(factor)) begin
      return multiply_integers(factor, a[16*is_second+:16], b[16*is_second+:16]);
    end
    return multiply_floats(factor_in(factor, a, is_second), factor_in(factor, b, is_second));
  endfunction

  //////////
  // Sums //
  //////////

  function automatic logic [8:0] exponent_in(term_t single);
    return 9'(single[30:23]) | 9'(single[30:23] == '0);
  endfunction

  // With room for a carry.
  function automatic term_t significand_in(term_t single);
    return {1'b0, single[30:23] != '0, single[22:0], 7'b0};
  endfunction

  function automatic exact_t add_terms(factor_e factor, term_t a, term_t b);
    logic       a_leads = a[30:0] >= b[30:0];
    logic       subtracts = a[31] != b[31];
    term_t      leader = a_leads ? a : b;
    term_t      follower = a_leads ? b : a;
    logic [8:0] distance = a_leads ? exponent_in(a) - exponent_in(b)
                                   : exponent_in(b) - exponent_in(a);
    term_t      aligned = shift_right_sticky(significand_in(follower), distance);

    if (is_integer(factor)) return final_term(a + b);
    if (&leader[30:23]) begin
      return final_term(leader[22:0] != '0 || (&follower[30:23] && subtracts) ? SingleNan : leader);
    end
    return '{sign: leader[31], exponent: exponent_in(leader) + 1'b1,
             bits: significand_in(leader) + (subtracts ? ~aligned : aligned) + term_t'(subtracts),
             default: '0};
  endfunction

  function automatic term_t round_term(exact_t number);
    // Normalising stops at this bit, which leaves a subnormal.
    term_t       floor = 32'({1'b1, 32'b0} >> number.exponent);
    logic [4:0]  zeros = ~highest_one(number.bits | floor);
    term_t       normal = number.bits << zeros;
    logic [8:0]  exponent = number.exponent - 9'(zeros);
    logic        rounds_up = normal[7] && (normal[8] || normal[6:0] != '0);
    // A carry out of the fraction raises the exponent, as far as infinity.
    logic [30:0] magnitude = {normal[31] ? exponent[7:0] : 8'b0, normal[30:8]} + 31'(rounds_up);

    if (number.is_final || number.bits == '0) return number.bits;
    return {number.sign, exponent >= 9'd255 ? SingleInfinity : magnitude};
  endfunction

endpackage
