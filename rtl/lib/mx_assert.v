// mx_assert: stops a simulation that breaks a rule
//
// It exists only where MXHW_ASSERTIONS is defined.

// verilator lint_off TIMESCALEMOD
`default_nettype none

`ifdef MXHW_ASSERTIONS
module mx_assert #(
  parameter [8*80-1:0] RULE = ""
) (
  input  wire clk,    // clock
  input  wire clear,  // the rule does not apply now, nor before the first time that this is high
  input  wire holds   // the rule is kept
);

  reg is_armed = 1'b0;

  always @(posedge clk) begin
    if (clear) is_armed <= 1'b1;
    if (is_armed && !clear && !holds) begin
      $display("ASSERTION FAILED: %m: %0s", RULE | {80{8'd0}});
      $stop;
    end
  end

endmodule
`endif

`default_nettype wire
// verilator lint_on TIMESCALEMOD
