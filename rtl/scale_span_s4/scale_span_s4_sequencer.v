// scale_span_s4_sequencer: tells a run's first beat, and paces its results
//
// Made by mxhw as part of scale_span_s4; see scale_span_s4.v.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module scale_span_s4_sequencer (
  input  wire clk,       // clock
  input  wire rst_n,     // asynchronous reset, active low
  input  wire advance,   // the pipeline moves on this edge
  input  wire in_valid,  // an input beat is offered
  input  wire in_last,   // the tensor's last block
  output wire first,     // this beat starts its run
  output wire emits,     // a beat of results starts down the pipeline
  output wire steps      // the accumulators take this beat
);

  reg occupied_q;  // a run has begun

  assign emits = in_valid & in_last;
  wire occupied = in_valid | occupied_q;
  assign first = ~occupied_q;
  assign steps = in_valid;

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      occupied_q <= 1'b0;
    end else if (advance) begin
      occupied_q <= occupied & ~emits;
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
