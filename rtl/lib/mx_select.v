// mx_select: picks one of some items

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_select #(
  parameter integer WIDTH = 1,
  parameter integer COUNT = 2
) (
  input  wire [COUNT*WIDTH-1:0] items,  // the first is the lowest
  input  wire [15:0]            index,  // which to pick
  output wire [WIDTH-1:0]       item    // that one
);

  localparam integer LEVELS = $clog2(COUNT);

  // Each bit of the index, from the top, keeps one half.
  genvar level;
  generate
    for (level = 0; level <= LEVELS; level = level + 1) begin : g_level
      localparam integer BITS = WIDTH << LEVELS - level;

      wire [BITS-1:0] kept;

      if (level == 0) begin : g_all
        assign kept = {{(BITS / WIDTH - COUNT){items[0 +: WIDTH]}}, items};
      end else begin : g_half
        assign kept = index[LEVELS-level] ? g_level[level-1].kept[BITS +: BITS] : g_level[level-1].kept[0 +: BITS];
      end
    end
  endgenerate

  assign item = g_level[LEVELS].kept;

  wire unused_bits = &{1'b0, index};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
