// Bit manipulation that several units need.

package vx_bits_pkg;

  typedef logic [63:0] word_t;

  // The width of an index into `count` things, which is never zero.
  function automatic int unsigned index_bits(int unsigned count);
    return count > 1 ? $clog2(count) : 1;
  endfunction

  // The index of the lowest set bit, or 0 if there is none.
  function automatic logic [4:0] lowest_one(logic [31:0] bits);
    logic [31:0] one_hot = bits & -bits;
    return {|(one_hot & 32'hFFFF0000), |(one_hot & 32'hFF00FF00), |(one_hot & 32'hF0F0F0F0),
            |(one_hot & 32'hCCCCCCCC), |(one_hot & 32'hAAAAAAAA)};
  endfunction

  // The index of the highest set bit, or 31 if there is none.
  function automatic logic [4:0] highest_one(logic [31:0] bits);
    return ~lowest_one({<<{bits}});
  endfunction

  // The number of zeros above the highest set bit, or 63 if there is none.
  function automatic logic [5:0] leading_zeros(word_t bits);
    word_t      rest = bits;
    logic [5:0] zeros = '0;
    for (int level = 5; level >= 0; level--) begin
      if (rest >> (64 - (1 << level)) == '0) begin
        zeros[level] = 1'b1;
        rest = rest << (1 << level);
      end
    end
    return zeros;
  endfunction

  // A word whose lowest `count` bits are set.
  function automatic word_t low_ones(logic [6:0] count);
    return ~({64{1'b1}} << count);
  endfunction

  function automatic word_t extend_32(logic [31:0] value, logic is_signed);
    return {{32{is_signed && value[31]}}, value};
  endfunction

endpackage
