// mx_register: a register with an enable, and no reset

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_register #(
  parameter integer WIDTH = 1
) (
  input  wire             clk,          // clock
  input  wire             test_enable,  // opens every clock gate
  input  wire             loads,        // on this edge
  input  wire [WIDTH-1:0] d,            // the next value
  output reg  [WIDTH-1:0] q             // the value
);

  always @(posedge clk) begin
    if (loads) q <= d;
  end

  // There is no clock gate to open.
  wire unused_bits = &{1'b0, test_enable};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
