// mx_feeder: reads a beat from both buffers whenever the tile can take one
//
// The moves are those of mx_operand: a slot is given up in the last run that needs it.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_feeder #(
  parameter integer ROWS = 1,
  parameter integer COLS = 1,
  parameter integer INTERLEAVE = 1,
  parameter integer SLOTS = 2
) (
  input  wire        clk,         // clock
  input  wire        clear,       // start the job again
  input  wire [85:0] job,         // as in mx_walker
  input  wire        keeps_a,     // a band of A is fetched once for a group
  input  wire        has_beats,   // both buffers have the next slot
  output wire        reads,       // a beat is read on this edge
  output reg  [3:0]  turn,        // which of A's slot
  output wire        leaves,      // that is the slots' last, for now
  output wire [1:0]  a_move,      // where A's buffer goes then
  output wire [1:0]  b_move,      // and B's
  output reg         tile_valid,  // the beat that was read is offered to the tile
  input  wire        tile_ready,  // it is taken on this edge
  output reg         tile_last    // it ends a run
);

  localparam [1:0] ON = 2'd0, RELEASE = 2'd1, REPEAT = 2'd2, RESTART = 2'd3;
  localparam integer LAST_TURN = INTERLEAVE - 1;

  reg [24:0] beat;  // counted from 1

  wire keeps_b = job[85];
  wire ends_run = beat == job[84:60];
  wire is_live, ends_group, ends_band, is_last_band;
  wire [62:0] unused_place;

  mx_walker #(.PANEL_ROWS(ROWS * INTERLEAVE), .COLS(COLS), .SLOTS(SLOTS)) u_walker (
    .clk(clk), .clear(clear), .job(job), .panel_step(34'd0), .band_step(34'd0), .column_step(34'd0),
    .next(leaves & ends_run), .is_live(is_live), .rows(unused_place[9:0]), .cols(unused_place[15:10]),
    .row_in_band(unused_place[25:16]), .offset(unused_place[59:26]), .starts_group(unused_place[60]),
    .ends_group(ends_group), .ends_band(ends_band), .is_first_band(unused_place[61]),
    .is_last_band(is_last_band), .is_last(unused_place[62])
  );

  assign reads = is_live & has_beats & (~tile_valid | tile_ready);
  assign leaves = reads && turn == LAST_TURN[3:0];
  assign a_move = ~keeps_a | ends_group ? RELEASE : ends_run & ends_band ? RESTART : ON;
  assign b_move = ~keeps_b | (is_last_band & ends_band) ? RELEASE :
      ends_run & ~ends_band ? REPEAT : ends_run & ends_group ? RESTART : ON;

  always @(posedge clk) begin
    tile_valid <= ~clear & (reads | (tile_valid & ~tile_ready));
    if (reads) tile_last <= leaves & ends_run;
    if (clear | leaves) turn <= 4'd0;
    else if (reads) turn <= turn + 4'd1;
    if (clear | (leaves & ends_run)) beat <= 25'd1;
    else if (leaves) beat <= beat + 25'd1;
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
