// mx_walker: steps through a job's runs, in the order that every part of the engine keeps
//
// A run multiplies a panel of A's rows by a panel of B's. A group is the panels of B that its
// buffer holds at once, or all of them if it cannot hold one. A band is the rows of A whose results
// are stored together: one panel, or one block of MX output.
//
//   for each group, for each band, for each panel of the group, for each panel of the band: a run
//
// `offset` adds up the three steps as the walk goes, so that no address needs a multiplier.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_walker #(
  parameter integer PANEL_ROWS = 1,  // of A
  parameter integer COLS = 1,        // rows of B in a panel
  parameter integer SLOTS = 2        // beats that a buffer holds
) (
  input  wire        clk,            // clock
  input  wire        clear,          // go to the first run
  input  wire [85:0] job,            // {keeps_b, beats, band_rows, b_rows, a_rows}
  input  wire [33:0] panel_step,     // from one panel of A to the next
  input  wire [33:0] band_step,      // from one band to the next
  input  wire [33:0] column_step,    // from one panel of B to the next
  input  wire        next,           // leave this run on this edge
  output reg         is_live,        // there is a run; all below is of it
  output wire [9:0]  rows,           // of A
  output wire [5:0]  cols,           // rows of B
  output reg  [9:0]  row_in_band,    // of its first row of A
  output wire [33:0] offset,         // the steps' sum
  output reg         starts_group,   // its panel of B is the group's first
  output wire        ends_group,     // or the last
  output wire        ends_band,      // its panel of A is the band's last
  output reg         is_first_band,  // its band is A's first
  output wire        is_last_band,   // or the last
  output wire        is_last         // it is the job's last run
);

  wire        keeps_b;
  wire [24:0] beats, b_rows, a_rows;
  wire [9:0]  band_rows;
  assign {keeps_b, beats, band_rows, b_rows, a_rows} = job;

  reg [24:0] a_left;        // rows from the band's first on
  reg [24:0] b_left;        // rows from the panel's first on
  reg [24:0] group_b_left;  // rows from the group's first on
  reg [24:0] room;          // slots of B's buffer beyond the group so far
  reg [33:0] band_offset, panel_offset, group_offset, column_offset;

  assign is_last_band = a_left <= {15'd0, band_rows};
  wire [9:0] left_in_band = (is_last_band ? a_left[9:0] : band_rows) - row_in_band;
  assign ends_band = left_in_band <= PANEL_ROWS[9:0];
  assign rows = ends_band ? left_in_band : PANEL_ROWS[9:0];

  wire is_last_column = b_left <= COLS[24:0];
  assign ends_group = is_last_column | (keeps_b & (room < beats));
  assign cols = is_last_column ? b_left[5:0] : COLS[5:0];

  assign is_last = ends_band & is_last_column & is_last_band;
  assign offset = panel_offset + column_offset;

  wire leaves_column = next & ends_band;
  wire leaves_band = leaves_column & ends_group;
  wire leaves_group = leaves_band & is_last_band;
  wire [24:0] next_b_left = b_left - COLS[24:0];
  wire [33:0] next_column_offset = column_offset + column_step;
  wire [33:0] next_band_offset = band_offset + band_step;

  always @(posedge clk) begin
    is_live <= clear | (is_live & ~(next & is_last));

    if (clear | leaves_group) begin
      a_left <= a_rows;
      is_first_band <= 1'b1;
      band_offset <= 34'd0;
      panel_offset <= 34'd0;
    end else if (leaves_band) begin
      a_left <= a_left - {15'd0, band_rows};
      is_first_band <= 1'b0;
      band_offset <= next_band_offset;
      panel_offset <= next_band_offset;
    end else if (next) begin
      panel_offset <= ends_band ? band_offset : panel_offset + panel_step;
    end

    if (clear | leaves_column) row_in_band <= 10'd0;
    else if (next) row_in_band <= row_in_band + PANEL_ROWS[9:0];

    if (clear | leaves_band) begin
      starts_group <= 1'b1;
      room <= SLOTS[24:0] - beats;
    end else if (leaves_column) begin
      starts_group <= 1'b0;
      room <= room - beats;
    end

    if (clear) begin
      {b_left, group_b_left} <= {2{b_rows}};
      {column_offset, group_offset} <= 68'd0;
    end else if (leaves_group) begin
      {b_left, group_b_left} <= {2{next_b_left}};
      {column_offset, group_offset} <= {2{next_column_offset}};
    end else if (leaves_column) begin
      b_left <= ends_group ? group_b_left : next_b_left;
      column_offset <= ends_group ? group_offset : next_column_offset;
    end
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
