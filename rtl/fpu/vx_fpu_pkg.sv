// The floating-point unit's types, and the steps that its operations share.
//
// Halves, singles and doubles are all unpacked to one normalised form, so one datapath serves the
// three formats and subnormals need no special case between unpacking and rounding.

package vx_fpu_pkg;
  import vx_bits_pkg::*;

  // Both as the instruction encodes them.
  typedef enum logic [1:0] {FormatSingle, FormatDouble, FormatHalf} format_e;
  typedef enum logic [2:0] {
    RoundNearestEven, RoundTowardZero, RoundDown, RoundUp, RoundNearestAway, RoundDynamic = 3'd7
  } rounding_e;

  typedef enum logic [4:0] {
    FpuAdd, FpuMultiply, FpuMultiplyAdd, FpuDivide, FpuSquareRoot,
    FpuCopySign, FpuCopyOppositeSign, FpuXorSign, FpuMin, FpuMax,
    FpuEqual, FpuLess, FpuLessOrEqual, FpuClassify,
    FpuToInteger, FpuFromInteger, FpuConvert, FpuMoveToInteger, FpuMoveFromInteger
  } fpu_function_e;

  typedef struct packed {
    fpu_function_e fn;
    format_e       format;           // Of the result, or of the operands if it is an integer.
    format_e       source_format;    // FpuConvert only.
    rounding_e     rounding;
    logic          negate_product;
    logic          negate_addend;
    logic          integer_is_signed;
    logic          integer_is_64;
  } fpu_op_t;

  typedef enum logic [1:0] {PathFma, PathDivSqrt, PathMisc} path_e;
  localparam int unsigned NumPaths = 3;

  // As in the CSR fflags.
  typedef struct packed {
    logic invalid;
    logic divide_by_zero;
    logic overflow;
    logic underflow;
    logic inexact;
  } fflags_t;

  // Unbiased, and wide enough for the product or quotient of any two doubles.
  typedef logic signed [12:0] exponent_t;

  // A finite number other than zero is significand / 2^52 * 2^exponent, with bit 52 set.
  typedef struct packed {
    logic        is_signalling;
    logic        is_nan;
    logic        is_infinite;
    logic        is_zero;
    logic        is_subnormal;
    logic        sign;
    exponent_t   exponent;
    logic [52:0] significand;
  } unpacked_t;

  // What an operation hands to the rounder. If is_final, `bits` are the result as they stand.
  // Otherwise it is bits / 2^63 * 2^exponent, with bit 63 set and any lost bits ORed into bit 0.
  typedef struct packed {
    logic      is_final;
    fflags_t   flags;
    logic      sign;
    exponent_t exponent;
    word_t     bits;
  } unrounded_t;

  function automatic logic divides(fpu_op_t op);
    return op.fn == FpuDivide || op.fn == FpuSquareRoot;
  endfunction

  /////////////
  // Formats //
  /////////////

  function automatic logic [5:0] fraction_bits(format_e format);
    return format == FormatDouble ? 6'd52 : format == FormatSingle ? 6'd23 : 6'd10;
  endfunction

  function automatic logic [5:0] sign_position(format_e format);
    return format == FormatDouble ? 6'd63 : format == FormatSingle ? 6'd31 : 6'd15;
  endfunction

  function automatic exponent_t bias(format_e format);
    return format == FormatDouble ? 13'sd1023 : format == FormatSingle ? 13'sd127 : 13'sd15;
  endfunction

  // The bits above a narrow value in its register, which are all ones.
  function automatic word_t box(format_e format);
    return {{63{1'b1}}, 1'b0} << sign_position(format);
  endfunction

  function automatic word_t magnitude_mask(format_e format);
    return low_ones(7'(sign_position(format)));
  endfunction

  function automatic word_t infinity(format_e format);
    return magnitude_mask(format) & ~low_ones(7'(fraction_bits(format)));
  endfunction

  function automatic word_t pack(format_e format, logic sign, word_t magnitude);
    return box(format) | word_t'(sign) << sign_position(format) | magnitude;
  endfunction

  function automatic word_t canonical_nan(format_e format);
    return box(format) | infinity(format) | infinity(format) >> 1;
  endfunction

  // A narrow value that is not properly boxed counts as the canonical NaN.
  function automatic word_t unbox(format_e format, word_t register);
    return (~register & box(format)) == '0 ? register : canonical_nan(format);
  endfunction

  function automatic unpacked_t unpack(format_e format, word_t register);
    word_t       bits = unbox(format, register);
    word_t       field = bits & infinity(format);
    logic [51:0] fraction = 52'(bits << (6'd52 - fraction_bits(format)));
    logic [5:0]  zeros;
    unpacked_t   number;

    number.sign          = bits[sign_position(format)];
    number.is_nan        = field == infinity(format) && fraction != '0;
    number.is_infinite   = field == infinity(format) && fraction == '0;
    number.is_signalling = number.is_nan && !fraction[51];
    number.is_zero       = field == '0 && fraction == '0;
    number.is_subnormal  = field == '0 && fraction != '0;
    number.exponent      = exponent_t'(field >> fraction_bits(format)) - bias(format);
    number.significand   = {field != '0, fraction};
    if (number.is_subnormal) begin
      zeros              = leading_zeros({fraction, 12'b0});
      number.exponent    = number.exponent - exponent_t'(zeros);
      number.significand = {fraction << zeros, 1'b0};
    end
    return number;
  endfunction

  /////////////
  // Results //
  /////////////

  function automatic unrounded_t final_result(word_t bits, logic invalid);
    unrounded_t result = '0;
    result.is_final      = 1'b1;
    result.flags.invalid = invalid;
    result.bits          = bits;
    return result;
  endfunction

  function automatic unrounded_t finite_result(logic sign, exponent_t exponent, word_t bits);
    return '{is_final: 1'b0, flags: '0, sign: sign, exponent: exponent, bits: bits};
  endfunction

endpackage
