// mx_patch_reader: reads a staged patch: all of it for the bus, or one beat's worth for the quantiser
//
// For the bus it goes along each row. For the quantiser it goes down one block of rows for each token of
// a panel, on every second clock, and rows past the patch's last count as zeros.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_patch_reader #(
  parameter integer COLS = `MXHW_COLS,
  parameter integer BLOCK_SIZE = `MXHW_BLOCK_SIZE,
  parameter integer BAND_ROWS = `MXHW_BAND_ROWS,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,
  parameter integer QUANT_LANES = `MXHW_QUANT_LANES
) (
  input  wire                      clk,             // clock
  input  wire                      test_enable,     // opens every clock gate
  input  wire                      clear,           // no job is under way, so start afresh
  input  wire                      starts,          // a reading does
  input  wire                      by_token,        // it is for the quantiser
  input  wire                      stores_bf16,     // results have 16 bits
  input  wire                      is_dense,        // the whole patch is one run of bytes
  input  wire [15:0]               first_row,       // of the reading
  input  wire [15:0]               first_token,     // likewise
  input  wire [15:0]               last_row,        // of the patch
  input  wire [15:0]               last_token,      // likewise
  output wire                      is_busy,         // something is still to be read or given
  output wire                      advances,        // the reads move on
  output wire                      reads,           // one starts
  output reg  [15:0]               row,             // its first result's
  output reg  [15:0]               token,           // likewise
  input  wire                      bank,            // the one that it is in
  input  wire [32*RESULT_LANES-1:0] row_data,       // what was read two moves ago, along a row
  input  wire [32*RESULT_LANES-1:0] token_data,     // or along a token
  output wire                      piece_valid,     // some bytes are offered to the bus
  input  wire                      piece_ready,     // they are taken
  output wire [32*RESULT_LANES-1:0] piece_data,     // those bytes
  output wire [15:0]               piece_bytes,     // how many
  output wire                      piece_ends_run,  // they are the last of their run
  output reg                       values_valid,    // some values are given to the quantiser
  output wire [32*QUANT_LANES-1:0] values,          // those
  output reg                       values_end_beat  // they are the last
);

  localparam integer STEP = RESULT_LANES < QUANT_LANES ? RESULT_LANES : QUANT_LANES;  // rows that are read at once
  localparam integer LAST_LANE = RESULT_LANES - 1;
  localparam integer ROW_MASK = (1 << $clog2(BAND_ROWS)) - 1;
  localparam integer TOKEN_MASK = (1 << $clog2(MOST_PASSES * COLS)) - 1;

  reg is_reading, last_bank;
  reg [1:0] valid, ends;  // bit 0 is of the read that settles, and bit 1 of the one that arrives
  reg [15:0] settling_count, arriving_count;  // results that are real

  wire ends_block, is_last_column, is_last_part;
  wire [15:0] part, unused_step, unused_column;
  wire ends_row = (token | LAST_LANE[15:0]) >= last_token;
  wire is_last_row = row == last_row;
  wire ends_beat = ends_block & (is_last_column || token == last_token);
  wire [15:0] rows_left = last_row - row;
  wire [15:0] real_rows = row > last_row ? 16'd0 : rows_left < STEP[15:0] ? (rows_left & LAST_LANE[15:0]) + 16'd1 : STEP[15:0];
  wire [15:0] real_tokens = ends_row ? (last_token & LAST_LANE[15:0]) + 16'd1 : RESULT_LANES[15:0];
  wire moves = advances & reads;
  wire gathers = by_token & valid[1];

  assign advances = by_token | piece_ready;
  assign reads = is_reading & ~(valid[0] & (by_token || bank == last_bank));
  assign is_busy = is_reading || valid != 2'd0;

  always @(posedge clk) begin
    if (starts) begin
      {row, token} <= {first_row & ROW_MASK[15:0], first_token & TOKEN_MASK[15:0]};
    end else if (moves && by_token) begin
      row <= (ends_block ? first_row : row + STEP[15:0]) & ROW_MASK[15:0];
      if (ends_block) token <= token + 16'd1 & TOKEN_MASK[15:0];
    end else if (moves) begin
      token <= ends_row ? 16'd0 : token + RESULT_LANES[15:0] & TOKEN_MASK[15:0];
      if (ends_row) row <= row + 16'd1 & ROW_MASK[15:0];
    end
    if (advances) begin
      {valid, last_bank} <= {valid[0], reads, bank};
      ends <= {ends[0], by_token ? ends_beat : ends_row & (is_last_row | ~is_dense)};
      {settling_count, arriving_count} <= {by_token ? real_rows : real_tokens, settling_count};
    end
    is_reading <= starts | (is_reading & ~(moves & (by_token ? ends_beat : ends_row & is_last_row)));
    {values_valid, values_end_beat} <= {gathers & is_last_part, gathers & ends[1]};
    if (clear) {is_reading, valid, values_valid, values_end_beat} <= 5'd0;
  end

  mx_counter #(.COUNT(BLOCK_SIZE / STEP)) u_step (.clk(clk), .clear(starts), .steps(moves), .value(unused_step), .is_last(ends_block));
  mx_counter #(.COUNT(COLS)) u_column (
    .clk(clk), .clear(starts), .steps(moves & ends_block), .value(unused_column), .is_last(is_last_column)
  );

  // ---- For the bus ----
  wire [16*RESULT_LANES-1:0] halves;

  assign piece_valid = ~by_token & valid[1];
  assign piece_data = stores_bf16 ? {2{halves}} : row_data;
  assign piece_bytes = stores_bf16 ? arriving_count << 1 : arriving_count << 2;
  assign piece_ends_run = ends[1];

  mx_respace #(.COUNT(RESULT_LANES), .FROM(32), .TO(16)) u_halves (.items(row_data), .spaced(halves));

  // ---- For the quantiser ----
  wire [32*STEP-1:0] masked;

  genvar i;
  generate
    for (i = 0; i < STEP; i = i + 1) begin : g_row
      assign masked[32*i +: 32] = arriving_count > i ? token_data[32*i +: 32] : 32'd0;
    end

    for (i = 0; i < QUANT_LANES / STEP; i = i + 1) begin : g_part
      mx_register #(.WIDTH(32 * STEP)) u_part (
        .clk(clk), .test_enable(test_enable), .loads(gathers && part == i), .d(masked), .q(values[32*STEP*i +: 32*STEP])
      );
    end
  endgenerate

  mx_counter #(.COUNT(QUANT_LANES / STEP)) u_part (.clk(clk), .clear(clear), .steps(gathers), .value(part), .is_last(is_last_part));

  wire unused_bits = &{1'b0, token_data};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
