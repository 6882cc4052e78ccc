// mx_gated_register: a register with no reset, whose clock runs only when it loads

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_gated_register #(
  parameter integer WIDTH = 1
) (
  input  wire             clk,          // clock
  input  wire             test_enable,  // opens every clock gate
  input  wire             loads,        // on this edge
  input  wire [WIDTH-1:0] d,            // the next value
  output reg  [WIDTH-1:0] q             // the value
);

  wire gated_clk;

  mx_clock_gate u_gate (.clk(clk), .enable(loads), .test_enable(test_enable), .gated_clk(gated_clk));

  always @(posedge gated_clk) q <= d;

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
