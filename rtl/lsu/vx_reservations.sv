// Each thread's reservation: the address that its last lr named, and the value that it found. An sc
// to that address is a compare-and-swap against that value. So no store has to look for
// reservations to break. Of a warp's threads that reserved one address, only the first may try.
//
// Both instructions go a thread at a time, and issue only when the warp has nothing in flight.

module vx_reservations
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic        clk_i,

  input  warp_start_t warp_start_i,

  // When a pass is sent.
  input  warp_t       pass_warp_i,
  input  thread_t     pass_thread_i,
  input  address_t    address_i,
  input  logic        reserve_i,
  input  logic        check_i,
  input  logic        release_i,
  output logic        is_reserved_o,
  output word_t       pass_value_o,

  // When its data come back.
  input  warp_t       result_warp_i,
  input  thread_t     result_thread_i,
  input  logic        record_i,
  input  word_t       value_i,
  output word_t       result_value_o
);

  localparam int unsigned Harts = 2**$bits(warp_t) * WarpThreads;

  thread_mask_t               valid_q[NumWarps];
  address_t [WarpThreads-1:0] addresses_q[NumWarps];
  word_t                      values_q[Harts];
  thread_mask_t               holders;

  always_comb begin
    holders = '0;
    if (check_i) begin
      for (int t = 0; t < WarpThreads; t++) begin
        holders[t] = valid_q[pass_warp_i][t] && addresses_q[pass_warp_i][t] == address_i;
      end
    end
  end

  assign is_reserved_o  = holders[pass_thread_i];
  assign pass_value_o   = values_q[{pass_warp_i, pass_thread_i}];
  assign result_value_o = values_q[{result_warp_i, result_thread_i}];

  always_ff @(posedge clk_i) begin
    if (reserve_i) addresses_q[pass_warp_i][pass_thread_i] <= address_i;
    if (release_i && is_reserved_o) valid_q[pass_warp_i] <= valid_q[pass_warp_i] & ~holders;
    if (reserve_i || release_i) valid_q[pass_warp_i][pass_thread_i] <= reserve_i;
    if (record_i) values_q[{result_warp_i, result_thread_i}] <= value_i;
    if (warp_start_i.valid) valid_q[warp_start_i.warp] <= '0;
  end

endmodule
