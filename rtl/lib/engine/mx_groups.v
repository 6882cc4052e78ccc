// mx_groups: cuts the tokens' panels into the groups that each share one pass over the weights
//
// Where a little more than a whole group is left, it makes two halves, since a small group would
// leave the tile waiting for the bus.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_groups #(
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES  // a power of two
) (
  input  wire        clk,           // clock
  input  wire        starts,        // go to the first group
  input  wire [23:0] last_b_panel,  // of the job
  input  wire [15:0] most,          // panels in a group, less one
  input  wire        steps,         // go to the next
  output wire        is_ready,      // the two below are right; it is low for two clocks after either move
  output reg  [15:0] last_pass,     // the panels in this group, less one
  output reg         is_last        // no group follows
);

  localparam integer PASS_MASK = MOST_PASSES - 1;

  reg [23:0] left;  // panels, less one
  reg [1:0] settling;
  reg is_nearly_last;

  assign is_ready = settling == 2'd0;

  always @(posedge clk) begin
    if (starts) left <= last_b_panel;
    else if (steps) left <= left + ~{8'd0, last_pass};
    settling <= {settling[0], starts | steps};
    is_last <= left <= {8'd0, most};
    is_nearly_last <= left >> 1 <= {8'd0, most};
    last_pass <= PASS_MASK[15:0] & (is_last ? left[15:0] : is_nearly_last ? left[16:1] : most);
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
