// Performance counters, which only a reset clears. rtl/Counters.def lists them.
//
// The clock may be off while the events stay the same. The cycles that were missed are added at the
// next edge, and until then when a counter is read.

module vx_counters
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         enable_i,
  // How many cycles before this one were enabled, with a clock or without.
  input  word_t        now_i,
  input  events_t      events_i,
  // CounterThreadInstructions counts these, where the others count one.
  input  thread_mask_t threads_i,

  input  counter_e     select_i,
  output word_t        value_o,
  output word_t        cycles_o,
  output word_t        instructions_o
);

  word_t counts[NumCounters];
  word_t missed;

  assign missed = now_i - cycles_o;

  for (genvar i = 0; i < NumCounters; i++) begin : gen_counters
    word_t count_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        count_q <= '0;
      end else if (events_i[i] && enable_i) begin
        count_q <= count_q +
                   (i == CounterThreadInstructions ? word_t'($countones(threads_i)) : missed + 1);
      end
    end

    assign counts[i] = count_q;
  end

  // Those of the last cycle with a clock. A core that has never had one has no warp.
  events_t events_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      events_q <= events_t'(1) << CounterCycles | events_t'(1) << CounterStallNoWarp;
    end else begin
      events_q <= events_i;
    end
  end

  assign value_o        = counts[select_i] + (events_q[select_i] ? missed : '0);
  assign cycles_o       = counts[CounterCycles];
  assign instructions_o = counts[CounterInstructions];

endmodule
