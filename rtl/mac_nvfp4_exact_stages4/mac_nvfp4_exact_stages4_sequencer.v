// mac_nvfp4_exact_stages4_sequencer: tells a run's first beat, and paces its results
//
// A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.
//
// Made by mxhw as part of mac_nvfp4_exact_stages4; see mac_nvfp4_exact_stages4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mac_nvfp4_exact_stages4_sequencer (
  input  wire clk,          // clock
  input  wire rst_n,        // asynchronous reset, active low
  input  wire advance,      // the pipeline moves on this edge
  input  wire in_valid,     // an input beat is offered
  input  wire in_last,      // the last beat of a run
  output wire first_s2,     // this beat starts its run
  output reg  too_long_s2,  // the run has more beats than MAX_BLOCKS
  output wire emits,        // a beat of results starts down the pipeline
  output reg  steps_s2      // the accumulators take this beat
);

  localparam [10:0] MAX_BLOCKS = 11'd1024;  // the longest run whose sum cannot overflow

  reg occupied_q;      // a run has begun
  reg [10:0] beats_q;  // the beats of this run so far, up to MAX_BLOCKS

  assign emits = in_valid & in_last;
  wire occupied = in_valid | occupied_q;

  // The count never passes the limit, so only the limit's own ones need a test.
  wire is_full = (beats_q & MAX_BLOCKS) == MAX_BLOCKS;

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      occupied_q <= 1'b0;
      beats_q <= 11'd0;
    end else if (advance) begin
      occupied_q <= occupied & ~emits;
      beats_q <= (in_valid & in_last) ? 11'd0 : (beats_q + {10'd0, in_valid & ~is_full});
    end
  end

  // ---- Stage 1 ----
  reg in_valid_s1;
  reg occupied_q_s1;
  reg is_full_s1;
  always @(posedge clk) begin
    if (advance) begin
      in_valid_s1 <= in_valid;
      occupied_q_s1 <= occupied_q;
      is_full_s1 <= is_full;
    end
  end

  // ---- Stage 2 ----
  reg occupied_q_s2;
  always @(posedge clk) begin
    if (advance) begin
      steps_s2 <= in_valid_s1;
      occupied_q_s2 <= occupied_q_s1;
      too_long_s2 <= is_full_s1;
    end
  end

  assign first_s2 = ~occupied_q_s2;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
