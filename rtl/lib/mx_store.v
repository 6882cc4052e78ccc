// mx_store: gives each finished result its place
//
// An FP32 or BF16 result goes straight to the bus, at [row of A][row of B]. For MX output it goes
// to mx_block_store, which is handed a band of results for each panel of B.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_store #(
  parameter integer PANEL_ROWS = 1,
  parameter integer COLS = 1,
  parameter integer SLOTS = 2
) (
  input  wire        clk,            // clock
  input  wire        clear,          // start the job again
  input  wire [85:0] job,            // as in mx_walker
  input  wire [31:0] address,        // of the output
  input  wire        is_bf16,        // it is BF16
  input  wire        is_mx,          // or MX blocks; otherwise FP32
  input  wire [24:0] out_blocks,     // in a row of MX output
  output reg         is_beyond,      // the output ends past 4 GiB
  output wire        is_done,        // every result has been passed on
  input  wire        result_valid,   // a result is offered
  output wire        result_ready,   // it is taken on this edge
  input  wire [31:0] result,         // that result
  input  wire [15:0] result_bf16,    // and rounded to BF16
  output reg         item_valid,     // as in mx_axi_write, as are the next five
  input  wire        item_ready,     // it is taken on this edge
  output reg  [29:0] item_address,   // in words of 32 bits
  output reg  [31:0] item_data,      // that word
  output reg  [3:0]  item_strobes,   // its bytes to write
  output reg         item_ends,      // the next item does not follow it in memory
  output wire        stages,         // the result is one of a band, on this edge
  output wire [9:0]  stage_row,      // its row in the band
  output reg  [5:0]  stage_col,      // and in the panel of B
  output wire        band_given,     // it is the band's last
  input  wire        band_ready,     // a band may be given
  output wire [33:0] band_block,     // the index of its first block in the output
  output wire        band_is_last    // it ends the job
);

  reg [9:0] row;
  reg [33:0] row_offset;

  wire [24:0] b_rows = job[49:25];
  wire [33:0] panel_values = {9'd0, b_rows} * {24'd0, PANEL_ROWS[9:0]};
  wire is_live, ends_band;
  wire [9:0] rows, row_in_band;
  wire [5:0] cols;
  wire [3:0] unused_flags;
  wire takes = result_valid & result_ready;
  wire ends_row = stage_col + 6'd1 == cols;
  wire ends_run = ends_row && row + 10'd1 == rows;

  mx_walker #(.PANEL_ROWS(PANEL_ROWS), .COLS(COLS), .SLOTS(SLOTS)) u_walker (
    .clk(clk), .clear(clear), .job(job), .panel_step(34'd0), .band_step(is_mx ? 34'd1 : panel_values),
    .column_step((is_mx ? {9'd0, out_blocks} : 34'd1) * {28'd0, COLS[5:0]}),
    .next(takes & ends_run), .is_live(is_live), .rows(rows), .cols(cols), .row_in_band(row_in_band),
    .offset(band_block), .starts_group(unused_flags[0]), .ends_group(unused_flags[1]), .ends_band(ends_band),
    .is_first_band(unused_flags[2]), .is_last_band(unused_flags[3]), .is_last(band_is_last)
  );

  wire [35:0] index = {2'd0, band_block} + {2'd0, row_offset} + {30'd0, stage_col};
  wire [37:0] place = {6'd0, address} + (is_bf16 ? {1'b0, index, 1'b0} : {index, 2'd0});
  wire is_in_reach = place[37:32] == 6'd0;

  assign result_ready = is_mx ? band_ready | ~(ends_run & ends_band) : ~is_beyond & (~item_valid | item_ready);
  assign stages = takes & is_mx;
  assign stage_row = row_in_band + row;
  assign band_given = stages & ends_run & ends_band;
  assign is_done = ~is_live & ~item_valid & band_ready & ~is_beyond;

  always @(posedge clk) begin
    if (clear) begin
      {item_valid, is_beyond} <= 2'b00;
    end else if (takes & ~is_mx) begin
      {item_valid, is_beyond} <= {is_in_reach, ~is_in_reach};
      item_address <= place[31:2];
      item_data <= is_bf16 ? {2{result_bf16}} : result;
      item_strobes <= is_bf16 ? {{2{place[1]}}, {2{~place[1]}}} : 4'b1111;
      item_ends <= ends_row;
    end else if (item_ready) begin
      item_valid <= 1'b0;
    end

    if (clear | (takes & ends_run)) begin
      {row, stage_col, row_offset} <= 50'd0;
    end else if (takes & ends_row) begin
      {row, stage_col, row_offset} <= {row + 10'd1, 6'd0, row_offset + {9'd0, b_rows}};
    end else if (takes) begin
      stage_col <= stage_col + 6'd1;
    end
  end

  // Bits that nothing needs, named so that linters know it.
  wire unused_bits = &{1'b0, place[0]};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
