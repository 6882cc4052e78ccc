// mx_counter: counts from 0 to COUNT - 1, and round again

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_counter #(
  parameter integer COUNT = 2  // at most 32,768
) (
  input  wire        clk,     // clock
  input  wire        clear,   // go to 0
  input  wire        steps,   // count on this edge
  output wire [15:0] value,   // the count
  output wire        is_last  // it is COUNT - 1
);

  localparam integer BITS = COUNT > 1 ? $clog2(COUNT) : 1;
  localparam integer LAST = COUNT - 1;

  reg [BITS-1:0] count;

  assign value = COUNT > 1 ? {{(16 - BITS){1'b0}}, count} : 16'd0;
  assign is_last = value == LAST[15:0];

  always @(posedge clk) begin
    if (clear | (steps & is_last)) count <= {BITS{1'b0}};
    else if (steps) count <= count + 1'b1;
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
