// mx_feeder: walks a job, and reads its beats from the two buffers into the tile
//
// For each group of tokens it takes each panel of weights, and passes it over each panel of the group.
// The tile never stalls, so a sum's last beat waits until the sums before it will have drained, and
// until there is a page for its results. A page holds a patch: a band of rows by the group's tokens.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_feeder #(
  parameter integer ROWS = `MXHW_ROWS,
  parameter integer COLS = `MXHW_COLS,
  parameter integer TURNS = `MXHW_TURNS,               // runs that are interleaved
  parameter integer BAND_ROWS = `MXHW_BAND_ROWS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES,
  parameter integer DRAIN_CLOCKS = `MXHW_DRAIN_CLOCKS  // that the results of one pass take to leave
) (
  input  wire        clk,                 // clock
  input  wire        test_enable,         // opens every clock gate
  input  wire        clear,               // no job is under way, so start afresh
  input  wire        starts,              // a job does, and the next six hold from the next clock on
  input  wire [23:0] first_last_row,      // of the weights, as the job starts
  input  wire [23:0] first_last_b_panel,  // of the tokens, likewise
  input  wire [23:0] first_last_beat,     // of a sum, likewise
  input  wire        first_adds_bias,     // each panel follows its bias, likewise
  input  wire [23:0] last_row,            // of the weights
  input  wire [15:0] last_lane,           // the last token of the last panel
  input  wire [23:0] last_beat,           // of a sum
  input  wire [15:0] most,                // panels in a group, less one
  input  wire        keeps_b,             // the tokens' buffer holds a whole panel
  input  wire        adds_bias,           // each panel follows its bias
  input  wire        a_has_slot,          // the weights' buffer can be read
  output wire        a_reads,             // it is
  output wire        a_releases,          // that slot is not needed again
  output wire        a_rewinds,           // the panel is needed again
  input  wire        b_has_slot,          // the same for the tokens'
  output wire        b_reads,             // it is read
  output wire        b_releases,          // that slot is not needed again
  output wire        b_rewinds,           // the group is needed again
  input  wire        bias_has_room,       // a panel's bias can be taken
  output wire        reads_bias,          // some of it is read
  output wire        feeds,               // a beat is read
  output wire        ends_run,            // it is its sums' last
  input  wire        has_page,            // one is free
  output wire        takes_page,          // it is taken
  output wire [15:0] patch_last_row,      // the rows of its patch, less one
  output wire [15:0] patch_last_token,    // its tokens, less one
  output wire        patch_ends_group,    // it has the group's last rows
  output wire        patch_ends_job       // and that is the last group
);

  localparam integer PANEL_ROWS = ROWS * TURNS;
  localparam integer LAST_COLUMN = COLS - 1, LAST_IN_BAND = BAND_ROWS - 1;
  localparam integer PASS_MASK = MOST_PASSES - 1, DRAIN_MASK = (2 << $clog2(DRAIN_CLOCKS)) - 1;

  reg is_active, is_at_bias, has_drained, needs_page;
  reg [15:0] pass, draining;

  wire [23:0] beats_left, rows_left;  // each less one
  wire is_last_beat, is_last_panel;
  wire groups_are_ready, is_last_group, is_last_turn, ends_band;
  wire [15:0] last_pass, turn, unused_panel;
  wire is_first_turn = turn == 16'd0;
  wire is_last_pass = pass == last_pass;
  wire may_end = has_drained & (has_page | ~needs_page);
  wire ends_pass = feeds & ends_run;
  wire ends_panel = ends_pass & is_last_pass;
  wire ends_group = ends_panel & is_last_panel;

  assign ends_run = is_last_beat & is_last_turn;
  assign reads_bias = is_active & is_at_bias & a_has_slot & (bias_has_room | ~is_first_turn);
  assign feeds = is_active & groups_are_ready & ~is_at_bias & a_has_slot & (b_has_slot | ~is_first_turn) & (may_end | ~ends_run);
  assign a_reads = reads_bias | feeds;
  assign a_releases = is_at_bias | is_last_pass;
  assign a_rewinds = ends_run & ~a_releases;
  assign b_reads = feeds & is_first_turn;
  assign b_releases = is_last_panel | ~keeps_b;
  assign b_rewinds = is_last_beat & is_last_pass & ~b_releases;

  assign takes_page = ends_pass & needs_page;
  assign patch_ends_group = rows_left < BAND_ROWS[23:0];
  assign patch_ends_job = patch_ends_group & is_last_group;
  assign patch_last_row = patch_ends_group ? rows_left[15:0] : LAST_IN_BAND[15:0];
  assign patch_last_token = last_pass * COLS[15:0] + (is_last_group ? last_lane : LAST_COLUMN[15:0]);

  mx_groups u_groups (
    .clk(clk), .starts(starts), .last_b_panel(first_last_b_panel), .most(most), .steps(ends_group), .is_ready(groups_are_ready),
    .last_pass(last_pass), .is_last(is_last_group)
  );
  mx_counter #(.COUNT(TURNS)) u_turn (.clk(clk), .clear(clear), .steps(a_reads), .value(turn), .is_last(is_last_turn));
  mx_counter #(.COUNT(BAND_ROWS / PANEL_ROWS)) u_panel (
    .clk(clk), .clear(clear | ends_group), .steps(ends_panel), .value(unused_panel), .is_last(ends_band)
  );

  wire [23:0] all_beats = starts ? first_last_beat : last_beat;
  wire [23:0] all_rows = starts ? first_last_row : last_row;

  mx_register #(.WIDTH(25)) u_beats (
    .clk(clk), .test_enable(test_enable), .loads(starts | (feeds & is_last_turn)),
    .d(starts | is_last_beat ? {all_beats, all_beats == 24'd0} : {beats_left - 24'd1, beats_left == 24'd1}),
    .q({beats_left, is_last_beat})
  );
  mx_register #(.WIDTH(25)) u_rows (
    .clk(clk), .test_enable(test_enable), .loads(starts | ends_panel),
    .d(starts | is_last_panel ? {all_rows, all_rows < PANEL_ROWS[23:0]} :
        {rows_left - PANEL_ROWS[23:0], rows_left >> 1 < PANEL_ROWS[23:0]}),
    .q({rows_left, is_last_panel})
  );

  always @(posedge clk) begin
    if (starts | ends_panel) pass <= 16'd0;
    else if (ends_pass) pass <= pass + 16'd1 & PASS_MASK[15:0];

    if (starts) {is_at_bias, needs_page} <= {first_adds_bias, 1'b1};
    else if (ends_pass) {is_at_bias, needs_page} <= {adds_bias & is_last_pass, is_last_pass & (ends_band | is_last_panel)};
    else if (reads_bias & is_last_turn) is_at_bias <= 1'b0;

    // One clock more than the drain keeps two writes to a bank of the page apart.
    if (ends_pass) draining <= DRAIN_CLOCKS[15:0];
    else draining <= draining - 16'd1 & DRAIN_MASK[15:0];
    has_drained <= clear || (!ends_pass && (has_drained || draining == 16'd1));
    is_active <= ~clear & (starts | (is_active & ~(ends_group & is_last_group)));
  end

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
