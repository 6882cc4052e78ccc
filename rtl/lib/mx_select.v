// mx_select: picks one of some items, or gives 0 for an index past them

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_select #(
  parameter integer WIDTH = 1,
  parameter integer COUNT = 2
) (
  input  wire [COUNT*WIDTH-1:0] items,  // the first is the lowest
  input  wire [15:0]            index,  // which to pick
  output reg  [WIDTH-1:0]       item    // that one
);

  integer i;

  always @* begin
    item = {WIDTH{1'b0}};
    for (i = 0; i < COUNT; i = i + 1) begin
      if (index == i[15:0]) item = item | items[i*WIDTH +: WIDTH];
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
