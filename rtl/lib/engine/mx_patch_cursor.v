// mx_patch_cursor: follows results as they leave the tile, and says where in their patch they belong

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_patch_cursor #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer TURNS = `MXHW_TURNS,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,  // results that come at once
  parameter integer BAND_ROWS = `MXHW_BAND_ROWS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES
) (
  input  wire                    clk,           // clock
  input  wire                    clear,         // no job is under way, so start afresh
  input  wire                    steps,         // some results come on this edge
  input  wire [31:0]             last_rows,     // of the two pages' patches
  input  wire [31:0]             last_tokens,   // likewise
  output reg                     page,          // which patch they are of
  output wire [15:0]             row,           // their row in it
  output wire [15:0]             token,         // the first one's token
  output wire [15:0]             row_in_panel,  // their row in their panel
  output wire [RESULT_LANES-1:0] are_real,      // bit n: result n is not padding
  output wire                    ends_panel,    // they are their panel's last
  output wire                    ends_patch     // and their patch's
);

  localparam integer PANEL_ROWS = ROWS * TURNS;

  wire [15:0] piece, pass, panel;
  wire ends_row, is_last_row;
  wire [1:0] unused_ends;
  wire [15:0] last_row = page ? last_rows[31:16] : last_rows[15:0];
  wire [15:0] last_token = page ? last_tokens[31:16] : last_tokens[15:0];
  wire [15:0] first_row = panel * PANEL_ROWS[15:0], first_token = pass * COLS[15:0];
  wire ends_pass = ends_row & is_last_row;

  assign row = first_row + row_in_panel;
  assign token = first_token + piece * RESULT_LANES[15:0];
  assign ends_panel = ends_pass && first_token + COLS[15:0] > last_token;
  assign ends_patch = ends_panel && first_row + PANEL_ROWS[15:0] > last_row;

  genvar i;
  generate
    for (i = 0; i < RESULT_LANES; i = i + 1) begin : g_lane
      localparam integer LANE = i;

      assign are_real[i] = row <= last_row && (token | LANE[15:0]) <= last_token;
    end
  endgenerate

  mx_counter #(.COUNT(COLS / RESULT_LANES)) u_piece (.clk(clk), .clear(clear), .steps(steps), .value(piece), .is_last(ends_row));
  mx_counter #(.COUNT(PANEL_ROWS)) u_row (
    .clk(clk), .clear(clear), .steps(steps & ends_row), .value(row_in_panel), .is_last(is_last_row)
  );
  mx_counter #(.COUNT(MOST_PASSES)) u_pass (
    .clk(clk), .clear(clear | (steps & ends_panel)), .steps(steps & ends_pass), .value(pass), .is_last(unused_ends[0])
  );
  mx_counter #(.COUNT(BAND_ROWS / PANEL_ROWS)) u_panel (
    .clk(clk), .clear(clear | (steps & ends_patch)), .steps(steps & ends_panel), .value(panel), .is_last(unused_ends[1])
  );

  always @(posedge clk) page <= ~clear & (page ^ (steps & ends_patch));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
