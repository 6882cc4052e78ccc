// Any clocked unit, with its data ports side by side. A unit without runs takes each beat as a run.
// The macros LOSES_RESULTS and DOUBLES_BEATS break it.
module stream (
  input wire clk, rst_n, in_valid, in_last, out_ready,
  input wire [`IN_BITS-1:0] in_data,
  output wire in_ready, out_valid, out_last, ends_run,
  output wire [`OUT_BITS-1:0] out_data
);
`ifdef LOSES_RESULTS
  reg was_stalled = 0;
  always @(posedge clk) was_stalled <= out_valid && !out_ready;
  wire ready = out_ready || was_stalled;
`else
  wire ready = out_ready;
`endif

`ifdef DOUBLES_BEATS
  reg was_refused = 0;
  always @(posedge clk) was_refused <= in_valid && !in_ready;
  wire valid = in_valid || was_refused;
`else
  wire valid = in_valid;
`endif

  dut unit (
`ifdef HAS_IN_LAST
    .in_last(in_last),
`endif
`ifdef HAS_OUT_LAST
    .out_last(out_last),
`endif
    .clk(clk), `RESET_PORT, .in_valid(valid), .in_ready(in_ready), .out_valid(out_valid), .out_ready(ready),
    `DATA_PORTS
  );

`ifdef HAS_IN_LAST
  assign ends_run = in_last;
`else
  assign ends_run = 1;
  wire unused_last = in_last;
`endif
`ifndef HAS_OUT_LAST
  assign out_last = 1;
`endif
endmodule
