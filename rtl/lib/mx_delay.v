// mx_delay: gives a bit again some clocks later

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_delay #(
  parameter integer CLOCKS = 1  // 0 or more
) (
  input  wire clk,    // clock
  input  wire clear,  // forget the bits on their way
  input  wire now,    // the bit
  output wire later   // what it was, CLOCKS clocks ago
);

  reg [CLOCKS:0] held;
  wire [CLOCKS+1:0] line = {held, now};

  assign later = line[CLOCKS];

  always @(posedge clk) held <= clear ? {(CLOCKS + 1){1'b0}} : line[CLOCKS:0];

  wire unused_bits = &{1'b0, line[CLOCKS+1]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
