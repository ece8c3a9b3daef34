// Takes the values that the threads of a pass store to their positions. Where several name one
// position, the highest thread wins.

module vx_store_crossbar
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic                        valid_i,
  input  size_e                       size_i,
  input  thread_mask_t                threads_i,
  input  position_t [WarpThreads-1:0] positions_i,
  input  warp_data_t                  values_i,

  output pass_data_t                  data_o,
  output logic [PassWords-1:0][7:0]   strobes_o
);

  typedef struct packed {
    logic [7:0]      strobes;
    logic [7:0][7:0] bytes;
  } stored_word_t;

  // `users` store to the word, and by_offset has the threads whose values start at each byte.
  function automatic stored_word_t gather(thread_mask_t users, thread_mask_t [7:0] by_offset);
    logic [2:0]   value_bytes = ~(3'b111 << size_i);
    stored_word_t word;
    for (int b = 0; b < 8; b++) begin
      logic [2:0]      in_value = 3'(b) & value_bytes;
      logic [2:0]      start = 3'(b) & ~value_bytes;
      thread_mask_t    writers = users & by_offset[start];
      logic [7:0][7:0] value = values_i[highest_one(writers)];
      word.bytes[b]   = value[in_value];
      word.strobes[b] = writers != '0;
    end
    return word;
  endfunction

  always_comb begin
    thread_mask_t [PassWords-1:0] by_word;
    thread_mask_t [7:0]           by_offset;

    by_word   = '0;
    by_offset = '0;
    data_o    = '0;
    strobes_o = '0;
    if (valid_i) begin
      for (int t = 0; t < WarpThreads; t++) begin
        by_word[positions_i[t].word][t]     = threads_i[t];
        by_offset[positions_i[t].offset][t] = 1'b1;
      end
      for (int w = 0; w < PassWords; w++) begin
        if (by_word[w] != '0) {strobes_o[w], data_o[w]} = gather(by_word[w], by_offset);
      end
    end
  end

endmodule
