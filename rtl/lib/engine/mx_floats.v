// mx_floats: takes tokens as floats, and applies their offsets and gains
//
// They are first given the type of the offsets. Whatever lies past a row's end counts as zero. After a
// beat it rests for three clocks, in which the quantiser's last beat can go to the tokens' buffer.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_floats #(
  parameter integer WORD_BYTES = `MXHW_WORD_BYTES,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES,     // values that are taken at once
  parameter integer VALUE_BYTES = `MXHW_VALUE_BYTES,     // of an offset: 2 or 4
  parameter integer OFFSET_CHUNK = `MXHW_OFFSET_CHUNK,   // bytes that are taken at once
  parameter integer GAIN_CHUNK = `MXHW_GAIN_CHUNK,
  parameter integer ADJUST_STAGES = `MXHW_ADJUST_STAGES
) (
  input  wire                      clk,            // clock
  input  wire                      test_enable,    // opens every clock gate
  input  wire                      clear,          // no job is under way, so start afresh
  input  wire                      has_chunk,      // one is offered
  input  wire [3:0]                kind,           // what it is part of
  input  wire                      ends_row,       // that is a row's last block
  input  wire [15:0]               place,          // its place in that
  input  wire [15:0]               chunk_mask,     // its bytes, less one
  input  wire [8*WORD_BYTES-1:0]   word,           // that it is in
  input  wire [15:0]               cursor,         // its place there
  input  wire [8*WORD_BYTES-1:0]   spread,         // the chunk, repeated to fill a word
  output wire                      may_come,       // floats may be taken
  input  wire                      loads_fp32,     // they have 32 bits
  input  wire                      adjusts,        // they have offsets and gains
  input  wire [15:0]               last_in_block,  // the last value of a row's last block
  output wire                      out_valid,      // some values are given
  output wire [32*QUANT_LANES-1:0] out_values,     // those, in FP32
  output wire                      out_ends_beat   // they are a beat's last
);

  localparam integer PIECES = BLOCK_SIZE / QUANT_LANES;
  localparam integer BITS = 8 * VALUE_BYTES;
  localparam [7:0] GAIN_OF_ONE = 8'd120;

  reg is_valid;
  reg [2:0] resting;

  wire takes_floats = has_chunk && may_come && (kind == `MXHW_READ_FLOATS || kind == `MXHW_READ_LAST_FLOATS);
  wire [15:0] piece;
  wire is_last_piece, unused_ready;
  wire [BITS*BLOCK_SIZE-1:0] block_offsets;
  wire [8*BLOCK_SIZE-1:0] block_gains;
  wire [BITS*QUANT_LANES-1:0] offsets, next_values, next_offsets, held_values, held_offsets, adjusted;
  wire [8*QUANT_LANES-1:0] gains, next_gains, held_gains;
  wire [32*QUANT_LANES-1:0] wide;

  assign may_come = resting == 3'd0;

  always @(posedge clk) begin
    is_valid <= ~clear & takes_floats;
    resting <= clear ? 3'd0 : {resting[1:0], takes_floats && kind == `MXHW_READ_LAST_FLOATS && is_last_piece};
  end

  mx_counter #(.COUNT(PIECES)) u_piece (.clk(clk), .clear(clear), .steps(takes_floats), .value(piece), .is_last(is_last_piece));
  mx_gather #(.BYTES(VALUE_BYTES * BLOCK_SIZE), .GRANULE(OFFSET_CHUNK)) u_offsets (
    .clk(clk), .test_enable(test_enable), .loads(has_chunk && kind == `MXHW_READ_OFFSETS), .place(place), .chunk_mask(chunk_mask),
    .spread(spread), .record(block_offsets)
  );
  mx_gather #(.BYTES(BLOCK_SIZE), .GRANULE(GAIN_CHUNK)) u_gains (
    .clk(clk), .test_enable(test_enable), .loads(has_chunk && kind == `MXHW_READ_GAINS), .place(place), .chunk_mask(chunk_mask),
    .spread(spread), .record(block_gains)
  );
  mx_select #(.WIDTH(BITS * QUANT_LANES), .COUNT(PIECES)) u_piece_offsets (.items(block_offsets), .index(piece), .item(offsets));
  mx_select #(.WIDTH(8 * QUANT_LANES), .COUNT(PIECES)) u_piece_gains (.items(block_gains), .index(piece), .item(gains));
  mx_select #(.WIDTH(32 * QUANT_LANES), .COUNT(WORD_BYTES / QUANT_LANES / 4)) u_wide (
    .items(word), .index(cursor >> $clog2(4 * QUANT_LANES)), .item(wide)
  );

  wire [16*QUANT_LANES-1:0] narrow = cursor[$clog2(2 * QUANT_LANES)] ? wide[16*QUANT_LANES +: 16*QUANT_LANES] : wide[0 +: 16*QUANT_LANES];

  genvar i;
  generate
    for (i = 0; i < QUANT_LANES; i = i + 1) begin : g_lane
      localparam integer LANE = i;

      wire is_real = !ends_row || (piece << $clog2(QUANT_LANES) | LANE[15:0]) <= last_in_block;
      wire [31:0] fp32 = wide[32*i +: 32];
      // To nearest even. A NaN must not carry into its sign.
      wire rounds_up = fp32[15] & (fp32[16] | (|fp32[14:0])) & ~&fp32[30:23];
      wire [31:0] typed = !loads_fp32 ? {narrow[16*i +: 16], 16'd0} :
          VALUE_BYTES == 4 ? fp32 : {fp32[31:16] + {15'd0, rounds_up}, 16'd0};

      assign next_values[BITS*i +: BITS] = is_real ? typed[31 -: BITS] : {BITS{1'b0}};
      assign next_offsets[BITS*i +: BITS] = is_real & adjusts ? offsets[BITS*i +: BITS] : {BITS{1'b0}};
      assign next_gains[8*i +: 8] = adjusts ? gains[8*i +: 8] : GAIN_OF_ONE;
      assign out_values[32*i +: 32] = {adjusted[BITS*i +: BITS], {(32 - BITS){1'b0}}};

      wire unused_bits = &{1'b0, typed};
    end
  endgenerate

  mx_register #(.WIDTH((2 * BITS + 8) * QUANT_LANES)) u_held (
    .clk(clk), .test_enable(test_enable), .loads(takes_floats), .d({next_values, next_offsets, next_gains}),
    .q({held_values, held_offsets, held_gains})
  );
  mx_adjust u_adjust (
    .clk(clk), .rst_n(~clear), `MXHW_TEST_PORT .in_valid(is_valid), .in_ready(unused_ready), .out_valid(out_valid), .out_ready(1'b1),
    .in_data(held_values), .in_offset(held_offsets), .in_gain(held_gains), .out_data(adjusted)
  );
  mx_delay #(.CLOCKS(ADJUST_STAGES)) u_ends (.clk(clk), .clear(clear), .now(resting[0]), .later(out_ends_beat));

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
