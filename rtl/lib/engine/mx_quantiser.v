// mx_quantiser: quantises blocks a few values at a time, and builds a beat of them
//
// It never stalls, so its source must know that there is room for the beat. The generated module `scale`
// chooses a block's scale from its greatest magnitude, and `round` makes the elements.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_quantiser #(
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,
  parameter integer PIECES = `MXHW_PIECES,              // of a block
  parameter integer KEPT_BITS = `MXHW_KEPT_BITS,        // of a float, after any rotation
  parameter integer MADE_LANES = `MXHW_MADE_LANES,      // blocks in a beat, at most
  parameter integer MADE_WIDEST = `MXHW_MADE_WIDEST,    // bits of an element
  parameter integer B_SCALE_BITS = `MXHW_B_SCALE_BITS,
  parameter integer CHOICE_BITS = `MXHW_CHOICE_BITS,    // of what `scale` tells `round`
  parameter integer SCALE_STAGES = `MXHW_SCALE_STAGES,
  parameter integer QUANT_CLOCKS = `MXHW_QUANT_CLOCKS   // from a block's last values to its last elements
) (
  input  wire                      clk,                                  // clock
  input  wire                      test_enable,                          // opens every clock gate
  input  wire                      clear,                                // no job is under way, so start afresh
  input  wire                      in_valid,                             // a piece comes
  input  wire [32*QUANT_LANES-1:0] in_values,                            // its values, in FP32
  input  wire                      in_ends_beat,                         // it is a beat's last
  input  wire [7:0]                base,                                 // of the scales
  input  wire [2:0]                format,                               // of the elements
  input  wire                      as_weights,                           // a rotation takes the weights' factor
  output reg                       has_beat,                             // the two below hold a whole one, in which missing blocks are zeros
  output wire [MADE_LANES*PIECES*QUANT_LANES*MADE_WIDEST-1:0] elements,  // of that beat
  output wire [MADE_LANES*B_SCALE_BITS-1:0] scales,                      // of that beat
  input  wire                      releases,                             // it is not needed after this edge
  output wire [7:0]                flags                                 // raised on this edge
);

  localparam integer PIECE_BITS = QUANT_LANES * MADE_WIDEST;
  localparam integer LEVELS = QUANT_LANES > 1 ? $clog2(QUANT_LANES) : 1;

  reg has_greatest;

  wire is_prepared, finds_greatest, chooses, is_held, is_rounded, ends_beat, is_last_piece;
  wire [KEPT_BITS*QUANT_LANES-1:0] prepared, held;
  wire [(KEPT_BITS-1)*QUANT_LANES-1:0] magnitudes;
  wire [KEPT_BITS-2:0] greatest;
  wire [CHOICE_BITS-1:0] choice;
  wire [PIECE_BITS-1:0] rounded;
  wire [B_SCALE_BITS-1:0] scale;
  wire [7:0] block_flags;
  wire [15:0] piece, lane;
  wire [3:0] unused_signals;

  always @(posedge clk) has_greatest <= ~clear & finds_greatest;

  mx_preparation u_preparation (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(in_valid), .in_values(in_values), .as_weights(as_weights),
    .out_valid(is_prepared), .out_values(prepared)
  );
  mx_respace #(.COUNT(QUANT_LANES), .FROM(KEPT_BITS), .TO(KEPT_BITS - 1)) u_magnitudes (.items(prepared), .spaced(magnitudes));
  mx_greatest #(.BITS(KEPT_BITS - 1)) u_greatest (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(is_prepared), .keys(magnitudes), .finishes(finds_greatest),
    .greatest(greatest)
  );
  mx_scale u_scale (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(has_greatest), .in_ready(unused_signals[0]), .out_valid(unused_signals[1]),
    .out_ready(1'b1), .in_greatest(greatest), .base(base), .format(format), .out_choice(choice)
  );
  mx_delay #(.CLOCKS(SCALE_STAGES)) u_chooses (.clk(clk), .clear(clear), .now(finds_greatest), .later(chooses));
  mx_hold #(.WIDTH(KEPT_BITS * QUANT_LANES), .WAIT(LEVELS + SCALE_STAGES)) u_hold (
    .clk(clk), .test_enable(test_enable), .clear(clear), .in_valid(is_prepared), .in_data(prepared), .releases(chooses),
    .out_valid(is_held), .out_data(held)
  );
  mx_round u_round (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(is_held), .in_ready(unused_signals[2]), .out_valid(is_rounded),
    .out_ready(1'b1), .in_values(held), .in_choice(choice), .format(format), .out_elems(rounded), .out_scale(scale),
    .out_flags(block_flags)
  );

  // ---- The beat ----
  wire wipes = clear | releases;

  assign flags = is_rounded ? block_flags : 8'd0;

  always @(posedge clk) has_beat <= ~wipes & (has_beat | ends_beat);

  mx_delay #(.CLOCKS(QUANT_CLOCKS)) u_ends (.clk(clk), .clear(clear), .now(in_ends_beat), .later(ends_beat));
  mx_counter #(.COUNT(PIECES)) u_piece (.clk(clk), .clear(clear), .steps(is_rounded), .value(piece), .is_last(is_last_piece));
  mx_counter #(.COUNT(MADE_LANES)) u_lane (
    .clk(clk), .clear(wipes), .steps(is_rounded & is_last_piece), .value(lane), .is_last(unused_signals[3])
  );

  genvar i, j;
  generate
    for (i = 0; i < MADE_LANES; i = i + 1) begin : g_block
      for (j = 0; j < PIECES; j = j + 1) begin : g_piece
        mx_register #(.WIDTH(PIECE_BITS)) u_elements (
          .clk(clk), .test_enable(test_enable), .loads(wipes || (is_rounded && lane == i && piece == j)),
          .d(rounded & {PIECE_BITS{~wipes}}), .q(elements[(i*PIECES + j)*PIECE_BITS +: PIECE_BITS])
        );
      end

      mx_register #(.WIDTH(B_SCALE_BITS)) u_scale (
        .clk(clk), .test_enable(test_enable), .loads(wipes || (is_rounded && lane == i)), .d(scale & {B_SCALE_BITS{~wipes}}),
        .q(scales[i*B_SCALE_BITS +: B_SCALE_BITS])
      );
    end
  endgenerate

`ifdef MXHW_ASSERTIONS
  mx_assert #(.RULE("a beat has left before the next begins")) u_room (.clk(clk), .clear(clear), .holds(~(is_rounded & has_beat)));
  mx_assert #(.RULE("QUANT_CLOCKS is the pipeline's length")) u_clocks (
    .clk(clk), .clear(clear), .holds(~ends_beat | (is_rounded & is_last_piece))
  );
`endif

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
