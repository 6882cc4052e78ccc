// mx_rotate: turns a ring of items, so that item i goes to place i + turn

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_rotate #(
  parameter integer WIDTH = 1,
  parameter integer COUNT = 2   // a power of two
) (
  input  wire [COUNT*WIDTH-1:0] items,  // the first is the lowest
  input  wire [15:0]            turn,   // taken modulo COUNT
  output reg  [COUNT*WIDTH-1:0] turned  // the same items, in their new places
);

  integer level;

  always @* begin
    turned = items;
    for (level = 0; level < $clog2(COUNT); level = level + 1) begin
      if (turn[level]) turned = turned << (WIDTH << level) | turned >> (COUNT * WIDTH - (WIDTH << level));
    end
  end

  wire unused_bits = &{1'b0, turn};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
