// Performance counters, which only a reset clears. rtl/Counters.def lists them.

module vx_counters
  import vx_isa_pkg::*;
  import vx_bits_pkg::*;
  import vx_core_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         enable_i,
  input  events_t      events_i,
  // CounterThreadInstructions counts these, where the others count one.
  input  thread_mask_t threads_i,

  input  counter_e     select_i,
  output word_t        value_o,
  output word_t        cycles_o,
  output word_t        instructions_o
);

  word_t counts[NumCounters];

  for (genvar i = 0; i < NumCounters; i++) begin : gen_counters
    word_t count_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        count_q <= '0;
      end else if (events_i[i] && enable_i) begin
        count_q <= count_q + (i == CounterThreadInstructions ? word_t'($countones(threads_i)) : 1);
      end
    end

    assign counts[i] = count_q;
  end

  assign value_o        = counts[select_i];
  assign cycles_o       = counts[CounterCycles];
  assign instructions_o = counts[CounterInstructions];

endmodule
