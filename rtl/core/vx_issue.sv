// Buffers each warp's next instruction, and issues one a cycle whose registers are ready.
//
// The scoreboard has a bit for each register whose result is still on its way. An instruction waits
// for those that it reads or writes, so a warp runs on past a load or a division until it needs the
// result.
//
// A warp product stays in its buffer for 32 steps, each of which issues like an instruction with
// three operands.

`include "vx_assert.svh"

module vx_issue
  import vx_config_pkg::*;
  import vx_bits_pkg::*;
  import vx_fpu_pkg::*;
  import vx_tensor_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  policy_e      policy_i,

  input  logic         decoded_valid_i,
  input  warp_t        decoded_warp_i,
  input  decoded_t     decoded_i,

  // The integer divider (bit 0) and the floating-point one (bit 1) are slow. An instruction waits
  // for them here, where it holds up no other warp.
  input  logic [1:0]   divider_busy_i,

  output logic         valid_o,
  input  logic         ready_i,
  output warp_t        warp_o,
  output decoded_t     op_o,

  input  logic         write_i,
  input  destination_t write_destination_i,

  // The warps that have a buffered instruction, those of them whose registers are ready, and the
  // warps that have a result on its way.
  output warp_mask_t   buffered_o,
  output warp_mask_t   has_operands_o,
  output warp_mask_t   in_flight_o,
  output logic         moves_o
);

  typedef logic [2**$bits(register_t)-1:0] register_mask_t;

  decoded_t   buffers_q[NumWarps];
  warp_mask_t issued;

  ////////////////
  // Scoreboard //
  ////////////////

  function automatic logic must_wait(registers_t registers, logic drains, register_mask_t pending);
    // x0 can be pending, but reads as zero regardless.
    register_mask_t unreadable = pending & ~register_mask_t'(1);
    return unreadable[registers.sources[0]] || unreadable[registers.sources[1]] ||
           unreadable[registers.sources[2]] || (registers.writes_rd && pending[registers.rd]) ||
           (drains && pending != '0);
  endfunction

  register_mask_t [NumWarps-1:0] pending_q;
  warp_t                         write_warp;
  logic                          reserves, releases;

  assign write_warp = write_destination_i.warp;
  assign reserves   = valid_o && ready_i && op_o.registers.writes_rd;
  assign releases   = write_i && write_destination_i.is_last;

  always_comb begin
    has_operands_o = buffered_o & ~in_flight_o;
    if ((buffered_o & in_flight_o) != '0) begin
      for (int w = 0; w < NumWarps; w++) begin
        if (buffered_o[w] && in_flight_o[w]) begin
          has_operands_o[w] = !must_wait(buffers_q[w].registers, buffers_q[w].drains, pending_q[w]);
        end
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_q   <= '0;
      in_flight_o <= '0;
    end else begin
      if (releases) begin
        pending_q[write_warp][write_destination_i.rd] <= 1'b0;
        in_flight_o[write_warp] <=
            pending_q[write_warp] != register_mask_t'(1) << write_destination_i.rd;
      end
      if (reserves) begin
        pending_q[warp_o][op_o.registers.rd] <= 1'b1;
        in_flight_o[warp_o]                  <= 1'b1;
      end
    end
  end

  ///////////////
  // Selection //
  ///////////////

  logic [1:0]       decoded_divides, picks;
  warp_mask_t [1:0] held_back;

  assign decoded_divides = {decoded_i.unit == UnitFpu && divides(decoded_i.fpu),
                            decoded_i.unit == UnitDivider};

  // Each divider has a queue of its own. Otherwise the turn could be elsewhere every time that the
  // divider came free, and some warp would never get it.
  for (genvar divider = 0; divider < 2; divider++) begin : gen_dividers
    warp_mask_t users_q, next_user_q, grant;
    warp_t      unused_warp;
    logic       has_user;

    vx_arbiter #(.Count(NumWarps)) u_arbiter (
      .clk_i, .rst_ni,
      .request_i(has_operands_o & users_q), .valid_o(has_user),
      .ready_i(next_user_q == '0), .index_o(unused_warp), .grant_o(grant)
    );

    assign picks[divider]     = has_user && next_user_q == '0;
    assign held_back[divider] = divider_busy_i[divider] ? users_q : users_q & ~next_user_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        next_user_q <= '0;
      end else begin
        next_user_q <= next_user_q & ~issued | grant;
      end
    end

    always_ff @(posedge clk_i) begin
      if (decoded_valid_i) users_q[decoded_warp_i] <= decoded_divides[divider];
    end
  end

  vx_warp_arbiter u_arbiter (
    .clk_i, .rst_ni, .policy_i,
    .request_i(has_operands_o & ~held_back[0] & ~held_back[1]),
    .valid_o, .ready_i, .warp_o, .grant_o(issued)
  );

  warp_mask_t emptied;
  tile_step_t next_step;

  assign op_o      = buffers_q[warp_o];
  assign emptied   = is_last_step(op_o.unit, op_o.tensor.step) ? issued : '0;
  assign next_step = op_o.tensor.step + 1'b1;
  assign moves_o   = (valid_o && ready_i) || picks != '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      buffered_o <= '0;
    end else begin
      buffered_o <= buffered_o & ~emptied | warp_mask_t'(decoded_valid_i) << decoded_warp_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (decoded_valid_i) buffers_q[decoded_warp_i] <= decoded_i;
    if (valid_o && ready_i && op_o.unit == UnitTensor) begin
      buffers_q[warp_o].tensor.step <= next_step;
      buffers_q[warp_o].registers   <= registers_of_step(next_step);
    end
  end

  `VX_ASSERT(BufferIsEmpty, decoded_valid_i -> !buffered_o[decoded_warp_i])
  `VX_ASSERT(OnlyPendingRegistersAreWritten,
             write_i -> pending_q[write_warp][write_destination_i.rd])

endmodule
