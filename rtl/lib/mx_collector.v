// mx_collector: passes the tile's sums one at a time through the unit that finishes them
//
// It drops the sums of rows past the end of A or B, and gives each of the others its row's bias.
// With NVFP4, that unit first multiplies the two global scales, whose product is then the gain.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_collector #(
  parameter integer BUS_BITS = 32,
  parameter integer PANEL_ROWS = 1,
  parameter integer COLS = 1,
  parameter integer PORTS = 1,
  parameter integer SLOTS = 2,
  parameter integer HAS_GAIN = 0
) (
  input  wire                clk,              // clock
  input  wire                clear,            // start the job again
  input  wire [85:0]         job,              // as in mx_walker
  input  wire                adds_bias,        // the job has one
  input  wire [31:0]         bias_address,     // of an FP32 value for each row of A
  input  wire                rectifies,        // the job has a ReLU
  input  wire [31:0]         a_global_scale,   // in FP32
  input  wire [31:0]         b_global_scale,   // in FP32
  output wire                is_beyond,        // the bias ends past 4 GiB
  output wire                request_valid,    // a word of it is wanted
  input  wire                request_ready,    // that is taken on this edge
  output wire [31:0]         request_address,  // of its first byte
  input  wire                word_valid,       // the word is offered
  output wire                word_ready,       // it is taken on this edge
  input  wire [BUS_BITS-1:0] word,             // that word
  input  wire                tile_valid,       // the tile offers a beat of sums
  output wire                tile_ready,       // it is taken on this edge
  input  wire [32*PORTS-1:0] tile_data,        // those sums
  input  wire [8*PORTS-1:0]  tile_flags,       // their flags
  output wire [7:0]          flags,            // those of a sum that is passed on at this edge
  output wire                sum_valid,        // a sum is offered to the finishing unit
  input  wire                sum_ready,        // it is taken on this edge
  output wire [31:0]         sum,              // that sum
  output wire [31:0]         gain,             // to multiply it by
  output wire [31:0]         bias,             // to add to it
  output wire                relu,             // and whether a negative result is to be 0
  input  wire                result_valid,     // the finishing unit offers a result
  input  wire [31:0]         result,           // that result
  output wire                has_gain          // results are the job's from now on
);

  localparam [12:0] BIAS_BITS = 13'd32;
  localparam [31:0] MINUS_ZERO = 32'h80000000;  // which changes no value that it is added to
  localparam integer LAST_ROW = PANEL_ROWS - 1;
  localparam integer LAST_COL = COLS - 1;
  localparam integer LAST_PORT = PORTS - 1;

  // ---- The gain ----
  reg has_asked, has_heard;
  reg [31:0] product;

  assign has_gain = HAS_GAIN == 0 || has_heard;

  always @(posedge clk) begin
    has_asked <= ~clear & (has_asked | sum_ready);
    has_heard <= ~clear & (has_heard | result_valid);
    if (~has_heard) product <= result;
  end

  // ---- The sums ----
  reg [9:0] row;
  reg [5:0] col;
  reg [9:0] port;

  wire [9:0] rows;
  wire [5:0] cols;
  wire has_bias;
  wire [31:0] row_bias;
  wire [50:0] unused_place;
  wire [32*PORTS-1:0] data = tile_data >> {port, 5'd0};
  wire [8*PORTS-1:0] data_flags = tile_flags >> {port, 3'd0};
  wire is_real = row < rows && col < cols;
  wire is_offered = tile_valid & has_gain & is_real & (has_bias | ~adds_bias);
  wire passes = is_offered & sum_ready;
  wire steps = passes | (tile_valid & ~is_real);
  wire ends_row = col == LAST_COL[5:0];
  wire ends_run = ends_row && row == LAST_ROW[9:0];

  mx_walker #(.PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .SLOTS(SLOTS)) u_walker (
    .clk(clk), .clear(clear), .job(job), .panel_step(34'd0), .band_step(34'd0), .column_step(34'd0),
    .next(steps & ends_run), .is_live(unused_place[0]), .rows(rows), .cols(cols),
    .row_in_band(unused_place[10:1]), .offset(unused_place[44:11]), .starts_group(unused_place[45]),
    .ends_group(unused_place[46]), .ends_band(unused_place[47]), .is_first_band(unused_place[48]),
    .is_last_band(unused_place[49]), .is_last(unused_place[50])
  );

  assign tile_ready = steps && port == LAST_PORT[9:0];
  assign flags = passes ? data_flags[7:0] : 8'd0;
  assign sum_valid = has_gain ? is_offered : ~has_asked & ~clear;
  assign sum = has_gain ? data[31:0] : a_global_scale;
  assign gain = has_gain ? product : b_global_scale;
  assign bias = has_gain & adds_bias ? row_bias : MINUS_ZERO;
  assign relu = rectifies;

  always @(posedge clk) begin
    if (clear) begin
      {row, col, port} <= 26'd0;
    end else if (steps) begin
      port <= PORTS == 1 || tile_ready ? 10'd0 : port + 10'd1;
      col <= ends_row ? 6'd0 : col + 6'd1;
      if (ends_row) row <= ends_run ? 10'd0 : row + 10'd1;
    end
  end

  // ---- The bias, which is read ahead for each run ----
  wire is_live, range_ready;
  wire [9:0] rows_ahead;
  wire [33:0] row_ahead;
  wire [26:0] unused_ahead;
  wire asks = adds_bias & is_live & range_ready;

  mx_walker #(.PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .SLOTS(SLOTS)) u_walker_ahead (
    .clk(clk), .clear(clear), .job(job), .panel_step({24'd0, PANEL_ROWS[9:0]}),
    .band_step({24'd0, job[59:50]}), .column_step(34'd0),
    .next(asks), .is_live(is_live), .rows(rows_ahead), .cols(unused_ahead[5:0]),
    .row_in_band(unused_ahead[15:6]), .offset(row_ahead), .starts_group(unused_ahead[16]),
    .ends_group(unused_ahead[17]), .ends_band(unused_ahead[18]), .is_first_band(unused_ahead[19]),
    .is_last_band(unused_ahead[20]), .is_last(unused_ahead[21])
  );

  mx_reader #(.BUS_BITS(BUS_BITS), .ITEM_BITS(32), .GRAIN(32)) u_reader (
    .clk(clk), .clear(clear), .range_ready(range_ready), .range_given(asks),
    .range_first({13'd0, bias_address, 3'd0} + {9'd0, row_ahead, 5'd0}),
    .range_bits({17'd0, rows_ahead, 5'd0}), .range_tag(1'b0), .is_beyond(is_beyond),
    .request_valid(request_valid), .request_ready(request_ready), .request_address(request_address),
    .request_length(unused_ahead[25:22]), .word_valid(word_valid), .word_ready(word_ready), .word(word),
    .item_bits(BIAS_BITS), .item_valid(has_bias), .item(row_bias), .tag(unused_ahead[26]),
    .item_taken(adds_bias && passes && col + 6'd1 == cols), .item_is_last(row + 10'd1 == rows)
  );

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, data, data_flags};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
