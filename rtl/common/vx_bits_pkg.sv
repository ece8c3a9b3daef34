// Bit manipulation that several units need.

package vx_bits_pkg;

  typedef logic [63:0] word_t;

  // The width of an index into `count` things, which is never zero.
  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  function automatic logic [5:0] index_of(word_t one_hot);
    return {|(one_hot & 64'hFFFFFFFF00000000), |(one_hot & {2{32'hFFFF0000}}),
            |(one_hot & {4{16'hFF00}}), |(one_hot & {8{8'hF0}}), |(one_hot & {16{4'hC}}),
            |(one_hot & {16{4'hA}})};
  endfunction

  // The index of the lowest set bit, or 0 if there is none.
  function automatic logic [4:0] lowest_one(logic [31:0] bits);
    return 5'(index_of({32'b0, bits & -bits}));
  endfunction

  // The number of zeros above the highest set bit, or 63 if there is none.
  function automatic logic [5:0] leading_zeros(word_t bits);
    word_t smeared = bits | bits >> 1;
    smeared |= smeared >> 2;
    smeared |= smeared >> 4;
    smeared |= smeared >> 8;
    smeared |= smeared >> 16;
    smeared |= smeared >> 32;
    return ~index_of(bits & ~(smeared >> 1));
  endfunction

  // The index of the highest set bit, or 0 if there is none.
  function automatic logic [4:0] highest_one(logic [31:0] bits);
    return 5'(~leading_zeros(word_t'(bits)));
  endfunction

  // A word whose lowest `count` bits are set.
  function automatic word_t low_ones(logic [6:0] count);
    return ~({64{1'b1}} << count);
  endfunction

  function automatic word_t extend_32(logic [31:0] value, logic is_signed);
    return {{32{is_signed && value[31]}}, value};
  endfunction

endpackage
