// mx_staging: two pages of results, which can be read along a row or along a token
//
// A page has two banks, which take turns, and a bank has a memory for each lane. A row's neighbouring
// tokens lie in different memories. For a page that will be read along its tokens, each row is turned by
// one more lane than the last, so that a token's neighbouring rows do too.

// verilator lint_off TIMESCALEMOD
`default_nettype none

module mx_staging #(
  parameter integer COLS = `MXHW_COLS,
  parameter integer RESULT_LANES = `MXHW_RESULT_LANES,
  parameter integer MOST_PASSES = `MXHW_MOST_PASSES,
  parameter integer PAGE_DEPTH = `MXHW_PAGE_DEPTH       // words in each memory
) (
  input  wire                      clk,          // clock
  input  wire                      writes,       // some results of one row come on this edge
  input  wire                      write_page,   // for which page
  input  wire [15:0]               write_row,    // their row
  input  wire [15:0]               write_token,  // the first one's token
  input  wire [32*RESULT_LANES-1:0] write_data,  // those results
  input  wire                      advances,     // the reads move on
  input  wire                      reads,        // one starts, if they do; it must be in another bank than the last
  input  wire                      read_page,    // of which page
  input  wire                      by_token,     // the pages are read along a token, and not along a row
  input  wire [15:0]               read_row,     // the first result's row
  input  wire [15:0]               read_token,   // and its token
  output wire                      read_bank,    // the bank of a read along a row
  output wire [32*RESULT_LANES-1:0] row_data,    // what was read two moves ago, along a row
  output wire [32*RESULT_LANES-1:0] token_data   // or along a token
);

  localparam integer LANE_BITS = $clog2(RESULT_LANES), LAST_LANE = RESULT_LANES - 1;
  localparam integer ADDRESS_BITS = $clog2(PAGE_DEPTH);
  localparam integer ROW_WORDS = MOST_PASSES * COLS / RESULT_LANES / 2;
  // Results come a pass at a time. Where a pass has an odd number of words, each row starts in the other bank.
  localparam ROWS_ALTERNATE = COLS / RESULT_LANES % 2 == 1;

  function bank_of(input [15:0] row, input [15:0] token);
    bank_of = ((token >> LANE_BITS ^ (row & {15'd0, ROWS_ALTERNATE})) & 16'd1) != 16'd0;
  endfunction

  function [23:0] address_of(input [15:0] row, input [15:0] token);
    address_of = {8'd0, row} * ROW_WORDS[23:0] + {8'd0, token >> LANE_BITS + 1};
  endfunction

  reg [15:0] settling_turn, arriving_turn;

  wire [32*RESULT_LANES-1:0] turned;
  wire [23:0] write_address = address_of(write_row, write_token);
  wire write_bank = bank_of(write_row, write_token);

  assign read_bank = bank_of(read_row, read_token);

  always @(posedge clk) begin
    if (advances) {settling_turn, arriving_turn} <= {-(read_row + read_token) & LAST_LANE[15:0], settling_turn};
  end

  mx_rotate #(.WIDTH(32), .COUNT(RESULT_LANES)) u_in (.items(write_data), .turn(by_token ? write_row : 16'd0), .turned(turned));
  mx_rotate #(.WIDTH(32), .COUNT(RESULT_LANES)) u_out (.items(row_data), .turn(arriving_turn), .turned(token_data));

  genvar lane, i;
  generate
    for (lane = 0; lane < RESULT_LANES; lane = lane + 1) begin : g_lane
      localparam integer LANE = lane;

      reg [1:0] settling, arriving;  // the page and the bank

      wire [15:0] row = by_token ? (read_row & ~LAST_LANE[15:0]) | (LANE[15:0] - read_token & LAST_LANE[15:0]) : read_row;
      wire [23:0] read_address = address_of(row, read_token);
      wire [1:0] source = {read_page, bank_of(row, read_token)};
      wire [127:0] words;

      always @(posedge clk) begin
        if (advances) {settling, arriving} <= {source, settling};
      end

      for (i = 0; i < 4; i = i + 1) begin : g_bank
        wire is_written = writes && {write_page, write_bank} == i;

        mx_ram #(.WIDTH(32), .DEPTH(PAGE_DEPTH)) u_ram (
          .clk(clk), .is_enabled(is_written || (advances && reads && source == i)), .writes(is_written),
          .address(is_written ? write_address[ADDRESS_BITS-1:0] : read_address[ADDRESS_BITS-1:0]),
          .write_data(turned[32*lane +: 32]), .read_data(words[32*i +: 32])
        );
      end

      assign row_data[32*lane +: 32] = words[32*arriving +: 32];

      wire unused_bits = &{1'b0, read_address};
    end
  endgenerate

  wire unused_bits = &{1'b0, write_address};

endmodule

`default_nettype wire
// verilator lint_on TIMESCALEMOD
